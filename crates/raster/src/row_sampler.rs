//! The fast sampler for an axis-aligned quad. All rows of such a quad read the same texture columns, so the columns are
//! computed once.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};

use crate::{
    mapping::TextureMapping,
    simd::{LANES, Pixel, Pixels, load, mix, splat, store},
};

#[derive(Debug, Default)]
pub(crate) struct RowSampler {
    groups: Vec<PixelGroup>,
    /// The range of texture columns that a row of the quad reads.
    columns: Range<usize>,
    /// The texels for the current pixel row, interpolated between the two nearest texture rows and indexed by texture
    /// column.
    mixed: Vec<Pixel>,
}

/// The texture columns that eight neighbouring pixels read.
#[derive(Debug)]
struct PixelGroup {
    columns: [u32; LANES],
    weights: [u32; LANES],
    /// The leftmost of the group's texture columns.
    first: usize,
    spread: Spread,
}

/// How far apart the texture columns of a group of eight pixels are.
#[derive(Debug, PartialEq)]
enum Spread {
    /// The columns are consecutive, so one vector load fetches all the texels.
    Consecutive,
    /// The columns lie within sixteen texels. If those texels all have one colour, which is quick to test, no
    /// interpolation is needed.
    Near,
    Far,
}

impl RowSampler {
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, pixels: Range<u32>) {
        self.groups.clear();
        let (mut least, mut greatest) = (usize::MAX, 0);
        for x in pixels.step_by(LANES) {
            let (columns, weights) = mapping.taps(simd, 0, x, 0);
            let in_order = (columns - u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])).simd_eq(columns[0]).all_true();
            let (first, last) = (columns[0].min(columns[7]) as usize, columns[0].max(columns[7]) as usize);
            let spread = if in_order {
                Spread::Consecutive
            } else if last - first < 15 {
                Spread::Near
            } else {
                Spread::Far
            };
            self.groups.push(PixelGroup { columns: columns.to_array(), weights: weights.to_array(), first, spread });
            least = least.min(first);
            greatest = greatest.max(last);
        }
        self.columns = least..greatest + 2;
        self.mixed.resize(self.mixed.len().max(self.columns.end + 2 * LANES), [0; 4]);
    }

    /// Interpolates the texels vertically for row `y` of the picture. Returns false if the results are all transparent.
    #[inline(always)]
    pub fn load_row<S: Simd>(&mut self, simd: S, mapping: &TextureMapping<'_>, y: u32) -> bool {
        let (rows, weights) = mapping.taps(simd, 1, 0, y);
        let (upper, lower) = (mapping.row(rows[0]), mapping.row(rows[0] + 1));
        mapping.prefetch_after(rows[0], &self.columns);
        let mut all_bits = splat(simd, [0; 4]);
        let Range { start, end } = self.columns;
        let [upper, lower] = [upper, lower].map(|row| row.get(start..).unwrap_or_default());
        let mixed = self.mixed[start..][..(end - start).next_multiple_of(LANES)].as_chunks_mut::<LANES>().0;
        for (group, mixed) in mixed.iter_mut().enumerate() {
            let mut texels = load(simd, upper.get(group * LANES..).unwrap_or_default());
            if weights[0] != 0 {
                texels = mix(texels, load(simd, lower.get(group * LANES..).unwrap_or_default()), weights);
            }
            all_bits |= texels;
            store(texels, mixed);
        }
        !all_bits.simd_eq(0).all_true()
    }

    /// Samples the current row for the eight pixels that start `8 * group` pixels from the quad's left edge.
    /// May return `None` in place of eight transparent pixels.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, group: usize) -> Option<Pixels<S>> {
        let PixelGroup { columns, weights, first, spread } = &self.groups[group];
        let near = &self.mixed[*first..];
        let weights = u32x8::load_array_ref(simd, weights);
        if *spread == Spread::Consecutive {
            return Some(mix(load(simd, near), load(simd, &near[1..]), weights));
        }
        let uniform = splat(simd, near[0]);
        if *spread == Spread::Near
            && ((load(simd, near) ^ uniform) | (load(simd, &near[LANES..]) ^ uniform)).simd_eq(0).all_true()
        {
            return (near[0] != [0; 4]).then_some(uniform);
        }
        let (mut before, mut after) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let pair = &self.mixed[columns[lane] as usize..][..2];
            before[lane] = u32::from_ne_bytes(pair[0]);
            after[lane] = u32::from_ne_bytes(pair[1]);
        }
        Some(mix(u32x8::load_array(simd, before), u32x8::load_array(simd, after), weights))
    }
}
