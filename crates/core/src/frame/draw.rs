use std::ops::Range;

use crate::frame::{Color, Key, LayerId, TextureId};

/// A run of quads that share all their state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// Indices into [`Frame::quads`](crate::Frame::quads), or into its batch.
    pub quads: Range<u32>,
    /// The layer that they are on.
    pub layer: LayerId,
    /// `None` if every quad is [solid](crate::Quad::SOLID).
    pub texture: Option<TextureId>,
    /// How to sample the texture.
    pub filter: Filter,
    /// How to combine with what is there.
    pub blend: Blend,
    /// The pixels that may be touched.
    pub viewport: Viewport,
    /// The columns of a 2x3 matrix from quad coordinates to pixels of the whole target.
    pub transform: [[f32; 2]; 3],
    /// The sprites' [`material`](crate::Sprite::material), or else their layer's.
    pub material: u32,
    /// On a draw with no quads, the owner of the [slot](crate::Look::Slot) whose turn it is: its entity,
    /// or the key given to [`Painter::sprite`](crate::Painter::sprite).
    pub slot: Option<Key>,
    /// An index into [`Frame::batches`](crate::Frame::batches). It is always `None` unless the frame accepts batches.
    pub batch: Option<u32>,
    /// Add it to each quad's `rect`, in f32 and before `transform`, so that neighbouring batches meet with no crack. It
    /// is zero for a draw with no batch.
    pub offset: [f32; 2],
    /// Where on the layer the quads' coordinates start, with y down. Only materials need it.
    pub origin: [f32; 2],
    /// Each pixel takes this colour by the share that `fog.a` gives, and keeps its own alpha.
    pub fog: Color,
    /// The sigma of a Gaussian blur in pixels, or 0. See [`Frame::blurs`](crate::Frame::blurs).
    pub blur: f32,
    /// `[a, b, c]`: only the pixels whose centres have `a x + b y + c > 0` may be touched. A camera has it while its
    /// [`Split`](crate::Split) divides the screen.
    pub clip: Option<[f32; 3]>,
}

/// A rectangle of screen pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    /// Its top left.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

impl Viewport {
    /// Whether a screen position is inside.
    pub fn contains(&self, pixel: [f64; 2]) -> bool {
        (0..2).all(|axis| (0.0..f64::from(self.size[axis])).contains(&(pixel[axis] - f64::from(self.origin[axis]))))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let end = |viewport: &Self, axis: usize| viewport.origin[axis].saturating_add(viewport.size[axis]);
        (0..2).all(|axis| self.origin[axis].max(other.origin[axis]) < end(self, axis).min(end(other, axis)))
    }

    /// The part that lies on a target of this size.
    #[must_use]
    pub fn within(&self, target: [u32; 2]) -> Self {
        let origin = [0, 1].map(|axis| self.origin[axis].min(target[axis]));
        Self { origin, size: [0, 1].map(|axis| self.size[axis].min(target[axis] - origin[axis])) }
    }
}

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel: crisp pixel art.
    Nearest,
    /// A mix of the four nearest: smooth at any zoom and offset. Where art is shrunk, it is as `Sharp`.
    Linear,
    /// The mean of the art that the pixel covers: pixel art stays crisp and even at any scale and angle.
    Sharp,
}

/// How a premultiplied colour S, with alpha Sa, combines with the colour D that is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// `S + D (1 - Sa)`
    Normal,
    /// `S + D`: light.
    Add,
    /// `S D + D (1 - Sa)`: shadow. It leaves alpha as it was.
    Multiply,
    /// `S + D (1 - S)`: soft light that never burns out.
    Screen,
}
