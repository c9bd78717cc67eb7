//! Samples a texture at eight unrelated places.

use fearless_simd::{f32x8, prelude::*, u32x8};

use crate::{
    simd::{LANES, Pixel, Pixels, load, mix, whole},
    texels::Texels,
};

/// The rows of a texture.
#[derive(Default)]
pub(crate) struct Gather<'a> {
    rows: Vec<&'a [Pixel]>,
}

impl<'a> Gather<'a> {
    pub fn new(texture: Texels<'a>) -> Self {
        Self { rows: (0..texture.size()[1]).map(|y| texture.row(y)).collect() }
    }

    #[inline(always)]
    pub fn bilinear<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> Pixels<S> {
        let simd = x.simd;
        let x = whole((x * 256.0 - 127.5).max_precise(0.0));
        let y = whole((y * 256.0 - 127.5).max_precise(0.0));
        let (columns, rows) = ((x >> 8).to_array(), (y >> 8).to_array());
        let mut upper = [[[0; 4]; 2]; LANES];
        let mut lower = upper;
        for lane in 0..LANES {
            upper[lane] = self.pair_at(columns[lane] as usize, rows[lane] as usize);
            lower[lane] = self.pair_at(columns[lane] as usize, rows[lane] as usize + 1);
        }
        mix(mix_pairs(simd, &upper, x & 0xff), mix_pairs(simd, &lower, x & 0xff), y & 0xff)
    }

    /// Two neighbouring texels. A texel past the edge always has a weight of 0.
    #[inline(always)]
    fn pair_at(&self, column: usize, row: usize) -> [Pixel; 2] {
        let row = self.rows.get(row).copied().unwrap_or_default();
        match row.get(column..column + 2) {
            Some(&[left, right]) => [left, right],
            _ => [row.get(column).copied().unwrap_or_default(); 2],
        }
    }
}

#[inline(always)]
fn mix_pairs<S: Simd>(simd: S, pairs: &[[Pixel; 2]; LANES], weights: u32x8<S>) -> Pixels<S> {
    let texels = pairs.as_flattened();
    let (left, right) = load(simd, texels).deinterleave(load(simd, &texels[LANES..]));
    mix(left, right, weights)
}
