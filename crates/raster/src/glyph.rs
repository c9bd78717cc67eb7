//! The fast path for text. A glyph is not rotated, has two texels for each pixel horizontally, and is aligned with the
//! pixel rows.
//!
//! A glyph's texels can therefore be loaded straight from the texture, into the widest vectors that the CPU has. The
//! result is identical to that of the general path.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use multiplane_core::Blend;

use crate::{
    mapping::TextureMapping,
    simd::{LANES, Pixel, blend, multiply, weighted_sum},
};

#[derive(Debug, Default)]
pub(crate) struct GlyphSampler {
    /// The texture column of the glyph's first pixel. Pixel n of a row mixes the texel at `first_column + 2n` with the
    /// next texel.
    first_column: usize,
    /// For each pixel, the weight of its first texel, and the weight of its second. Both lists are padded with zeros to
    /// a whole number of vectors.
    weights: [Vec<u32>; 2],
}

impl GlyphSampler {
    /// Blends a quad's `[columns, rows]` over `target`, which starts at their top left corner and has `stride` pixels
    /// in a row. Returns how many of the rows the fast path could draw.
    ///
    /// This function is kept out of its large caller, where the loop's constants would not stay in registers.
    #[inline(never)]
    pub fn draw(
        &mut self,
        mapping: &TextureMapping<'_>,
        tint: Option<u32>,
        area: [Range<u32>; 2],
        target: &mut [Pixel],
        stride: usize,
    ) -> u32 {
        dispatch!(Level::new(), simd => self.draw_with(simd, mapping, tint, area, target, stride))
    }

    #[inline(always)]
    fn draw_with<S: Simd>(
        &mut self,
        simd: S,
        mapping: &TextureMapping<'_>,
        tint: Option<u32>,
        [columns, rows]: [Range<u32>; 2],
        target: &mut [Pixel],
        stride: usize,
    ) -> u32 {
        let height = rows.len() as u32;
        let Some(first_row) = self.begin(simd, mapping, columns, rows) else { return 0 };
        // A glyph's rows are far apart in the atlas, so they are all requested before the first is drawn.
        mapping.prefetch(first_row..first_row + height, self.columns());
        for y in 0..height {
            if !self.draw_row(simd, mapping.row(first_row + y), tint, &mut target[y as usize * stride..]) {
                return y;
            }
        }
        height
    }

    /// Computes the weights for a quad. Returns the texture row for the first of `rows`, or `None` if the fast path
    /// cannot draw the quad.
    #[inline(always)]
    fn begin<S: Simd>(
        &mut self,
        simd: S,
        mapping: &TextureMapping<'_>,
        pixels: Range<u32>,
        rows: Range<u32>,
    ) -> Option<u32> {
        let (top, top_weights) = mapping.taps(simd, 1, 0, rows.start);
        let (bottom, bottom_weights) = mapping.taps(simd, 1, 0, rows.end - 1);
        let is_between_rows = top_weights[0] != 0 || bottom_weights[0] != 0;
        if is_between_rows || bottom[0].wrapping_sub(top[0]) != rows.end - 1 - rows.start {
            return None;
        }
        // The first pixel's column may have been clamped to the glyph's edge, so count back from the second pixel's.
        let first = mapping.taps(simd, 0, pixels.start, 0).0[1].checked_sub(2)?;
        self.first_column = first as usize;
        self.weights.iter_mut().for_each(Vec::clear);
        for x in pixels.clone().step_by(LANES) {
            let indices = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (x - pixels.start);
            let (columns, weights) = mapping.taps(simd, 0, x, 0);
            let unused = indices.simd_ge(pixels.len() as u32);
            // How far each pixel falls past the first texel of its pair, in 256ths of a texel.
            let after = ((columns - (indices << 1) - first) << 8) + weights;
            if !(after.simd_le(256) | unused).all_true() {
                return None;
            }
            let zero = u32x8::splat(simd, 0);
            for (list, weights) in self.weights.iter_mut().zip([zero + 256 - after, after]) {
                list.extend_from_slice(unused.select(zero, weights | (weights << 16)).as_slice());
            }
        }
        for list in &mut self.weights {
            list.resize(pixels.len().next_multiple_of(S::u32s::LEN), 0);
        }
        Some(top[0])
    }

