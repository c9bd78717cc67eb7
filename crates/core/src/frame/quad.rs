//! The quad: one textured or solid rectangle, which is the only shape that renderers draw.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use crate::math::{Rect, turned_half};

/// A textured or solid rectangle to draw. A quad is 32 bytes, and can be uploaded directly as GPU instance data.
///
/// | Offset | Field | Vertex format |
/// |---|---|---|
/// | 0 | `rect` | 4 x f32 |
/// | 16 | `source` | 4 x u16 |
/// | 24 | `color` | 4 x u8 |
/// | 28 | `angle`, `flags` | 2 x u16 |
///
/// A quad stores its edges, not a centre and a size, so that neighbouring quads share the very same number and no crack
/// opens between them. Flag bits that are not named here are zero and reserved.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Quad {
    /// The left, top, right and bottom edges before rotation, with y down. [`Pass::transform`](super::Pass::transform)
    /// converts the edges to pixels.
    pub rect: [f32; 4],
    /// The left, top, right and bottom edges of the part of the texture to show, in texels. Sampling is clamped to this
    /// rectangle, so neighbouring images in the atlas never bleed in.
    pub source: [u16; 4],
    /// The tint in premultiplied sRGB, which multiplies each texel.
    pub color: [u8; 4],
    /// The clockwise rotation about the centre of `rect`, in 65,536ths of a full turn.
    pub angle: u16,
    /// A bit set of flags, such as [`SOLID`](Self::SOLID) and [`FLIP_X`](Self::FLIP_X).
    pub flags: u16,
}

impl Quad {
    /// The flag of a quad that is filled with `color` alone, and ignores the draw's texture.
    pub const SOLID: u16 = 1;
    /// The flag that mirrors the image horizontally.
    pub const FLIP_X: u16 = 1 << 1;
    /// The flag that mirrors the image vertically.
    pub const FLIP_Y: u16 = 1 << 2;
    /// The flags for the left, top, right and bottom of `source` that say that the image continues past that side, in
    /// another quad. Linear sampling may then read one texel beyond that side. An image that is too large for one
    /// texture is drawn this way.
    pub const CONTINUES: [u16; 4] = [1 << 3, 1 << 4, 1 << 5, 1 << 6];
    /// The flag that treats each texel as white with its own alpha, so that `color` fills the image's silhouette. A
    /// [`Flash`](crate::Flash) is such a quad over its sprite. A renderer that ignores the flag shows a tint instead.
    pub const SILHOUETTE: u16 = 1 << 7;

    /// Whether a flag is set.
    #[inline]
    pub const fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Returns the quad moved by an offset, such as a [draw's offset](crate::Draw::offset).
    #[inline]
    #[must_use]
    pub fn moved(self, [x, y]: [f32; 2]) -> Self {
        let [left, top, right, bottom] = self.rect;
        Self { rect: [left + x, top + y, right + x, bottom + y], ..self }
    }

    /// The quad's [`angle`](Self::angle) in radians.
    #[inline]
    pub fn radians(&self) -> f32 {
        f32::from(self.angle) * (TAU / 65536.0)
    }

    /// The quad's corners after its rotation and before the pass's transform, clockwise from the top left.
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let [left, top, right, bottom] = self.rect;
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        if self.angle == 0 {
            return corners;
        }
        let middle = glam::vec2(left + right, top + bottom) * 0.5;
        let rotation = glam::Vec2::from_angle(self.radians());
        corners.map(|corner| (middle + rotation.rotate(glam::Vec2::from(corner) - middle)).into())
    }

    /// The texel coordinates at each of [`corners`](Self::corners), with flips applied.
    pub fn corner_texels(&self) -> [[f32; 2]; 4] {
        let [left, top, right, bottom] = self.source.map(f32::from);
        let (left, right) = if self.has(Self::FLIP_X) { (right, left) } else { (left, right) };
        let (top, bottom) = if self.has(Self::FLIP_Y) { (bottom, top) } else { (top, bottom) };
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }

    /// The quad's `rect`, before its rotation.
    #[inline]
    pub(crate) fn area(&self) -> Rect {
        let [left, top, right, bottom] = self.rect.map(f64::from);
        Rect::new([left, top], [right, bottom])
    }

    /// The box around the quad after its rotation.
    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        let area = self.area();
        if self.angle == 0 {
            return area;
        }
        Rect::around(area.center().into(), turned_half(DVec2::from(area.size()) * 0.5, self.radians().into()))
    }

    /// The texels that sampling may read: `source`, and one more texel on each side where the image continues.
    pub(crate) fn sampled_texels(&self) -> Rect {
        let beyond = |side: usize| f64::from(self.has(Self::CONTINUES[side]));
        let [left, top, right, bottom] = self.source.map(f64::from);
        Rect::new([left - beyond(0), top - beyond(1)], [right + beyond(2), bottom + beyond(3)])
    }
}
