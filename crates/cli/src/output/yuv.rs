//! Blends RGBA pixels over a limited-range `yuv420p` picture, with SIMD.

use fearless_simd::{Level, dispatch, i16x16, i32x8, prelude::*, u8x32, u16x16, u32x8};

use super::color::Matrix;

/// The number of pixel pairs, in each of two rows, that one SIMD pass blends.
const PAIRS: usize = 16;
/// The number of fractional bits in a fixed-point weight.
const BITS: u32 = 14;

/// A horizontal band of a YUV picture, with an even number of rows.
pub struct Planes<'a> {
    width: usize,
    luma: &'a mut [u8],
    chroma: [&'a mut [u8]; 2],
}

/// The fixed-point contribution of premultiplied red, green, blue and alpha to each of Y, U and V.
#[derive(Clone, Copy)]
pub struct Weights([[i32; 4]; 3]);

impl Weights {
    pub fn of(Matrix { luma_weights: [red, blue], .. }: Matrix) -> Self {
        let green = 1.0 - red - blue;
        let [luma, bluer, redder] = [219.0, 112.0 / (1.0 - blue), 112.0 / (1.0 - red)];
        let levels = [
            [red * luma, green * luma, blue * luma, 16.0],
            [-red * bluer, -green * bluer, (1.0 - blue) * bluer, 128.0],
            [(1.0 - red) * redder, -green * redder, -blue * redder, 128.0],
        ];
        Self(levels.map(|plane| plane.map(|level| (level / 255.0 * (1 << BITS) as f32).round() as i32)))
    }
}

impl<'a> Planes<'a> {
    /// Splits a picture into bands of `rows` rows. `rows`, the width and the height must all be even.
    pub fn bands(picture: &'a mut [u8], width: usize, rows: usize) -> Vec<Self> {
        let (luma, chroma) = picture.split_at_mut(picture.len() / 3 * 2);
        let (blues, reds) = chroma.split_at_mut(chroma.len() / 2);
        let chroma = blues.chunks_mut(width * rows / 4).zip(reds.chunks_mut(width * rows / 4));
        luma.chunks_mut(width * rows)
            .zip(chroma)
            .map(|(luma, chroma)| Self { width, luma, chroma: chroma.into() })
            .collect()
    }

    /// Blends premultiplied RGBA `pixels` of the same size over this band. Transparent pixels leave the band unchanged.
    pub fn blend(&mut self, pixels: &[u8], weights: &Weights) {
        // The decoded picture is no longer in this core's cache. Reading a byte of each cache line first lets many lines
        // arrive at once, while blending would wait for one after another.
        for plane in [&*self.luma, self.chroma[0], self.chroma[1]] {
            std::hint::black_box(plane.iter().step_by(64).fold(0, |all, byte| all | byte));
        }
        dispatch!(Level::new(), simd => self.blend_rows(simd, pixels.as_chunks().0, weights));
    }

    #[inline(always)]
    fn blend_rows<S: Simd>(&mut self, simd: S, pixel_pairs: &[[u8; 8]], Weights([y, u, v]): &Weights) {
        let across = self.width / 2;
        let luma_pairs = self.luma.as_chunks_mut::<2>().0;
        for (row, (pixels, luma)) in
            pixel_pairs.chunks_exact(2 * across).zip(luma_pairs.chunks_exact_mut(2 * across)).enumerate()
        {
            for left in (0..across).step_by(PAIRS) {
                let count = PAIRS.min(across - left);
                let upper = load(simd, &pixels[left..][..count]);
                let lower = load(simd, &pixels[across + left..][..count]);
                let ink = upper[0] | upper[1] | upper[2] | upper[3] | lower[0] | lower[1] | lower[2] | lower[3];
                if ink.simd_eq(0).all_true() {
                    continue;
                }
                for (pixels, at) in [(upper, left), (lower, across + left)] {
                    let luma = &mut luma[at..][..count];
                    let mut levels = padded(luma);
                    let sums = [Sums::of(pixels[0]), Sums::of(pixels[1]), Sums::of(pixels[2]), Sums::of(pixels[3])];
                    over(levels.as_flattened_mut(), sums, [y, y], 0);
                    put(&levels, luma);
                }

                let [blues, reds] = self.chroma.each_mut().map(|plane| &mut plane[row * across + left..][..count]);
                let mut levels = [padded(blues), padded(reds)];
                let first = Sums::of_squares([upper[0], upper[1]], [lower[0], lower[1]]);
                let second = Sums::of_squares([upper[2], upper[3]], [lower[2], lower[3]]);
                over(levels.as_flattened_mut(), [first, second, first, second], [u, v], 2);
                put(&levels[0], blues);
                put(&levels[1], reds);
            }
        }
    }
}

