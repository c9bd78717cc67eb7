//! Downsamples and filters a picture on the CPU, as a [`Blur`] describes.

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use multiplane_core::frame::{Blur, Picture, Quad};
use rayon::prelude::*;

use crate::{
    simd::{LANES, Pixel, WeightedSum, load, mix, store},
    texels::Texels,
};

/// The number of rows that a thread blurs in one job.
const ROWS_IN_JOB: usize = 16;
const RADIUS: isize = Blur::RADIUS as isize;

/// An intermediate picture that has been drawn and blurred, with the quad that draws the picture on the target.
#[derive(Debug)]
pub(crate) struct Finished {
    pub quad: [Quad; 1],
    pub pixels: Vec<Pixel>,
    size: [u32; 2],
}

impl Finished {
    /// A picture that needs no blur.
    pub fn sharp(picture: &Picture, pixels: Vec<Pixel>) -> Self {
        Self { quad: [picture.quad()], pixels, size: picture.size }
    }

    /// Blurs a picture. `sharp` is the unblurred image, in rows of `width` pixels. `pixels` and `scratch` are memory to
    /// reuse.
    pub fn blurred(
        picture: &Picture,
        sharp: &[Pixel],
        width: usize,
        mut pixels: Vec<Pixel>,
        scratch: &mut Vec<Pixel>,
    ) -> Self {
        let [left, top] = picture.viewport.origin.map(|at| at as usize);
        let [columns, rows] = picture.viewport.size.map(|side| side as usize);
        let shrink = picture.blur.shrink() as usize;
        let kernel = Kernel::of(&picture.blur);
        let [small_columns, small_rows] = [columns, rows].map(|side| side.div_ceil(shrink));
        scratch.resize(small_columns * small_rows, [0; 4]);
        pixels.resize(scratch.len() * shrink, [0; 4]);

        scratch.par_chunks_mut(small_columns * ROWS_IN_JOB).enumerate().for_each(|(job, targets)| {
            let mut line = Vec::new();
            let mut padded = Vec::new();
            for (target, y) in targets.chunks_mut(small_columns).zip(job * ROWS_IN_JOB..) {
                let row = |step: usize| {
                    &sharp[(top + mirrored((y * shrink + step) as isize, rows)) * width + left..][..columns]
                };
                let small = if shrink == 1 {
                    row(0)
                } else {
                    line.resize(columns, [0; 4]);
                    sum_rows((0..shrink).map(|step| (row(step), 256 / shrink as u32)), &mut line);
                    shrink_across(&mut line, shrink);
                    &line[..small_columns]
                };
                if small.iter().all(|&pixel| pixel == small[0]) {
                    target.fill(small[0]);
                    continue;
                }
                padded.clear();
                let edge = |x: isize| small[mirrored(x, small_columns)];
                padded.extend((-RADIUS..0).map(edge));
                padded.extend_from_slice(small);
                padded.extend((0..RADIUS).map(|x| edge(small_columns as isize + x)));
                sum_rows(kernel.taps().map(|(step, weight)| (&padded[(step + RADIUS) as usize..], weight)), target);
            }
        });
        // Each row is upsampled horizontally here, just once. Drawing the small picture would repeat that work for
        // every row of the target.
        pixels.par_chunks_mut(small_columns * shrink).with_min_len(ROWS_IN_JOB).enumerate().for_each(|(y, target)| {
            let row =
                |step: isize| &scratch[mirrored(y as isize + step, small_rows) * small_columns..][..small_columns];
            sum_rows(kernel.taps().map(|(step, weight)| (row(step), weight)), &mut target[..small_columns]);
            if shrink > 1 {
                dispatch!(Level::new(), simd => enlarge_across(simd, target, shrink));
            }
        });

        let mut quad = picture.quad();
        quad.source[2] *= shrink as u16;
        Self { quad: [quad], pixels, size: [quad.source[2].into(), quad.source[3].into()] }
    }

    pub fn texels(&self) -> Texels<'_> {
        Texels::Picture { pixels: &self.pixels, size: self.size }
    }
}

