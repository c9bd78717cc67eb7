//! Blends RGBA pixels over a limited-range `yuv420p` picture, with the widest SIMD vectors that the CPU has.

use fearless_simd::{Level, dispatch, prelude::*};

use super::color::Matrix;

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
        dispatch!(Level::new(), simd => self.blend_rows(simd, pixels, weights));
    }

    #[inline(always)]
    fn blend_rows<S: Simd>(&mut self, simd: S, pixels: &[u8], weights: &Weights) {
        let (width, block_width) = (self.width, S::u8s::LEN);
        let whole_blocks = width - width % block_width;
        for top in (0..self.luma.len() / width).step_by(2) {
            for left in (0..whole_blocks).step_by(block_width) {
                self.blend_block(simd, pixels, [left, top], block_width, weights);
            }
            // The narrower last block is a call of its own, so that the copies in the loop have constant lengths.
            if whole_blocks < width {
                self.blend_block(simd, pixels, [whole_blocks, top], width - whole_blocks, weights);
            }
        }
    }

    /// Blends `count` pixels in each of two rows. A vector must hold at least `count` bytes.
    #[inline(always)]
    fn blend_block<S: Simd>(
        &mut self,
        simd: S,
        pixels: &[u8],
        [left, top]: [usize; 2],
        count: usize,
        Weights([y, u, v]): &Weights,
    ) {
        let starts = [top * self.width + left, (top + 1) * self.width + left];
        let upper = load_pixels(simd, &pixels[4 * starts[0]..][..4 * count]);
        let lower = load_pixels(simd, &pixels[4 * starts[1]..][..4 * count]);
        let ink = upper[0] | upper[1] | upper[2] | upper[3] | lower[0] | lower[1] | lower[2] | lower[3];
        if ink.simd_eq(0).all_true() {
            return;
        }
        for (pixels, start) in [(upper, starts[0]), (lower, starts[1])] {
            let luma = &mut self.luma[start..][..count];
            let sums = [Sums::of(pixels[0]), Sums::of(pixels[1]), Sums::of(pixels[2]), Sums::of(pixels[3])];
            let levels = over::<S>(load(simd, luma), sums, [y, y], 0);
            luma.copy_from_slice(&levels.as_slice()[..count]);
        }

        // One vector holds the block's U values in its first half, and the V values in its second.
        let half = S::u8s::LEN / 2;
        let start = top / 2 * (self.width / 2) + left / 2;
        let [blues, reds] = self.chroma.each_mut().map(|plane| &mut plane[start..][..count / 2]);
        let mut levels = load(simd, blues);
        levels.as_mut_slice()[half..][..count / 2].copy_from_slice(reds);
        let first = Sums::of_squares([upper[0], upper[1]], [lower[0], lower[1]]);
        let second = Sums::of_squares([upper[2], upper[3]], [lower[2], lower[3]]);
        let levels = over::<S>(levels, [first, second, first, second], [u, v], 2);
        blues.copy_from_slice(&levels.as_slice()[..count / 2]);
        reds.copy_from_slice(&levels.as_slice()[half..][..count / 2]);
    }
}

/// Widens the picture at the start of `picture` to `width`, in place, with a black bar at the left and at the right.
/// All widths must be even.
pub fn add_bars(picture: &mut [u8], width: usize, bars: [usize; 2]) {
    if bars == [0; 2] {
        return;
    }
    let height = picture.len() / 3 * 2 / width;
    let (mut from, mut to) = ((width - bars[0] - bars[1]) * height * 3 / 2, picture.len());
    // The last row moves first, so that no row is overwritten before it has moved. U and V together have as many rows
    // as Y, and those rows are half as long.
    for (shrink, black) in [(2, 128), (1, 16)] {
        let [whole, left, right] = [width, bars[0], bars[1]].map(|length| length / shrink);
        let shown = whole - left - right;
        for _ in 0..height {
            (from, to) = (from - shown, to - whole);
            picture.copy_within(from..from + shown, to + left);
            picture[to..][..left].fill(black);
            picture[to + left + shown..][..right].fill(black);
        }
    }
}