/// The channels of eight pixels, or the channel sums of eight 2 x 2 blocks, with 16 bits for each channel.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    red_and_blue: u32x8<S>,
    green_and_alpha: u32x8<S>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn of(pixels: u32x8<S>) -> Self {
        Self { red_and_blue: pixels & 0x00ff_00ff, green_and_alpha: (pixels >> 8) & 0x00ff_00ff }
    }

    #[inline(always)]
    fn of_squares(upper: [u32x8<S>; 2], lower: [u32x8<S>; 2]) -> Self {
        let ((a, b), (c, d)) = (upper[0].deinterleave(upper[1]), lower[0].deinterleave(lower[1]));
        let [a, b, c, d] = [Self::of(a), Self::of(b), Self::of(c), Self::of(d)];
        Self {
            red_and_blue: a.red_and_blue + b.red_and_blue + c.red_and_blue + d.red_and_blue,
            green_and_alpha: a.green_and_alpha + b.green_and_alpha + c.green_and_alpha + d.green_and_alpha,
        }
    }

    /// Blends these pixels over eight Y, U or V values. Each lane of `self` is the sum of `1 << doublings` pixels.
    #[inline(always)]
    fn over(self, levels: u32x8<S>, [red, green, blue, alpha]: &[i32; 4], doublings: u32) -> i32x8<S> {
        let levels: i32x8<S> = levels.bitcast();
        let shift = BITS + doublings;
        // Alpha also removes its share of the value beneath. The shifts multiply by 257 / 4, which is 1/255 in fixed
        // point.
        let alpha = i32x8::splat(levels.simd, *alpha) - (((levels << 8) + levels) >> (16 - BITS));
        let change = dot(self.red_and_blue, i32x8::splat(levels.simd, blue << 16 | red & 0xffff))
            + dot(self.green_and_alpha, (alpha << 16) | (green & 0xffff));
        levels + ((change + (1 << (shift - 1))) >> shift)
    }
}

/// In each 32-bit lane, multiplies the two 16-bit halves of `pairs` by the two halves of `weights`, and adds the
/// products.
#[inline(always)]
fn dot<S: Simd>(pairs: u32x8<S>, weights: i32x8<S>) -> i32x8<S> {
    pairs.bitcast::<i16x16<S>>().pairwise_dot_product(weights.bitcast::<i16x16<S>>())
}

/// Blends pixels over 32 Y, U or V values. The first 16 values use `weights[0]`, and the last 16 use `weights[1]`.
#[inline(always)]
fn over<S: Simd>(levels: &mut [u8], sums: [Sums<S>; 4], weights: [&[i32; 4]; 2], doublings: u32) {
    let simd = sums[0].red_and_blue.simd;
    let mut halves: [u16x16<S>; 2] = u8x32::from_slice(simd, levels).widen().into();
    for (index, half) in halves.iter_mut().enumerate() {
        let (first, second) = half.widen();
        let first = sums[2 * index].over(first, weights[index], doublings);
        let second = sums[2 * index + 1].over(second, weights[index], doublings);
        *half = first.saturating_narrow(second).max(0).bitcast();
    }
    halves[0].saturating_narrow(halves[1]).store_slice(levels);
}

/// Loads up to 32 pixels into vectors, with red in the lowest byte. Pixels past the end of the row are transparent.
#[inline(always)]
fn load<S: Simd>(simd: S, pairs: &[[u8; 8]]) -> [u32x8<S>; 4] {
    let run = padded(pairs);
    let mut pixels = [u32x8::splat(simd, 0); 4];
    for (eight, bytes) in pixels.iter_mut().zip(run.as_flattened().chunks_exact(32)) {
        *eight = u8x32::from_slice(simd, bytes).bitcast();
        if cfg!(target_endian = "big") {
            *eight = eight.swap_bytes();
        }
    }
    pixels
}

