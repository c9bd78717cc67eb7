//! Maps a quad's pixels to texels, and samples them at any angle and scale.

use fearless_simd::{prelude::*, u32x8};
use multiplane_core::{Draw, Filter, Quad, Texture};

use crate::{
    coverage::apply,
    simd::{LANES, Pixel, Pixels, mix},
};

/// As in the shader: a pixel centre exactly between two texels takes the later one, whichever way rounding goes.
const TIE_BREAK: f32 = 1.0 / 256.0;

/// Where on its texture each pixel of a quad falls.
pub(crate) struct TextureMapping<'a> {
    texture: &'a Texture,
    linear: bool,
    /// For each axis of the texture, `[dx, dy, origin]`: pixel (x, y) falls on texel `dx * x + dy * y + origin`.
    planes: [[f32; 3]; 2],
    /// For each axis, the first and last texel that may be read.
    limits: [[f32; 2]; 2],
}

impl<'a> TextureMapping<'a> {
    #[inline(always)]
    pub fn new(quad: &Quad, draw: &Draw, texture: &'a Texture) -> Self {
        let [left, top, right, bottom] = quad.rect;
        let [x_axis, y_axis, _] = draw.transform;
        let (sin, cos) = if quad.angle == 0 { (0.0, 1.0) } else { quad.radians().sin_cos() };
        // The quad's top and left edges, as vectors in pixels.
        let untranslated = [x_axis, y_axis, [0.0; 2]];
        let across = apply(&untranslated, [cos * (right - left), sin * (right - left)]);
        let down = apply(&untranslated, [-sin * (bottom - top), cos * (bottom - top)]);
        let middle = apply(&draw.transform, [(left + right) * 0.5, (top + bottom) * 0.5]);
        let area = across[0] * down[1] - across[1] * down[0];
        let linear = draw.filter != Filter::Nearest;

        let (mut planes, mut limits) = ([[0.0; 3]; 2], [[0.0; 2]; 2]);
        for (axis, normal) in [[down[1], -down[0]], [-across[1], across[0]]].into_iter().enumerate() {
            let (start, end) = (f32::from(quad.source[axis]), f32::from(quad.source[axis + 2]));
            let is_flipped = quad.has([Quad::FLIP_X, Quad::FLIP_Y][axis]);
            let length = if is_flipped { start - end } else { end - start };
            let scale = length / area;
            let (dx, dy) = (normal[0] * scale, normal[1] * scale);
            let origin = (start + end) * 0.5 - (dx * middle[0] + dy * middle[1]);
            // Pixels are sampled at their centres. Linear filtering also measures from the centres of texels.
            let shift = if linear { (dx + dy) * 0.5 - 0.5 } else { (dx + dy) * (0.5 + TIE_BREAK) };
            planes[axis] = [dx, dy, origin + shift];
            let beyond = |side: usize| f32::from(quad.has(Quad::CONTINUES[side]));
            let last = (end - 1.0 + beyond(axis + 2)).min(texture.size()[axis] as f32 - 1.0);
            limits[axis] = [(start - beyond(axis)).max(0.0), last.max(0.0)];
        }
        Self { texture, linear, planes, limits }
    }

    /// For the eight pixels from (x, y) on, and one axis of the texture: the first of the two texels that each pixel
    /// mixes, and the weight of the second, out of 256.
    #[inline(always)]
    pub fn taps<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> (u32x8<S>, u32x8<S>) {
        let ([dx, dy, origin], [first, last]) = (self.planes[axis], self.limits[axis]);
        let xs = fearless_simd::f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + x as f32;
        let at = (xs * dx + (origin + dy * y as f32)).max_precise(first).min(last);
        // Fixed point, with eight bits of fraction.
        let fixed: fearless_simd::i32x8<S> = (at * 256.0 + if self.linear { 0.5 } else { 0.0 }).to_int();
        let fixed: u32x8<S> = fixed.bitcast();
        (fixed >> 8, fixed & if self.linear { 0xff } else { 0 })
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [Pixel] {
        self.texture.row(y).unwrap_or_default()
    }

    /// Samples the first `count` of the eight pixels from (x, y) on.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, x: u32, y: u32, count: usize) -> Pixels<S> {
        let ((columns, across), (rows, down)) = (self.taps(simd, 0, x, y), self.taps(simd, 1, x, y));
        let (columns, rows) = (columns.to_array(), rows.to_array());
        let texel = |row: &[Pixel], x: u32| row.get(x as usize).map_or(0, |texel| u32::from_ne_bytes(*texel));
        // The upper left, upper right, lower left and lower right texel of each pixel.
        let mut corners = [[0; LANES]; 4];
        for lane in 0..count.min(LANES) {
            let (x, upper) = (columns[lane], self.row(rows[lane]));
            corners[0][lane] = texel(upper, x);
            if self.linear {
                let lower = self.row(rows[lane] + 1);
                corners[1][lane] = texel(upper, x + 1);
                corners[2][lane] = texel(lower, x);
                corners[3][lane] = texel(lower, x + 1);
            }
        }
        let first = u32x8::load_array(simd, corners[0]);
        if !self.linear {
            return first;
        }
        let left = mix(first, u32x8::load_array(simd, corners[2]), down);
        let right = mix(u32x8::load_array(simd, corners[1]), u32x8::load_array(simd, corners[3]), down);
        mix(left, right, across)
    }

    /// Whether a pixel is two texels wide and one high, as it is for glyphs.
    #[inline(always)]
    pub fn has_glyph_scale(&self) -> bool {
        (self.planes[0][0] - 2.0).abs() < 0.01 && (self.planes[1][1] - 1.0).abs() < 1e-5
    }

    /// Whether it pays to mix whole rows of the texture. A quad that is shrunk a lot skips most of each row.
    #[inline(always)]
    pub fn reads_most_of_a_row(&self) -> bool {
        self.planes[0][0].abs() <= 4.0
    }
}