/// The weights of a blur's whole kernel, which add up to 256.
struct Kernel([u32; 2 * Blur::RADIUS + 1]);

impl Kernel {
    fn of(blur: &Blur) -> Self {
        let half = blur.weights();
        let mut total = 0.0;
        let mut taken = 0;
        // Rounding the running total makes the weights add up exactly.
        Self(std::array::from_fn(|index| {
            total += half[index.abs_diff(Blur::RADIUS)];
            let before = std::mem::replace(&mut taken, (total * 256.0).round() as u32);
            taken - before
        }))
    }

    /// Iterates over the kernel's nonzero weights, each with its signed distance from the centre.
    fn taps(&self) -> impl Iterator<Item = (isize, u32)> {
        (-RADIUS..).zip(self.0).filter(|&(_, weight)| weight > 0)
    }
}

fn mirrored(at: isize, length: usize) -> usize {
    let after_start = at.max(-1 - at);
    after_start.min(2 * length as isize - 1 - after_start).max(0) as usize
}

/// Downsamples a line in place: the mean of each group of `shrink` pixels is written to the start of the line.
fn shrink_across(line: &mut Vec<Pixel>, shrink: usize) {
    /// Widens each channel to sixteen bits, which can hold the sum of 256 pixels.
    fn widened(pixel: Pixel) -> u64 {
        let bits = u64::from(u32::from_le_bytes(pixel));
        (bits | bits << 24) & 0x00ff_00ff_00ff_00ff
    }
    let length = line.len();
    for x in length..length.next_multiple_of(shrink) {
        line.push(line[mirrored(x as isize, length)]);
    }
    for x in 0..line.len() / shrink {
        let sum: u64 = line[x * shrink..][..shrink].iter().copied().map(widened).sum();
        let mean = (sum + widened([1; 4]) * (shrink as u64 / 2)) >> shrink.ilog2() & widened([255; 4]);
        line[x] = ((mean | mean >> 24) as u32).to_le_bytes();
    }
}

/// Upsamples a line in place by `factor`, with linear interpolation. The loop runs backward, so that no pixel is
/// overwritten before it is read.
#[inline(always)]
fn enlarge_across<S: Simd>(simd: S, line: &mut [Pixel], factor: usize) {
    let last = (line.len() / factor - 1) as u32;
    let bits = factor.ilog2();
    for x in (0..line.len()).step_by(LANES).rev() {
        // The centre of each output pixel, in 256ths of a downsampled pixel.
        let centers = ((u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + x as u32) * 256 + 128) >> bits;
        let at = centers.max(128) - 128;
        let columns = (at >> 8).to_array();
        let [before, after] =
            [0, 1].map(|step| columns.map(|column| u32::from_ne_bytes(line[(column + step).min(last) as usize])));
        store(mix(u32x8::load_array(simd, before), u32x8::load_array(simd, after), at & 0xff), &mut line[x..]);
    }
}

/// Writes the weighted sum of some rows to `target`. The weights must add up to 256.
fn sum_rows<'a>(rows: impl Iterator<Item = (&'a [Pixel], u32)>, target: &mut [Pixel]) {
    /// The greatest number of rows to sum, which is the downsampling factor of the widest blur.
    const MAX_ROWS: usize = 128;
    let mut all = [(&[][..], 0); MAX_ROWS];
    let mut count = 0;
    for (slot, (row, weight)) in all.iter_mut().zip(rows) {
        *slot = (row, weight | weight << 16);
        count += 1;
    }
    dispatch!(Level::new(), simd => sum_rows_with(simd, &all[..count], target));
}

#[inline(always)]
fn sum_rows_with<S: Simd>(simd: S, rows: &[(&[Pixel], u32)], target: &mut [Pixel]) {
    for x in (0..target.len()).step_by(LANES) {
        let mut sum = WeightedSum::new(simd);
        for &(row, weight) in rows {
            sum.add(load(simd, &row[x..]), u32x8::splat(simd, weight));
        }
        store(sum.total(), &mut target[x..]);
    }
}
