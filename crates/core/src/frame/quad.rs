use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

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
    /// Left, top, right and bottom before turning, with y down. [`Pass::transform`](super::Pass::transform) takes them to pixels.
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
    /// Each texel counts as white, with its own alpha, so `color` fills the picture's outline. A
    /// [`Flash`](crate::Flash) is such a quad over its sprite. A renderer that ignores the flag shows a tint instead.
    pub const SILHOUETTE: u16 = 1 << 7;

    /// Whether a flag is set.
    #[inline]
    pub const fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// The same, with a [draw's offset](crate::Draw::offset) added.
    #[inline]
    #[must_use]
    pub fn moved(self, [x, y]: [f32; 2]) -> Self {
        let [left, top, right, bottom] = self.rect;
        Self { rect: [left + x, top + y, right + x, bottom + y], ..self }
    }

    /// [`angle`](Self::angle) in radians.
    #[inline]
    pub fn radians(&self) -> f32 {
        f32::from(self.angle) * (TAU / 65536.0)
    }

    /// The turned corners, clockwise from the top left, before the pass's transform.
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
