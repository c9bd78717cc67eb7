//! Lays our pixels over a picture in ffmpeg's `yuv420p`, in the limited range.

use fearless_simd::{Level, dispatch};

use super::color::Matrix;

/// Two rows of this many pairs of pixels are blended at once, in a loop that the compiler can vectorise.
const PAIRS: usize = 16;
/// The bits of fraction in a weight.
const BITS: u32 = 14;

/// Some whole pairs of rows of a picture.
pub struct Planes<'a> {
    width: usize,
    luma: &'a mut [u8],
    chroma: [&'a mut [u8]; 2],
}

/// What each of red, green, blue and alpha adds to Y, U and V, when they are premultiplied.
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
    /// Cuts a picture into bands of `rows`, which must be even, as its sides must.
    pub fn bands(picture: &'a mut [u8], width: usize, rows: usize) -> Vec<Self> {
        let (luma, chroma) = picture.split_at_mut(picture.len() / 3 * 2);
        let (blues, reds) = chroma.split_at_mut(chroma.len() / 2);
        let chroma = blues.chunks_mut(width * rows / 4).zip(reds.chunks_mut(width * rows / 4));
        luma.chunks_mut(width * rows)
            .zip(chroma)
            .map(|(luma, chroma)| Self { width, luma, chroma: chroma.into() })
            .collect()
    }

    /// `pixels` is premultiplied RGBA of the same size. Where it is clear, nothing is touched.
    pub fn blend(&mut self, pixels: &[u8], weights: &Weights) {
        dispatch!(Level::new(), _simd => self.blend_rows(pixels.as_chunks().0, weights));
    }

    #[inline(always)]
    fn blend_rows(&mut self, pixel_pairs: &[[u8; 8]], weights: &Weights) {
        let (across, luma_pairs) = (self.width / 2, self.luma.as_chunks_mut::<2>().0);
        for (row, (pixels, luma)) in
            pixel_pairs.chunks_exact(2 * across).zip(luma_pairs.chunks_exact_mut(2 * across)).enumerate()
        {
            for left in (0..across).step_by(PAIRS) {
                let count = PAIRS.min(across - left);
                let source = [padded(&pixels[left..][..count]), padded(&pixels[across + left..][..count])];
                if source.as_flattened().iter().fold(0, |any, &pair| any | u64::from_ne_bytes(pair)) == 0 {
                    continue;
                }
                let ([blues, reds], at) = (&mut self.chroma, row * across + left);
                let mut run = Run {
                    luma: [padded(&luma[left..][..count]), padded(&luma[across + left..][..count])],
                    chroma: [padded(&blues[at..][..count]), padded(&reds[at..][..count])],
                };
                run.blend(&source, weights);
                put(&run.luma[0], &mut luma[left..][..count]);
                put(&run.luma[1], &mut luma[across + left..][..count]);
                put(&run.chroma[0], &mut blues[at..][..count]);
                put(&run.chroma[1], &mut reds[at..][..count]);
            }
        }
    }
}

/// A row of squares of four pixels.
struct Run {
    luma: [[[u8; 2]; PAIRS]; 2],
    chroma: [[u8; PAIRS]; 2],
}

impl Run {
    #[inline(always)]
    fn blend(&mut self, source: &[[[u8; 8]; PAIRS]; 2], Weights([luma, chroma @ ..]): &Weights) {
        for (levels, pixels) in self.luma.iter_mut().zip(source) {
            for (level, &pixel) in levels.as_flattened_mut().iter_mut().zip(pixels.as_flattened().as_chunks().0) {
                let pixel = u32::from_le_bytes(pixel);
                *level = over(*level, [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24], luma, 0);
            }
        }
        #[expect(clippy::needless_range_loop, reason = "one index into arrays of a fixed size is what gets vectorised")]
        for at in 0..PAIRS {
            // Every other channel is added up in 16 bits of its own, and then the two halves of a pair are.
            const EVERY_OTHER: u64 = 0x00ff_00ff_00ff_00ff;
            let (upper, lower) = (u64::from_le_bytes(source[0][at]), u64::from_le_bytes(source[1][at]));
            let sum = |shift: u32| {
                let columns = (upper >> shift & EVERY_OTHER) + (lower >> shift & EVERY_OTHER);
                columns as u32 + (columns >> 32) as u32
            };
            let (red_and_blue, green_and_alpha) = (sum(0), sum(8));
            let sums = [red_and_blue & 0xffff, green_and_alpha & 0xffff, red_and_blue >> 16, green_and_alpha >> 16];
            self.chroma[0][at] = over(self.chroma[0][at], sums, &chroma[0], 2);
            self.chroma[1][at] = over(self.chroma[1][at], sums, &chroma[1], 2);
        }
    }
}

/// The level under the mean of `1 << doublings` pixels, whose channels add up to `sums`.
#[inline(always)]
fn over(level: u8, sums: [u32; 4], weights: &[i32; 4], doublings: u32) -> u8 {
    let (level, shift) = (i32::from(level), BITS + doublings);
    // Alpha also takes its share off what is beneath. 257 / 4 is a 255th of the unit.
    let of_alpha = weights[3] - ((level * 257) >> (16 - BITS));
    let change = sums[0] as i32 * weights[0]
        + sums[1] as i32 * weights[1]
        + sums[2] as i32 * weights[2]
        + sums[3] as i32 * of_alpha;
    (level + ((change + (1 << (shift - 1))) >> shift)).clamp(0, 255) as u8
}

/// Copying a length that is known beforehand takes no call, so these two treat a whole run apart from a row's last.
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
            let (pixel, square) = (3 * width + x + 1, (width + x) / 2);
            let mut pixels = vec![[0; 4]; width * 4];
            pixels[pixel] = [255, 0, 0, 255];
            // Red is 63, 102, 240, and it covers a quarter of its square.
            let mut want = vec![200; width * 6];
            (want[pixel], want[4 * width + square], want[5 * width + square]) = (63, 176, 210);
            assert_eq!(blended(Matrix::BT709, width, vec![200; width * 6], &pixels), want);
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
        // White at 40% over black.
        assert_eq!(
            blended(Matrix::BT709, 2, vec![16, 16, 16, 16, 128, 128], &[[102; 4]; 4]),
            [104, 104, 104, 104, 128, 128]
        );
    }
}
