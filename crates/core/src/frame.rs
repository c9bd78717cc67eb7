//! The seam between core and renderers: plain data, and all that a renderer sees.

use std::{
    f32::consts::TAU,
    ops::{Bound, Range, RangeBounds},
};

use bytemuck::{Pod, Zeroable};

use crate::{Color, Key, LayerId, Stage, Texture, TextureId, extract::Scratch};

/// Everything needed to draw one picture. Keep one and refill it: it reuses its memory.
///
/// A renderer clears to [`background`](Self::background), then does the [`draws`](Self::draws) in order.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The width and height of the target, in pixels.
    pub size: [u32; 2],
    /// What to clear the target to.
    pub background: Color,
    /// The quads of all the draws.
    pub quads: Vec<Quad>,
    /// Camera by camera, back to front.
    pub draws: Vec<Draw>,
    /// Every texture that the draws may name. These share their pixels with the stage, so listing them is cheap.
    pub textures: Vec<Texture>,
    /// Whether tiles, or copies of a repeating layer, were left out because there were too many.
    pub truncated: bool,
    pub(crate) layer_order: Vec<LayerId>,
    pub(crate) scratch: Scratch,
}

impl Frame {
    /// Empties the frame, ready for [`paint`](Self::paint). `extract` does this itself.
    pub fn begin(&mut self, stage: &Stage) {
        (self.size, self.background, self.truncated) = (stage.screen_size, stage.background, false);
        self.scratch.crew.empty(&mut self.quads);
        self.draws.clear();
        self.layer_order.clear();
        self.layer_order.extend(stage.layers.iter().map(|(id, _)| id));
        self.textures.clear();
    }

    /// The texture that a draw names.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.id() == id)
    }

    /// The quads of a draw.
    pub fn quads_of(&self, draw: &Draw) -> &[Quad] {
        self.quads.get(draw.quads.start as usize..draw.quads.end as usize).unwrap_or_default()
    }

    /// The draws on a back-to-front range of layers, such as `..=LayerId::ACTOR`, with their indices.
    ///
    /// Drawing such ranges one after another gives the same picture as drawing the whole frame. So where one camera
    /// covers another, as a minimap does, its draws count as no farther back than those that they cover.
    pub fn draws_on(&self, layers: impl RangeBounds<LayerId>) -> impl Iterator<Item = (usize, &Draw)> {
        let depth = |id: &LayerId| self.layer_order.iter().position(|other| other == id).unwrap_or(usize::MAX);
        let depths: (Bound<usize>, Bound<usize>) = (layers.start_bound().map(depth), layers.end_bound().map(depth));
        // Each viewport so far, with the depth of its frontmost draw.
        let mut covered: Vec<(Viewport, usize)> = Vec::new();
        self.draws.iter().enumerate().filter(move |(_, draw)| {
            let beneath = covered.iter().filter(|(viewport, _)| viewport.overlaps(&draw.viewport));
            let depth = beneath.map(|&(_, depth)| depth).fold(depth(&draw.layer), usize::max);
            covered.retain(|(viewport, _)| *viewport != draw.viewport);
            covered.push((draw.viewport, depth));
            depths.contains(&depth)
        })
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            size: [0; 2],
            background: Color::TRANSPARENT,
            quads: Vec::new(),
            draws: Vec::new(),
            textures: Vec::new(),
            truncated: false,
            layer_order: Vec::new(),
            scratch: Scratch::default(),
        }
    }
}

/// One rectangle to draw: 32 bytes, ready to upload as an instance.
///
/// | Offset | Field | Vertex format |
/// |---|---|---|
/// | 0 | `rect` | 4 x f32 |
/// | 16 | `source` | 4 x u16 |
/// | 24 | `color` | 4 x u8 |
/// | 28 | `angle`, `flags` | 2 x u16 |
///
/// It holds edges, not a centre and a size, so that neighbours share the very same number and no crack opens between
/// them. Flag bits that are not named here are zero and reserved.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Quad {
    /// Left, top, right and bottom before turning, with y down. [`Draw::transform`] takes them to pixels.
    pub rect: [f32; 4],
    /// Left, top, right and bottom of the texels to show. Sampling is clamped to them, so neighbours never bleed in.
    pub source: [u16; 4],
    /// Premultiplied sRGB. It multiplies each texel.
    pub color: [u8; 4],
    /// A clockwise turn about the middle of `rect`, in 65,536ths of a circle.
    pub angle: u16,
    /// The bits named below.
    pub flags: u16,
}

impl Quad {
    /// It is filled with `color` alone, whatever the draw's texture.
    pub const SOLID: u16 = 1;
    /// The texels run right to left.
    pub const FLIP_X: u16 = 1 << 1;
    /// The texels run bottom to top.
    pub const FLIP_Y: u16 = 1 << 2;
    /// For the left, top, right and bottom of `source`: the picture goes on past that side, in another quad, so linear
    /// sampling may reach one texel beyond it. An image too large for one texture is drawn this way.
    pub const CONTINUES: [u16; 4] = [1 << 3, 1 << 4, 1 << 5, 1 << 6];

    /// Whether a flag is set.
    #[inline]
    pub const fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// [`angle`](Self::angle) in radians.
    #[inline]
    pub fn radians(&self) -> f32 {
        f32::from(self.angle) * (TAU / 65536.0)
    }

    /// The turned corners, clockwise from the top left, before [`Draw::transform`].
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let [left, top, right, bottom] = self.rect;
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        if self.angle == 0 {
            return corners;
        }
        let (middle, turn) = (glam::vec2(left + right, top + bottom) * 0.5, glam::Vec2::from_angle(self.radians()));
        corners.map(|corner| (middle + turn.rotate(glam::Vec2::from(corner) - middle)).into())
    }

    /// The texel coordinates at each of [`corners`](Self::corners), with flips applied.
    pub fn corner_texels(&self) -> [[f32; 2]; 4] {
        let [left, top, right, bottom] = self.source.map(f32::from);
        let (left, right) = if self.has(Self::FLIP_X) { (right, left) } else { (left, right) };
        let (top, bottom) = if self.has(Self::FLIP_Y) { (bottom, top) } else { (top, bottom) };
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }
}

/// A run of quads that share all their state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// Indices into [`Frame::quads`].
    pub quads: Range<u32>,
    /// The layer that they are on.
    pub layer: LayerId,
    /// `None` if every quad is [solid](Quad::SOLID).
    pub texture: Option<TextureId>,
    /// How to sample the texture.
    pub filter: Filter,
    /// How to combine with what is there.
    pub blend: Blend,
    /// The pixels that may be touched.
    pub viewport: Viewport,
    /// The columns of a 2x3 matrix from quad coordinates to pixels of the whole target.
    pub transform: [[f32; 2]; 3],
    /// The sprites' [`material`](crate::Sprite::material).
    pub material: u32,
    /// On a draw with no quads, the owner of the [slot](crate::Look::Slot) whose turn it is: a hecs entity,
    /// or the key given to [`Painter::sprite`](crate::Painter::sprite).
    pub slot: Option<Key>,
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

    fn overlaps(&self, other: &Self) -> bool {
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
    /// A mix of the four nearest: smooth at any zoom and offset.
    Linear,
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
