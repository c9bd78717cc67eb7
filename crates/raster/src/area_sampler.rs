//! The sampler for axis-aligned art that is drawn smaller than its size, where a pixel is the mean of several texels
//! along each axis.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};

use crate::{
    mapping::TextureMapping,
    simd::{LANES, Pixel, Pixels, WeightedSum, load, splat, store},
};

#[derive(Debug, Default)]
pub(crate) struct AreaSampler {
    /// The horizontal taps: `reach` taps for each group of eight pixels. All rows of the quad read the same columns.
    across: Vec<Tap>,
    reach: usize,
    /// The range of texture columns that a row of the quad reads.
    columns: Range<usize>,
    /// The texels for the current pixel row, already averaged vertically and indexed by texture column.
    mixed: Vec<Pixel>,
}

/// One horizontal sample for eight pixels: the texture column that each pixel reads, and that column's weight.
#[derive(Debug)]
struct Tap {
    columns: [u32; LANES],
    weights: [u32; LANES],
}

impl AreaSampler {
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, pixels: Range<u32>) {
        self.across.clear();
        self.reach = mapping.reach(0);
        for x in pixels.step_by(LANES) {
            let mut taps = mapping.taps_over(simd, 0, x, 0);
            for _ in 0..self.reach {
                self.across.push(Tap { columns: taps.first().to_array(), weights: taps.next_weights().to_array() });
            }
        }
        let ends = || self.across.iter().flat_map(|tap| [tap.columns[0] as usize, tap.columns[LANES - 1] as usize]);
        self.columns = ends().min().unwrap_or(0)..ends().max().unwrap_or(0) + 1;
        self.mixed.resize(self.mixed.len().max(self.columns.end + LANES), [0; 4]);
    }

    /// Averages the texels vertically for row `y` of the picture. Returns false if the results are all transparent.
    #[inline(always)]
    pub fn load_row<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, y: u32) -> bool {
        /// The greatest number of texture rows that a pixel's footprint covers.
        const MAX_ROWS: usize = 9;
        let mut taps = mapping.taps_over(simd, 1, 0, y);
        let mut rows = [(&[][..], 0); MAX_ROWS];
        let mut count = 0;
        for _ in 0..mapping.reach(1).min(MAX_ROWS) {
            let row = taps.first()[0];
            let weight = taps.next_weights()[0];
            if weight != 0 {
                rows[count] = (mapping.row(row), weight);
                count += 1;
            }
        }
        let mut all_bits = splat(simd, [0; 4]);
        for x in self.columns.clone().step_by(LANES) {
            let mut sum = WeightedSum::new(simd);
            for &(row, weight) in &rows[..count] {
                sum.add(load(simd, row.get(x..).unwrap_or_default()), u32x8::splat(simd, weight));
            }
            all_bits |= sum.total();
            store(sum.total(), &mut self.mixed[x..]);
        }
        !all_bits.simd_eq(0).all_true()
    }

    /// Samples the current row for the eight pixels that start `8 * group` pixels from the quad's left edge.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, group: usize) -> Pixels<S> {
        let mut sum = WeightedSum::new(simd);
        for Tap { columns, weights } in &self.across[group * self.reach..][..self.reach] {
            let mut gathered = [0; LANES];
            for lane in 0..LANES {
                gathered[lane] = self.mixed.get(columns[lane] as usize).map_or(0, |texel| u32::from_ne_bytes(*texel));
            }
            sum.add(u32x8::load_array(simd, gathered), u32x8::load_array_ref(simd, weights));
        }
        sum.total()
    }
}
