//! Maps a quad's pixels to texels, at any angle and scale.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*, u32x8};
use multiplane_core::{Filter, Quad, frame::Command};

use crate::{
    coverage::apply,
    footprint::{Footprint, whole_texels},
    simd::{Pixel, whole},
    texels::Texels,
};

/// A small bias, the same as in `quad.wgsl`, so that a pixel centre exactly between two texels takes the later texel
/// despite rounding errors.
const TIE_BREAK: f32 = 1.0 / 256.0;

/// The mapping from each pixel of a quad to a position on the quad's texture.
pub(crate) struct TextureMapping<'a> {
    texture: Texels<'a>,
    linear: bool,
    /// The width and height, in texels, of the box that each pixel averages.
    footprint: [f32; 2],
    reach: [usize; 2],
    /// For each axis of the texture, the coefficients `[dx, dy, origin]`: pixel (x, y) maps to texel `dx * x + dy * y +
    /// origin`.
    planes: [[f32; 3]; 2],
    /// For each axis of the texture, the first and the last texel that may be read.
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
        let texture = texture.level(level);
        let shrink = 1.0 / (1 << level) as f32;
        let inside = whole_texels(quad.source, level);

        let mut planes = [[0.0; 3]; 2];
        let mut limits = [[0.0; 2]; 2];
        for axis in 0..2 {
            let [dx, dy] = gradients[axis].map(|slope| slope * shrink);
            let source_middle = (f32::from(quad.source[axis]) + f32::from(quad.source[axis + 2])) * 0.5 * shrink;
            let origin = source_middle - (dx * middle[0] + dy * middle[1]);
            // Pixels are sampled at their centres. Linear filtering also measures from the centres of texels.
            let shift = if linear { (dx + dy) * 0.5 - 0.5 } else { (dx + dy) * (0.5 + TIE_BREAK) };
            planes[axis] = [dx, dy, origin + shift];
            let beyond = |side: usize| f32::from(level == 0 && quad.has(Quad::CONTINUES[side]));
            let last = (inside[axis + 2] as f32 - 1.0 + beyond(axis + 2)).min(texture.size()[axis] as f32 - 1.0);
            limits[axis] = [(inside[axis] as f32 - beyond(axis)).max(0.0), last.max(0.0)];
        }
        let reach = footprint.map(|side| side.ceil() as usize + 1);
        Self { texture, linear, footprint, reach, planes, limits }
    }

    /// The texel coordinates, along one axis of the texture, of the eight pixels that start at (x, y).
    #[inline(always)]
    fn positions<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> f32x8<S> {
        let [dx, dy, origin] = self.planes[axis];
        let xs = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + x as f32;
        xs * dx + (origin + dy * y as f32)
    }

    /// The bilinear taps along one axis of the texture, for the eight pixels that start at (x, y). Returns the first of
    /// the two texels that each pixel mixes, and the weight of the second texel, out of 256. The footprint must not be
    /// [wide](Self::is_wide).
    #[inline(always)]
    pub fn taps<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> (u32x8<S>, u32x8<S>) {
        let mut at = self.positions(simd, axis, x, y);
        let [first, last] = self.limits[axis];
        if self.footprint[axis] < 1.0 {
            // A footprint narrower than a texel lies within one texel, and mixes two texels only near the boundary
            // between them.
            let edge = at.floor() + 0.5;
            at = edge + ((at - edge) * (1.0 / self.footprint[axis])).max(-0.5).min(0.5);
        }
        // Convert the position to fixed point, with eight bits of fraction.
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

    /// The taps along one axis for a footprint of any width, unlike [`taps`](Self::taps). The filter must be one that
    /// [mixes](Self::is_linear) texels.
    #[inline(always)]
    pub fn taps_over<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> Taps<S> {
        let width = self.footprint[axis];
        let [first, last] = self.limits[axis];
        let start = self.positions(simd, axis, x, y) + (0.5 - width * 0.5);
        let texel = start.floor().max_precise(first).min(last);
        Taps { start, texel, last, per_texel: 256.0 / width, taken: u32x8::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        self.linear
    }

    /// The first and the last row of the texture that the quad reads.
    #[inline(always)]
    pub fn rows(&self) -> [u32; 2] {
        let [first, last] = self.limits[1];
        [first.min(last) as u32, last as u32]
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [Pixel] {
        self.texture.row(y)
    }

    #[inline(always)]
    pub fn prefetch(&self, rows: Range<u32>, columns: Range<usize>) {
        rows.for_each(|y| self.texture.prefetch(y, columns.clone()));
    }

    /// Prefetches the texels that the pixel row after the next few will read, if the current one reads row `y`.
    #[inline(always)]
    pub fn prefetch_after(&self, y: u32, columns: &Range<usize>) {
        /// A narrower image is a sprite, which is probably in the cache already.
        const MIN_COLUMNS: usize = 64;
        const ROWS_AHEAD: [u32; 2] = [4, 5];
        if columns.len() >= MIN_COLUMNS {
            ROWS_AHEAD.into_iter().for_each(|ahead| self.texture.prefetch(y + ahead, columns.clone()));
        }
    }

    /// Whether a pixel is two texels wide and one texel high, which is the scale that glyphs are drawn at.
    #[inline(always)]
    pub fn has_glyph_scale(&self) -> bool {
        (self.planes[0][0] - 2.0).abs() < 0.01 && (self.planes[1][1] - 1.0).abs() < 1e-5
    }

    /// Whether the quad reads enough of each texture row to make filtering whole rows worthwhile. A quad that is shrunk
    /// a lot skips most of each row.
    #[inline(always)]
    pub fn reads_most_of_a_row(&self) -> bool {
        self.planes[0][0].abs() <= 4.0 * self.footprint[0].max(1.0)
    }
}

/// A cursor over the texels that eight pixels cover along one axis. Any part of a footprint that lies outside the
/// quad's source rectangle counts toward the texel at that edge.
#[derive(Clone, Copy)]
pub(crate) struct Taps<S: Simd> {
    /// The texel coordinate at which each pixel's footprint starts.
    start: f32x8<S>,
    texel: f32x8<S>,
    last: f32,
    /// The weight of a texel that is wholly covered.
    per_texel: f32,
    /// The sum of the weights that each pixel has taken so far.
    taken: u32x8<S>,
}

impl<S: Simd> Taps<S> {
    /// For each pixel, the next texel whose weight has not been taken yet. Past the edge of the source rectangle, that
    /// weight is 0.
    #[inline(always)]
    pub fn first(&self) -> u32x8<S> {
        whole(self.texel)
    }

    /// Returns the weight of each pixel's next texel, and advances by one texel. A weight is out of 256, and is
    /// repeated in both 16-bit halves of its lane.
    #[inline(always)]
    pub fn next_weights(&mut self) -> u32x8<S> {
        // Rounding the running total makes the weights add up exactly.
        let covered = whole(((self.texel + 1.0 - self.start) * self.per_texel + 0.5).max_precise(0.0).min(256.0));
        let covered = self.texel.simd_ge(self.last).select(u32x8::splat(self.texel.simd, 256), covered);
        let weights = covered - self.taken;
        self.texel += 1.0;
        self.taken = covered;
        weights | (weights << 16)
    }
}
