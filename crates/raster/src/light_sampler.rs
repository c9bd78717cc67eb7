//! Enlarges light maps to the target's pixels.

use fearless_simd::{prelude::*, u16x16, u32x8};
use multiplane_core::frame::{LightAtlas, LightMap};

use crate::simd::{LANES, Light};

/// Reads the light maps for one band. Each row of a map is widened once, and all quads under that map share it.
#[derive(Debug, Default)]
pub(crate) struct LightSampler {
    /// The rows that the band needs, from the top.
    rows: Vec<WideRow>,
    scratch: Vec<u32>,
}

/// A row of a light map, with a value for each column of pixels.
#[derive(Debug, Default)]
struct WideRow {
    /// The position in the atlas of the row's first texel.
    source: Option<[u32; 2]>,
    /// The two vectors of a [`Light`].
    planes: [Vec<u32>; 2],
}

/// The light on one row of pixels.
pub(crate) struct RowLight<'a> {
    above: [&'a [u32]; 2],
    below: [&'a [u32]; 2],
    /// The weights of the two rows, which add up to the map's step.
    weights: [u16; 2],
    shift: u32,
}

impl LightSampler {
    /// The light on row `y` of a target of this width, in the band that starts at row `top`.
    #[inline(always)]
    pub fn row<S: Simd>(
        &mut self,
        simd: S,
        atlas: &LightAtlas,
        map: &LightMap,
        width: usize,
        [top, y]: [u32; 2],
    ) -> RowLight<'_> {
        let shift = map.step.ilog2();
        let [first, down] = [top, y].map(|row| row as i32 - map.origin[1]);
        let slot = ((down >> shift) - (first >> shift)) as usize;
        if self.rows.len() < slot + 2 {
            self.rows.resize_with(slot + 2, WideRow::default);
        }
        let skipped = (-map.origin[0]).rem_euclid(map.step as i32) as usize;
        for (wide, index) in self.rows[slot..slot + 2].iter_mut().zip(down >> shift..) {
            let index = index.clamp(0, map.size[1] as i32 - 1) as u32;
            let source = Some([map.corner[0], map.corner[1] + index]);
            if wide.source != source {
                wide.source = source;
                wide.fill(simd, atlas.row(map, index), map, skipped + width + LANES, &mut self.scratch);
            }
        }
        let [above, below] =
            [slot, slot + 1].map(|slot| self.rows[slot].planes.each_ref().map(|plane| &plane[skipped..]));
        let part = (down & (map.step as i32 - 1)) as u16;
        RowLight { above, below, weights: [map.step as u16 - part, part], shift }
    }
}

impl WideRow {
    /// Widens a row to at least `length` values, from the last texel that is not right of the target's left edge.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, texels: &[u32], map: &LightMap, length: usize, scratch: &mut Vec<u32>) {
        let shift = map.step.ilog2();
        let first = -map.origin[0] >> shift;
        // Each doubling leaves its last values unfinished, so there is a margin.
        let count = ((length >> shift) + 3).next_multiple_of(LANES);
        let inside = [first, first + count as i32].map(|x| x.clamp(0, texels.len() as i32) as usize);
        scratch.clear();
        scratch.resize((-first).clamp(0, count as i32) as usize, texels[0]);
        scratch.extend_from_slice(&texels[inside[0]..inside[1]]);
        scratch.resize(count, texels[texels.len() - 1]);
        let gain = (map.peak << 24) / LightAtlas::FULL;
        let level = |texel: u32, channel: u32| ((texel >> (10 * channel) & LightAtlas::FULL) * gain + (1 << 15)) >> 16;
        let [even, odd] = &mut self.planes;
        for plane in [&mut *even, &mut *odd] {
            plane.resize(plane.len().max((count << shift) + LANES), 0);
        }
        for ((&texel, even), odd) in scratch.iter().zip(even.iter_mut()).zip(odd.iter_mut()) {
            (*even, *odd) = (level(texel, 0) | level(texel, 2) << 16, level(texel, 1) | 256 << 16);
        }
        for plane in &mut self.planes {
            for doubling in 0..shift {
                double(simd, plane, count << doubling);
            }
        }
    }
}

/// Spreads out the first `count` values, and puts the mean of each two neighbours between them.
#[inline(always)]
fn double<S: Simd>(simd: S, values: &mut [u32], count: usize) {
    for start in (0..count).step_by(LANES).rev() {
        let (own, next) = (pairs_at(simd, values, start), pairs_at(simd, values, start + 1));
        let (first, second) = own.bitcast::<u32x8<S>>().interleave(((own + next) >> 1).bitcast::<u32x8<S>>());
        first.store_slice(&mut values[2 * start..][..LANES]);
        second.store_slice(&mut values[2 * start + LANES..][..LANES]);
    }
}

#[inline(always)]
fn pairs_at<S: Simd>(simd: S, values: &[u32], start: usize) -> u16x16<S> {
    u32x8::from_slice(simd, &values[start..][..LANES]).bitcast()
}

impl RowLight<'_> {
    /// The light on the eight pixels that start at column `x`.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, x: u32) -> Light<S> {
        [self.between(simd, 0, x as usize), self.between(simd, 1, x as usize)]
    }

    #[inline(always)]
    fn between<S: Simd>(&self, simd: S, plane: usize, x: usize) -> u16x16<S> {
        let (above, below) = (pairs_at(simd, self.above[plane], x), pairs_at(simd, self.below[plane], x));
        (above * self.weights[0] + below * self.weights[1] + (1 << self.shift >> 1)) >> self.shift
    }
}
