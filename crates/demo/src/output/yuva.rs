//! Frames as ffmpeg's `yuva420p`. An overlay is mostly empty, so this is several times quicker than its own conversion.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};

use super::color::Matrix;

/// Two rows of this many pixels are converted at once.
const RUN: usize = 16;
type Run = [[u8; 4]; RUN];

pub struct Converter {
    matrix: Matrix,
    width: usize,
    planes: Vec<u8>,
}

impl Converter {
    /// Both sides must be even.
    pub fn new(matrix: Matrix, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        Self { matrix, width, planes: vec![0; width * height * 5 / 2] }
    }

    /// From straight RGBA to the limited range. Where nothing shows, the colours are left as they were.
    pub fn convert(&mut self, pixels: &[u8]) -> &[u8] {
        dispatch!(Level::new(), simd => self.fill(simd, pixels.as_chunks().0));
        &self.planes
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, pixels: &[[u8; 4]]) {
        let width = self.width;
        let (luma, rest) = self.planes.split_at_mut(pixels.len());
        let (chroma, alpha) = rest.split_at_mut(pixels.len() / 2);
        let (blues, reds) = chroma.split_at_mut(pixels.len() / 4);
        alpha.fill(0);
        for (y, rows) in pixels.chunks_exact(2 * width).enumerate() {
            for left in (0..width).step_by(RUN) {
                // The last run overlaps the one before, or in a very narrow picture is padded with clear pixels.
                let (x, count) = (left.min(width.saturating_sub(RUN)), width.min(RUN));
                let Some(block) =
                    Block::of(simd, self.matrix.luma_weights, [run(&rows[x..width]), run(&rows[width + x..])])
                else {
                    continue;
                };
                for row in 0..2 {
                    let start = (2 * y + row) * width + x;
                    copy_levels(block.luma[row].as_flattened(), count, &mut luma[start..]);
                    copy_levels(block.alpha[row].as_flattened(), count, &mut alpha[start..]);
                }
                copy_levels(&block.chroma[0], count / 2, &mut blues[(y * width + x) / 2..]);
                copy_levels(&block.chroma[1], count / 2, &mut reds[(y * width + x) / 2..]);
            }
        }
    }
}

#[inline(always)]
fn run(pixels: &[[u8; 4]]) -> Run {
    pixels.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|x| pixels.get(x).copied().unwrap_or_default()))
}

/// Copying a length that is known beforehand takes one instruction.
#[inline(always)]
fn copy_levels(levels: &[u8], count: usize, plane: &mut [u8]) {
    if count == levels.len() {
        plane[..levels.len()].copy_from_slice(levels);
    } else {
        plane[..count].copy_from_slice(&levels[..count]);
    }
}

/// Eight squares of four pixels.
#[derive(Default)]
struct Block {
    luma: [[[u8; 2]; 8]; 2],
    alpha: [[[u8; 2]; 8]; 2],
    chroma: [[u8; 8]; 2],
}

impl Block {
    /// `None` if it is empty.
    #[inline(always)]
    fn of<S: Simd>(simd: S, [red, blue]: [f32; 2], rows: [Run; 2]) -> Option<Self> {
        let mut halves = [i32x8::splat(simd, 0); 4];
        for (half, pixels) in halves.iter_mut().zip(rows.as_flattened().as_chunks::<8>().0) {
            *half = i32x8::from_fn(
                simd,
                #[inline(always)]
                |x| i32::from_le_bytes(pixels[x]),
            );
        }
        if (halves[0] | halves[1] | halves[2] | halves[3]).simd_eq(0).all_true() {
            return None;
        }
        let (mut block, [mut cover, mut bluer, mut redder]) = (Self::default(), [f32x8::splat(simd, 0.0); 3]);
        for row in 0..2 {
            let (even, odd) = halves[2 * row].deinterleave(halves[2 * row + 1]);
            let [mut luma, mut alpha] = [i32x8::splat(simd, 0); 2];
            for (pixels, shift) in [(even, 0), (odd, 8)] {
                let (r, g, b, a) = (channel(pixels, 0), channel(pixels, 1), channel(pixels, 2), channel(pixels, 3));
                let bright = r * red + g * (1.0 - red - blue) + b * blue;
                luma |= (bright * (219.0 / 255.0) + 16.5).to_int::<i32x8<S>>() << shift;
                alpha |= ((pixels >> 24) & 0xff) << shift;
                // Weighting by opacity stops clear pixels from tinting an edge.
                cover += a;
                bluer += (b - bright) * a;
                redder += (r - bright) * a;
            }
            for x in 0..8 {
                block.luma[row][x] = (luma[x] as u16).to_le_bytes();
                block.alpha[row][x] = (alpha[x] as u16).to_le_bytes();
            }
        }
        let scale = f32x8::splat(simd, 112.0 / 255.0) / cover.max(1.0);
        for (plane, (excess, share)) in block.chroma.iter_mut().zip([(bluer, blue), (redder, red)]) {
            let levels: i32x8<S> = (excess * scale * (1.0 - share).recip() + 128.5).to_int();
            (0..8).for_each(|x| plane[x] = levels[x] as u8);
        }
        Some(block)
    }
}

#[inline(always)]
fn channel<S: Simd>(pixels: i32x8<S>, index: u32) -> f32x8<S> {
    ((pixels >> (8 * index)) & 0xff).to_float()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_lands_in_its_place_whatever_the_width() {
        for (width, x) in [(6, 4), (16, 0), (22, 14), (22, 20), (48, 34)] {
            let mut pixels = vec![[0; 4]; width * 4];
            pixels[3 * width + x + 1] = [255, 0, 0, 200];
            let mut converter = Converter::new(Matrix::BT709, [width as u32, 4]);
            let (planes, pixel, square) =
                (converter.convert(pixels.as_flattened()), 3 * width + x + 1, (width + x) / 2);
            let found = [pixel, 4 * width + square, 5 * width + square, 6 * width + pixel].map(|index| planes[index]);
            assert_eq!(
                (found, planes[6 * width..].iter().filter(|&&alpha| alpha > 0).count()),
                ([63, 102, 240, 200], 1)
            );
        }
    }

    #[test]
    fn colour_bars_have_the_levels_of_the_standards() {
        let cases = [
            (Matrix::BT709, [255, 0, 0], [63, 102, 240]),
            (Matrix::BT709, [255, 255, 0], [219, 16, 138]),
            (Matrix::BT601, [255, 0, 0], [81, 90, 240]),
            (Matrix::BT601, [255, 255, 255], [235, 128, 128]),
        ];
        for (matrix, [r, g, b], [y, u, v]) in cases {
            let (pixels, mut converter) =
                ([[r, g, b, 255], [0; 4], [0; 4], [r, g, b, 7]], Converter::new(matrix, [2, 2]));
            assert_eq!(converter.convert(pixels.as_flattened()), [y, 16, 16, y, u, v, 255, 0, 0, 7]);
            assert_eq!(converter.convert(&[0; 16])[6..], [0; 4]);
        }
    }
}
