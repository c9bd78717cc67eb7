//! Maps a quad's pixels to texels, at any angle and scale.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use multiplane_core::{Filter, Quad, frame::Command};

use crate::{
    coverage::apply,
    footprint::{Footprint, whole_texels},
    simd::Pixel,
    texels::Texels,
};

/// As in the shader: a pixel centre exactly between two texels takes the later one, whichever way rounding goes.
const TIE_BREAK: f32 = 1.0 / 256.0;

/// Where on its texture each pixel of a quad falls.
pub(crate) struct TextureMapping<'a> {
    texture: Texels<'a>,
    linear: bool,
    /// The width and height in texels of the box that a pixel is the mean of.
    footprint: [f32; 2],
    reach: [usize; 2],
    /// For each axis of the texture, `[dx, dy, origin]`: pixel (x, y) falls on texel `dx * x + dy * y + origin`.
    planes: [[f32; 3]; 2],
    /// For each axis, the first and last texel that may be read.
    limits: [[f32; 2]; 2],
}

impl<'a> TextureMapping<'a> {
    #[inline(always)]
    pub fn new(quad: &Quad, command: &Command, texture: Texels<'a>, is_bilinear: bool) -> Self {
        let [left, top, right, bottom] = quad.rect;
        let [x_axis, y_axis, _] = command.transform;
        let (sin, cos) = if quad.angle == 0 { (0.0, 1.0) } else { quad.radians().sin_cos() };
        // The quad's top and left edges, as vectors in pixels.
        let untranslated = [x_axis, y_axis, [0.0; 2]];
        let across = apply(&untranslated, [cos * (right - left), sin * (right - left)]);
        let down = apply(&untranslated, [-sin * (bottom - top), cos * (bottom - top)]);
        let middle = apply(&command.transform, [(left + right) * 0.5, (top + bottom) * 0.5]);
        let area = across[0] * down[1] - across[1] * down[0];
        let linear = command.draw.filter != Filter::Nearest;

        let normals = [[down[1], -down[0]], [-across[1], across[0]]];
        let gradients = [0, 1].map(|axis| {
            let length = f32::from(quad.source[axis + 2]) - f32::from(quad.source[axis]);
            let scale = if quad.has([Quad::FLIP_X, Quad::FLIP_Y][axis]) { -length } else { length } / area;
            normals[axis].map(|side| side * scale)
        });
        let texels_per_pixel = gradients.map(|[dx, dy]| (dx * dx + dy * dy).sqrt());
        let Footprint { size: footprint, level } = if linear && !is_bilinear {
            Footprint::new(texels_per_pixel, command.draw.filter, quad.source, texture.mipmap_count())
        } else {
            Footprint::ONE_TEXEL
        };
        let (texture, shrink, whole) =
            (texture.level(level), 1.0 / (1 << level) as f32, whole_texels(quad.source, level));

        let (mut planes, mut limits) = ([[0.0; 3]; 2], [[0.0; 2]; 2]);
        for axis in 0..2 {
            let [dx, dy] = gradients[axis].map(|slope| slope * shrink);
            let source_middle = (f32::from(quad.source[axis]) + f32::from(quad.source[axis + 2])) * 0.5 * shrink;
            let origin = source_middle - (dx * middle[0] + dy * middle[1]);
            // Pixels are sampled at their centres. Linear filtering also measures from the centres of texels.
            let shift = if linear { (dx + dy) * 0.5 - 0.5 } else { (dx + dy) * (0.5 + TIE_BREAK) };
            planes[axis] = [dx, dy, origin + shift];
            let beyond = |side: usize| f32::from(level == 0 && quad.has(Quad::CONTINUES[side]));
            let last = (whole[axis + 2] as f32 - 1.0 + beyond(axis + 2)).min(texture.size()[axis] as f32 - 1.0);
            limits[axis] = [(whole[axis] as f32 - beyond(axis)).max(0.0), last.max(0.0)];
        }
        let reach = footprint.map(|side| side.ceil() as usize + 1);
        Self { texture, linear, footprint, reach, planes, limits }
    }

    /// Where the eight pixels from (x, y) on fall along one axis of the texture.
    #[inline(always)]
    fn positions<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> f32x8<S> {
        let [dx, dy, origin] = self.planes[axis];
        let xs = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + x as f32;
        xs * dx + (origin + dy * y as f32)
    }

