//! A draw call, and the settings that it uses: viewport, texture filter and blend mode.

use std::ops::Range;

use crate::{
    frame::{Key, MaterialId, TextureId},
    math::Rect,
};

/// A run of quads from one batch that share their texture, blend mode and material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// The batch that holds the draw's quads, as an index into [`Frame::batches`](crate::Frame::batches).
    pub batch: usize,
    /// The draw's quads, as a range of indices into its batch. For particles, the range just counts them.
    pub quads: Range<u32>,
    /// The offset to add to each quad's `rect`. Add it in f32 and before the pass's transform, so that neighbouring
    /// batches meet with no crack. The offset is zero for a transient batch.
    pub offset: [f32; 2],
    /// The remainder of the offset, at most a 64th of a pixel, which f32 would lose if it were part of `offset`. Add
    /// the remainder after `offset`, or use [`Pass::transform_of`](super::Pass::transform_of).
    pub fine_offset: [f32; 2],
    /// The texture, or `None` if every quad is [solid](crate::Quad::SOLID).
    pub texture: Option<TextureId>,
    /// How to sample the texture.
    pub filter: Filter,
    /// How to combine the quads with what is behind them.
    pub blend: Blend,
    /// Whether the light of the draw's pass falls on the quads. Only quads that blend normally can be lit.
    pub is_lit: bool,
    /// The [`material`](crate::Sprite::material) of the draw's sprites, or their layer's material if the sprites have
    /// none.
    pub material: MaterialId,
    /// Marks a draw with no quads as the place in the draw order where the host draws its own
    /// [slot](crate::Sprite::slot). The key is the slot's entity, or the key given to
    /// [`Painter::sprite`](crate::Painter::sprite).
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
            is_lit: false,
            material: MaterialId::NONE,
            slot: None,
        }
    }

    /// Returns the draw with the blend mode of a sprite or of particles.
    pub(crate) fn blended(self, blend: Blend) -> Self {
        let is_lit = blend == Blend::Normal;
        Self { blend: if blend == Blend::Unlit { Blend::Normal } else { blend }, is_lit, ..self }
    }
}

/// A rectangle of screen pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewport {
    /// The viewport's top left corner, in pixels.
    pub origin: [u32; 2],
    /// The viewport's width and height, in pixels.
    pub size: [u32; 2],
}

impl Viewport {
    /// Whether a screen position is inside the viewport.
    pub fn contains(&self, pixel: [f64; 2]) -> bool {
        (0..2).all(|axis| (0.0..f64::from(self.size[axis])).contains(&(pixel[axis] - f64::from(self.origin[axis]))))
    }

    #[inline]
    pub(crate) fn area(&self) -> Rect {
        let [[x, y], [width, height]] = [self.origin, self.size].map(|pair| pair.map(f64::from));
        Rect::new([x, y], [x + width, y + height])
    }

    /// The part of the viewport that a rectangle of pixels touches.
    pub(crate) fn part_under(&self, pixels: &Rect) -> Self {
        let area = self.area();
        let origin = area.clamp(pixels.min).map(|edge| edge as u32);
        let end = area.clamp(pixels.max).map(|edge| edge.ceil() as u32);
        Self { origin, size: [0, 1].map(|axis| end[axis].saturating_sub(origin[axis])) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let end = |viewport: &Self, axis: usize| viewport.origin[axis].saturating_add(viewport.size[axis]);
        (0..2).all(|axis| self.origin[axis].max(other.origin[axis]) < end(self, axis).min(end(other, axis)))
    }

    /// Returns the part of the viewport that lies on a render target of this size.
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
    /// Nearest-neighbour sampling, which keeps pixel art crisp.
    Nearest,
    /// Bilinear sampling, which is smooth at any zoom and offset. Art that is drawn smaller than its size is read
    /// from a mipmap.
    Linear,
    /// Area sampling: a pixel shows the mean of the texels that it covers. Pixel art stays crisp and even at any scale
    /// and angle.
    Sharp,
}

/// A blend mode: how a premultiplied source colour S, with alpha Sa, combines with the destination colour D behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Ordinary alpha blending: `S + D (1 - Sa)`.
    Normal,
    /// Additive blending, for light: `S + D`.
    Add,
    /// Multiplicative blending, for shadow: `S D + D (1 - Sa)`. The destination keeps its alpha.
    Multiply,
    /// Screen blending, for soft light that never clips to white: `S + D (1 - S)`.
    Screen,
    /// Ordinary alpha blending for art that shines by itself, such as a moon or a lit window: a camera's ambient colour
    /// and the [lights](crate::Light) leave it alone. A frame's draws have `Normal` in its place.
    Unlit,
}
