//! The general sampler, for a quad at any angle. Each of eight neighbouring pixels may read different rows of the
//! texture.

use fearless_simd::{prelude::*, u32x8};

use crate::{
    mapping::TextureMapping,
    simd::{LANES, Pixel, Pixels, WeightedSum, load},
};

/// The number of neighbouring texels that one load fetches, which costs far less than fetching each texel alone.
const RUN: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct RotatedSampler<'a> {
    first_row: u32,
    /// The texture rows that the quad reads. The last row is repeated, so that no footprint reaches past the end of the
    /// list.
    rows: Vec<&'a [Pixel]>,
}

impl<'a> RotatedSampler<'a> {
    #[inline(always)]
    pub fn begin(&mut self, mapping: &TextureMapping<'a>) {
        let [first, last] = mapping.rows();
        self.first_row = first;
        self.rows.clear();
        self.rows.extend((first..last + mapping.reach(1) as u32).map(|y| mapping.row(y.min(last))));
    }

    /// Samples the texture for the eight pixels that start at (x, y).
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, mapping: &TextureMapping<'_>, x: u32, y: u32) -> Pixels<S> {
        // The common footprint sizes are written as constants, so that the compiler unrolls their loops.
        match [mapping.reach(0), mapping.reach(1)] {
            _ if !mapping.is_linear() => self.nearest(simd, mapping, x, y),
            [2, 2] => self.mean(simd, mapping, [x, y], [2, 2]),
            [3, 3] => self.mean(simd, mapping, [x, y], [3, 3]),
            reach => self.mean(simd, mapping, [x, y], reach),
        }
    }

    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, mapping: &TextureMapping<'_>, x: u32, y: u32) -> Pixels<S> {
        let (columns, rows) = (mapping.taps(simd, 0, x, y).0, mapping.taps(simd, 1, x, y).0 - self.first_row);
        let mut texels = [0; LANES];
        for lane in 0..LANES {
            let texel = self.row(rows[lane] as usize).get(columns[lane] as usize);
            texels[lane] = texel.map_or(0, |texel| u32::from_ne_bytes(*texel));
        }
        u32x8::load_array(simd, texels)
    }

    #[inline(always)]
    fn mean<S: Simd>(&self, simd: S, mapping: &TextureMapping<'_>, [x, y]: [u32; 2], reach: [usize; 2]) -> Pixels<S> {
        let (across, mut down) = (mapping.taps_over(simd, 0, x, y), mapping.taps_over(simd, 1, x, y));
        let (columns, rows) = (across.first().to_array(), (down.first() - self.first_row).to_array());
        let mut sum = WeightedSum::new(simd);
        for below in 0..reach[1] {
            let mut row_sum = WeightedSum::new(simd);
            let mut across = across;
            for along in (0..reach[0]).step_by(RUN) {
                let mut runs = [[[0; 4]; RUN]; LANES];
                for lane in 0..LANES {
                    runs[lane] = run_at(self.row(rows[lane] as usize + below), columns[lane] as usize + along);
                }
                for texels in transposed(simd, &runs).into_iter().take(reach[0] - along) {
                    row_sum.add(texels, across.next_weights());
                }
            }
            sum.add(row_sum.total(), down.next_weights());
        }
        sum.total()
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[Pixel] {
        self.rows.get(index).copied().unwrap_or_default()
    }
}

/// Loads `RUN` neighbouring texels from a row. Texels past the row's end are transparent.
#[inline(always)]
fn run_at(row: &[Pixel], column: usize) -> [Pixel; RUN] {
    #[cold]
    fn padded(row: &[Pixel], column: usize) -> [Pixel; RUN] {
        std::array::from_fn(|along| row.get(column + along).copied().unwrap_or_default())
    }
    row.get(column..column + RUN).and_then(<[_]>::first_chunk).copied().unwrap_or_else(|| padded(row, column))
}

/// Transposes the runs of texels: the first vector holds the first texel of every run, the second vector the second
/// texel, and so on.
#[inline(always)]
fn transposed<S: Simd>(simd: S, runs: &[[Pixel; RUN]; LANES]) -> [Pixels<S>; RUN] {
    let texels = runs.as_flattened();
    let (early_even, early_odd) = load(simd, texels).deinterleave(load(simd, &texels[LANES..]));
    let (late_even, late_odd) = load(simd, &texels[2 * LANES..]).deinterleave(load(simd, &texels[3 * LANES..]));
    let (first, third) = early_even.deinterleave(late_even);
    let (second, fourth) = early_odd.deinterleave(late_odd);
    [first, second, third, fourth]
}