    /// The columns of the texture that each row reads.
    #[inline(always)]
    fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + 2 * self.weights[0].len()
    }

    /// Blends one row of the texture over the start of `target`. Returns false, having done nothing, if the last
    /// vector would run past the end of `row` or `target`.
    #[inline(always)]
    fn draw_row<S: Simd>(&self, simd: S, row: &[Pixel], tint: Option<u32>, target: &mut [Pixel]) -> bool {
        let [before, after] = &self.weights;
        let Some((texels, target)) = row.get(self.columns()).zip(target.get_mut(..before.len())) else {
            return false;
        };
        let lanes = S::u32s::LEN;
        let after = &after[..before.len()];
        for vector in 0..before.len() / lanes {
            let x = vector * lanes;
            let (texels, target) = (&texels[2 * x..][..2 * lanes], &mut target[x..][..lanes]);
            let (even, odd) = load_widest(simd, &texels[..lanes]).deinterleave(load_widest(simd, &texels[lanes..]));
            let weights =
                [S::u32s::from_slice(simd, &before[x..][..lanes]), S::u32s::from_slice(simd, &after[x..][..lanes])];
            let source = weighted_sum([even, odd], weights);
            let source = if let Some(tint) = tint { multiply(source, S::u32s::splat(simd, tint)) } else { source };
            // Comments for a video are drawn on a transparent picture, where most glyphs have nothing to blend with.
            let behind = load_widest(simd, target);
            let pixels = if behind.simd_eq(0).all_true() { source } else { blend(Blend::Normal, source, behind) };
            pixels.to_bytes().store_slice(target.as_flattened_mut());
        }
        true
    }
}

#[inline(always)]
fn load_widest<S: Simd>(simd: S, pixels: &[Pixel]) -> S::u32s {
    S::u8s::from_slice(simd, pixels.as_flattened()).bitcast()
}

#[cfg(test)]
mod tests {
    use multiplane_core::*;

    /// On a transparent background, additive blending gives the same pixels as normal blending, but never takes the
    /// fast path.
    #[test]
    fn the_fast_path_gives_the_pixels_of_the_general_one() {
        let mut stage = Stage::new([50, 12]);
        stage.background = Color::TRANSPARENT;
        stage.textures = Textures::with_page_size(64);
        for (case, width) in (0..400u32).zip([2, 7, 16, 33, 47, 62].into_iter().cycle()) {
            let noise: Vec<u8> =
                (0..width * 9 * 4).map(|n| ((n + case).wrapping_mul(2_654_435_761) >> 13) as u8).collect();
            let image = stage.textures.add([width, 9], &noise).unwrap();
            let sprite = Sprite::new(image).with_size([f64::from(width) / 2.0, 9.0]).with_anchor([0.0; 2]);
            let sprite = sprite.with_color(if case % 5 < 2 { Color::WHITE } else { Color::rgba(200, 90, 10, 180) });
            let place = Transform::at([f64::from(case) * 0.137 - 35.0, f64::from(case % 7) * 1.5 - 8.0]);
            let [fast, general] = [Blend::Normal, Blend::Add].map(|blend| {
                let mut frame = Frame::default();
                let mut pixels = Vec::new();
                frame.begin(&stage);
                frame.paint(&stage, &Camera::default(), |painter| painter.sprite(0, &place, &sprite.with_blend(blend)));
                crate::Rasterizer::default().render(&frame, &mut pixels).unwrap();
                pixels
            });
            assert!(fast == general, "{case}");
        }
    }
}
