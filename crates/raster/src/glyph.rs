//! The fast path for text. A glyph is not rotated, has two texels for each pixel horizontally, and is aligned with the
//! pixel rows.
//!
//! A glyph's texels can therefore be loaded straight from the texture, sixteen at a time. The result is identical to
//! that of the general path.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};
use multiplane_core::Blend;

use crate::{
    mapping::TextureMapping,
    simd::{LANES, Pixel, Pixels, blend, load, multiply, store, weighted_sum},
};

#[derive(Debug, Default)]
pub(crate) struct GlyphSampler {
    /// The texture column of the glyph's first pixel. Pixel n of a row mixes the texel at `first_column + 2n` with the
    /// next texel.
    first_column: usize,
    /// For each group of eight pixels, the weights of the pixels' first texels and of their second texels. Past the
    /// quad's right edge, both weights are 0.
    groups: Vec<[[u32; LANES]; 2]>,
}

impl GlyphSampler {
    /// Computes the weights for a quad. Returns the texture row for the first of `rows`, or `None` if the fast path
    /// cannot draw the quad.
    #[inline(always)]
    pub fn begin<S: Simd>(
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
        self.groups.clear();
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
            let [before, after] = [unused.select(zero, zero + 256 - after), unused.select(zero, after)];
            self.groups.push([(before | (before << 16)).to_array(), (after | (after << 16)).to_array()]);
        }
        Some(top[0])
    }

    /// The columns of the texture that each row reads.
    #[inline(always)]
    pub fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + 2 * LANES * self.groups.len()
    }

    /// Blends one row of the texture over the start of `target`. Returns false, having done nothing, if the last
    /// group of eight would run past the end of `row` or `target`.
    #[inline(always)]
    pub fn draw_row<S: Simd>(&self, simd: S, row: &[Pixel], tint: Option<Pixels<S>>, target: &mut [Pixel]) -> bool {
        let texels =
            row.get(self.first_column..).and_then(|row| row.as_chunks::<{ 2 * LANES }>().0.get(..self.groups.len()));
        let Some((texels, target)) = texels.zip(target.as_chunks_mut::<LANES>().0.get_mut(..self.groups.len())) else {
            return false;
        };
        for ((texels, target), [before, after]) in texels.iter().zip(target).zip(&self.groups) {
            let (even, odd) = load(simd, texels).deinterleave(load(simd, &texels[LANES..]));
            let source =
                weighted_sum([even, odd], [u32x8::load_array_ref(simd, before), u32x8::load_array_ref(simd, after)]);
            let source = if let Some(tint) = tint { multiply(source, tint) } else { source };
            store(blend(Blend::Normal, source, load(simd, target)), target);
        }
        true
    }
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
