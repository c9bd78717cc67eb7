use std::ops::Range;

use crate::frame::{Key, MaterialId, TextureId};

/// A run of quads from one batch that share their texture, blend mode and material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// An index into [`Frame::batches`](crate::Frame::batches).
    pub batch: usize,
    /// Indices into that batch.
    pub quads: Range<u32>,
    /// Add this to each quad's `rect`, in f32 and before the pass's transform, so that neighbouring batches meet with no
    /// crack. It is zero for a transient batch.
    pub offset: [f32; 2],
    /// The rest of the offset, at most a 64th of a pixel, which f32 would lose in the first sum. Add it second, or use
    /// [`Pass::transform_of`](super::Pass::transform_of).
    pub fine_offset: [f32; 2],
    /// The texture, or `None` if every quad is [solid](crate::Quad::SOLID).
    pub texture: Option<TextureId>,
    /// How to sample the texture.
    pub filter: Filter,
    /// How to combine the quads with what is behind them.
    pub blend: Blend,
    /// The sprites' [`material`](crate::Sprite::material), or else their layer's.
    pub material: MaterialId,
    /// On a draw with no quads, the owner of the [slot](crate::Sprite::slot) whose turn it is: its entity,
    /// or the key given to [`Painter::sprite`](crate::Painter::sprite).
    pub slot: Option<Key>,
}

impl Draw {
    /// A draw of solid quads, with no offset.
    pub(crate) fn solid(batch: usize, quads: Range<u32>) -> Self {
        Self {
            batch,
            quads,
            offset: [0.0; 2],
            fine_offset: [0.0; 2],
            texture: None,
            filter: Filter::Nearest,
            blend: Blend::Normal,
            material: MaterialId::NONE,
            slot: None,
        }
    }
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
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