/// The channels of a vector of pixels, or the channel sums of as many 2 x 2 squares, with 16 bits for each channel.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    red_and_blue: S::u32s,
    green_and_alpha: S::u32s,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn of(pixels: S::u32s) -> Self {
        Self { red_and_blue: pixels & 0x00ff_00ff, green_and_alpha: (pixels >> 8) & 0x00ff_00ff }
    }

    #[inline(always)]
    fn of_squares(upper: [S::u32s; 2], lower: [S::u32s; 2]) -> Self {
        let ((a, b), (c, d)) = (upper[0].deinterleave(upper[1]), lower[0].deinterleave(lower[1]));
        let [a, b, c, d] = [Self::of(a), Self::of(b), Self::of(c), Self::of(d)];
        Self {
            red_and_blue: a.red_and_blue + b.red_and_blue + c.red_and_blue + d.red_and_blue,
            green_and_alpha: a.green_and_alpha + b.green_and_alpha + c.green_and_alpha + d.green_and_alpha,
        }
    }

    /// How far these pixels change a vector of Y, U or V values. Each lane of `self` is the sum of `1 << doublings`
    /// pixels. The weights of green and alpha come in pairs, since alpha's depends on the value beneath.
    #[inline(always)]
    fn change(self, [red, _, blue, _]: &[i32; 4], green_and_alpha: S::u16s, doublings: u32) -> S::i32s {
        let shift = BITS + doublings;
        let change = dot::<S>(self.red_and_blue, S::i32s::splat(green_and_alpha.token(), blue << 16 | red & 0xffff))
            + dot::<S>(self.green_and_alpha, green_and_alpha.bitcast());
        (change + (1 << (shift - 1))) >> shift
    }
}

/// In each 32-bit lane, multiplies the two 16-bit halves of `pairs` by the two halves of `weights`, and adds the
/// products.
#[inline(always)]
fn dot<S: Simd>(pairs: S::u32s, weights: S::i32s) -> S::i32s {
    pairs.bitcast::<S::i16s>().pairwise_dot_product(weights.bitcast::<S::i16s>())
}

/// Blends pixels over Y, U or V values. The first half of the values uses `weights[0]`, and the second `weights[1]`.
#[inline(always)]
fn over<S: Simd>(levels: S::u8s, sums: [Sums<S>; 4], weights: [&[i32; 4]; 2], doublings: u32) -> S::u8s {
    let mut halves: [S::u16s; 2] = levels.widen().into();
    for (index, half) in halves.iter_mut().enumerate() {
        let (simd, weights) = (half.token(), weights[index]);
        // Alpha also removes its share of the value beneath. Multiplying by 257 / 4 divides by 255 in fixed point.
        let alpha = S::u16s::splat(simd, weights[3] as u16) - ((*half * 257) >> (16 - BITS));
        let green = S::u16s::splat(simd, weights[1] as u16);
        let (first, second) =
            if cfg!(target_endian = "big") { alpha.interleave(green) } else { green.interleave(alpha) };
        let first = sums[2 * index].change(weights, first, doublings);
        let second = sums[2 * index + 1].change(weights, second, doublings);
        *half = (half.bitcast::<S::i16s>() + first.saturating_narrow(second)).max(0).bitcast();
    }
    halves[0].saturating_narrow(halves[1])
}

/// Loads pixels into four vectors, with red in the lowest byte. Lanes past the last pixel are transparent.
#[inline(always)]
fn load_pixels<S: Simd>(simd: S, bytes: &[u8]) -> [S::u32s; 4] {
    let mut vectors = [S::u32s::splat(simd, 0); 4];
    for (vector, bytes) in vectors.iter_mut().zip(bytes.chunks(S::u8s::LEN)) {
        *vector = load(simd, bytes).bitcast();
        if cfg!(target_endian = "big") {
            *vector = vector.swap_bytes();
        }
    }
    vectors
}

/// Loads bytes into a vector, and pads them with zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> S::u8s {
    let mut vector = S::u8s::splat(simd, 0);
    vector.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
    vector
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
        for (width, x) in [(6, 4), (32, 0), (44, 30), (44, 42), (96, 66), (200, 130), (200, 198)] {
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
    fn bars_are_black_and_every_row_of_every_plane_moves_between_them() {
        let mut picture = vec![1, 2, 3, 4, 5, 6];
        picture.resize(24, 99);
        add_bars(&mut picture, 8, [2, 4]);
        assert_eq!(picture[..16], [16, 16, 1, 2, 16, 16, 16, 16, 16, 16, 3, 4, 16, 16, 16, 16]);
        assert_eq!(picture[16..], [128, 5, 128, 128, 128, 6, 128, 128]);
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