    /// For the eight pixels from (x, y) on, and one axis of the texture: the first of the two texels that each pixel
    /// mixes, and the weight of the second, out of 256. The footprint must not be [wide](Self::is_wide).
    #[inline(always)]
    pub fn taps<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> (u32x8<S>, u32x8<S>) {
        let (mut at, [first, last]) = (self.positions(simd, axis, x, y), self.limits[axis]);
        if self.footprint[axis] < 1.0 {
            // A narrow box is all in one texel, except near the edge between two.
            let edge = at.floor() + 0.5;
            at = edge + ((at - edge) * (1.0 / self.footprint[axis])).max(-0.5).min(0.5);
        }
        // Fixed point, with eight bits of fraction.
        let fixed = whole(at.max_precise(first).min(last) * 256.0 + if self.linear { 0.5 } else { 0.0 });
        (fixed >> 8, fixed & if self.linear { 0xff } else { 0 })
    }

    /// Whether a pixel can cover more than two texels along an axis.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.footprint[0] > 1.0 || self.footprint[1] > 1.0
    }

    /// How many texels a pixel can cover along an axis.
    #[inline(always)]
    pub fn reach(&self, axis: usize) -> usize {
        self.reach[axis]
    }

    /// As [`taps`](Self::taps), for any footprint of a filter that [mixes](Self::is_linear) texels.
    #[inline(always)]
    pub fn taps_over<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> Taps<S> {
        let (width, [first, last]) = (self.footprint[axis], self.limits[axis]);
        let start = self.positions(simd, axis, x, y) + (0.5 - width * 0.5);
        let texel = start.floor().max_precise(first).min(last);
        Taps { start, texel, last, per_texel: 256.0 / width, taken: u32x8::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        self.linear
    }

    /// The first and the last row of the texture that it reads.
    #[inline(always)]
    pub fn rows(&self) -> [u32; 2] {
        let [first, last] = self.limits[1];
        [first.min(last) as u32, last as u32]
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [Pixel] {
        self.texture.row(y)
    }

    /// Whether a pixel is two texels wide and one high, as it is for glyphs.
    #[inline(always)]
    pub fn has_glyph_scale(&self) -> bool {
        (self.planes[0][0] - 2.0).abs() < 0.01 && (self.planes[1][1] - 1.0).abs() < 1e-5
    }

    /// Whether it pays to mix whole rows of the texture. A quad that is shrunk a lot skips most of each row.
    #[inline(always)]
    pub fn reads_most_of_a_row(&self) -> bool {
        self.planes[0][0].abs() <= 4.0 * self.footprint[0].max(1.0)
    }
}

/// The texels that eight pixels cover along one axis, one after another. A footprint's part that lies beyond the quad's
/// source counts toward the texel at that edge.
#[derive(Clone, Copy)]
pub(crate) struct Taps<S: Simd> {
    /// Where each footprint starts.
    start: f32x8<S>,
    texel: f32x8<S>,
    last: f32,
    /// The weight of a texel that is wholly covered.
    per_texel: f32,
    /// The sum of the weights so far.
    taken: u32x8<S>,
}

impl<S: Simd> Taps<S> {
    /// The first texel whose weight has not been taken. Past the source's edge, that weight is 0.
    #[inline(always)]
    pub fn first(&self) -> u32x8<S> {
        whole(self.texel)
    }

    /// Takes the weights of those texels: out of 256, in both 16-bit halves.
    #[inline(always)]
    pub fn next_weights(&mut self) -> u32x8<S> {
        // Rounding the running total makes the weights add up exactly.
        let covered = whole(((self.texel + 1.0 - self.start) * self.per_texel + 0.5).max_precise(0.0).min(256.0));
        let covered = self.texel.simd_ge(self.last).select(u32x8::splat(self.texel.simd, 256), covered);
        let weights = covered - self.taken;
        (self.texel, self.taken) = (self.texel + 1.0, covered);
        weights | (weights << 16)
    }
}

#[inline(always)]
fn whole<S: Simd>(positive: f32x8<S>) -> u32x8<S> {
    let whole: i32x8<S> = positive.to_int();
    whole.bitcast()
}