/// Copies a slice into a zero-padded array. Here and in `put`, a full-length run is a separate case, because a copy of
/// constant length needs no `memcpy` call.
#[inline(always)]
fn padded<T: Copy + Default>(part: &[T]) -> [T; PAIRS] {
    part.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| part.get(at).copied().unwrap_or_default()))
}

#[inline(always)]
fn put<T: Copy>(run: &[T; PAIRS], part: &mut [T]) {
    match part.first_chunk_mut() {
        Some(whole) => *whole = *run,
        None => part.copy_from_slice(&run[..part.len()]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blended(matrix: Matrix, width: usize, mut picture: Vec<u8>, pixels: &[[u8; 4]]) -> Vec<u8> {
        for (band, pixels) in Planes::bands(&mut picture, width, 2).iter_mut().zip(pixels.chunks(2 * width)) {
            band.blend(pixels.as_flattened(), &Weights::of(matrix));
        }
        picture
    }

    #[test]
    fn a_pixel_lands_in_its_place_whatever_the_width_and_the_rest_stays() {
        for (width, x) in [(6, 4), (32, 0), (44, 30), (44, 42), (96, 66)] {
            let pixel = 3 * width + x + 1;
            let square = (width + x) / 2;
            let mut pixels = vec![[0; 4]; width * 4];
            pixels[pixel] = [255, 0, 0, 255];
            // Red is Y 63, U 102 and V 240, and the red pixel covers a quarter of its 2 x 2 chroma block.
            let mut want = vec![200; width * 6];
            want[pixel] = 63;
            want[4 * width + square] = 176;
            want[5 * width + square] = 210;
            assert_eq!(blended(Matrix::BT709, width, vec![200; width * 6], &pixels), want);
        }
    }

    #[test]
    fn noise_over_noise_is_within_a_level_of_the_formula_of_bt_709() {
        let noise = |seed: usize| ((seed as u32).wrapping_mul(2_654_435_761) >> 13) as u8;
        let width = 70;
        // Some pixels have more colour than alpha, as additive light does, and so overflow the range.
        let pixels = Vec::from_iter((0..2 * width).map(|at| [0, 1, 2, 3].map(|channel| noise(at * at + channel * 77))));
        let beneath = Vec::from_iter((0..3 * width).map(|at| noise(at + 5000)));
        let levels_of = |at: usize| {
            let [r, g, b, a] = pixels[at].map(|channel| f64::from(channel) / 255.0);
            let y = 0.2126 * r + 0.7152 * g + 0.0722 * b;
            ([16.0 * a + 219.0 * y, 128.0 * a + 224.0 * (b - y) / 1.8556, 128.0 * a + 224.0 * (r - y) / 1.5748], a)
        };
        for (at, found) in blended(Matrix::BT709, width, beneath.clone(), &pixels).into_iter().enumerate() {
            let plane = at.saturating_sub(3 * width / 2) / (width / 2);
            let left = at % (width / 2) * 2;
            let covered = if plane == 0 { [at; 4] } else { [left, left + 1, width + left, width + left + 1] };
            let each = covered.map(levels_of).map(|(levels, a)| levels[plane] + f64::from(beneath[at]) * (1.0 - a));
            let want = (each.iter().sum::<f64>() / 4.0).clamp(0.0, 255.0);
            assert!((f64::from(found) - want).abs() < 0.6, "{found} at {at}, not {want}");
        }
    }

    #[test]
    fn colour_bars_have_the_levels_of_the_standards_over_any_picture() {
        let cases = [
            (Matrix::BT709, [255, 0, 0], [63, 102, 240]),
            (Matrix::BT709, [255, 255, 0], [219, 16, 138]),
            (Matrix::BT601, [255, 0, 0], [81, 90, 240]),
            (Matrix::BT601, [255, 255, 255], [235, 128, 128]),
        ];
        for ((matrix, [r, g, b], [y, u, v]), beneath) in
            cases.into_iter().flat_map(|case| [0, 99, 255].map(|level| (case, level)))
        {
            assert_eq!(blended(matrix, 2, vec![beneath; 6], &[[r, g, b, 255]; 4]), [y, y, y, y, u, v]);
        }
        // White at 40% opacity over black.
        assert_eq!(
            blended(Matrix::BT709, 2, vec![16, 16, 16, 16, 128, 128], &[[102; 4]; 4]),
            [104, 104, 104, 104, 128, 128]
        );
    }
}
