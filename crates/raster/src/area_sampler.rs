//! The path for art that is shrunk, where a pixel is the mean of several texels each way.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};

use crate::{
    mapping::{Tap, TextureMapping},
    simd::{LANES, Pixel, Pixels, WeightedSum, load, splat, store},
};

#[derive(Debug, Default)]
pub(crate) struct AreaSampler {
    /// For each eight pixels of an upright quad's row, or for just eight of a turned one.
    across: Vec<Tap>,
    down: Vec<Tap>,
    /// How many of `across` each eight pixels have.
    reach: usize,
    /// The texels that a row reads.
    columns: Range<usize>,
    /// Those texels for the current row, each the mean of a column.
    mixed: Vec<Pixel>,
}

impl AreaSampler {
    /// For a quad that is not rotated, whose rows all read the same columns.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, pixels: Range<u32>) {
        self.across.clear();
        for x in pixels.step_by(LANES) {
            mapping.add_wide_taps(simd, 0, x, 0, &mut self.across);
        }
        let ends = || self.across.iter().flat_map(|tap| [tap.texels[0] as usize, tap.texels[LANES - 1] as usize]);
        self.columns = ends().min().unwrap_or(0)..ends().max().unwrap_or(0) + 1;
        self.reach = mapping.reach(0);
        self.mixed.resize(self.mixed.len().max(self.columns.end + LANES), [0; 4]);
    }

    /// Mixes the texels for row `y` of the picture. Returns false if they are all transparent.
    #[inline(always)]
    pub fn load_row<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, y: u32) -> bool {
        /// The most that a footprint covers.
        const MOST_ROWS: usize = 9;
        self.down.clear();
        mapping.add_wide_taps(simd, 1, 0, y, &mut self.down);
        let (mut rows, mut count) = ([(&[][..], 0); MOST_ROWS], 0);
        for (row, tap) in rows.iter_mut().zip(self.down.iter().filter(|tap| tap.weights[0] != 0)) {
            (*row, count) = ((mapping.row(tap.texels[0]), tap.weights[0]), count + 1);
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

    /// The row's pixels from `8 * group` on.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, group: usize) -> Pixels<S> {
        weigh(simd, &self.across[group * self.reach..][..self.reach], |_| &self.mixed)
    }

    /// The eight pixels from (x, y) on, at any angle.
    #[inline(always)]
    pub fn sample_turned<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, x: u32, y: u32) -> Pixels<S> {
        self.across.clear();
        self.down.clear();
        mapping.add_wide_taps(simd, 0, x, y, &mut self.across);
        mapping.add_wide_taps(simd, 1, x, y, &mut self.down);
        let mut sum = WeightedSum::new(simd);
        for Tap { texels, weights } in &self.down {
            let rows = texels.map(|row| mapping.row(row));
            sum.add(weigh(simd, &self.across, |lane| rows[lane]), u32x8::load_array_ref(simd, weights));
        }
        sum.total()
    }
}

/// `row` gives each of the eight pixels its row of texels.
#[inline(always)]
fn weigh<'a, S: Simd>(simd: S, taps: &[Tap], row: impl Fn(usize) -> &'a [Pixel]) -> Pixels<S> {
    let mut sum = WeightedSum::new(simd);
    for Tap { texels, weights } in taps {
        let mut gathered = [0; LANES];
        for lane in 0..LANES {
            gathered[lane] = row(lane).get(texels[lane] as usize).map_or(0, |texel| u32::from_ne_bytes(*texel));
        }
        sum.add(u32x8::load_array(simd, gathered), u32x8::load_array_ref(simd, weights));
    }
    sum.total()
}
