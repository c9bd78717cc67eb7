//! Records which parts of an image, or of a block of tiles, are clear and which are opaque.

use std::ops::Range;

use glam::DVec2;

use crate::math::Rect;

/// What an area lets through of the picture behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opacity {
    /// The whole area is transparent.
    Clear,
    /// The whole area is opaque.
    Opaque,
    /// The area is neither, or its contents are not known.
    Mixed,
}

/// The bitwise AND and the bitwise OR of some texels, which together give the texels' [`Opacity`].
#[derive(Clone, Copy)]
pub(super) struct TexelBits {
    all: u32,
    any: u32,
}

impl TexelBits {
    pub const EMPTY: Self = Self { all: u32::MAX, any: 0 };

    #[inline]
    pub fn with(self, texels: &[[u8; 4]]) -> Self {
        let bits = texels.iter().map(|texel| u32::from_le_bytes(*texel));
        bits.fold(self, |Self { all, any }, bits| Self { all: all & bits, any: any | bits })
    }

    pub fn opacity(self) -> Opacity {
        match self {
            Self { any: 0, .. } => Opacity::Clear,
            Self { all: 0xff00_0000.., .. } => Opacity::Opaque,
            _ => Opacity::Mixed,
        }
    }
}

/// A grid of equal blocks, which tells the opacity of any rectangle of blocks in constant time.
#[derive(Debug)]
pub(crate) struct OpacityMap {
    /// The area that the map describes. The last column and row of blocks may reach past the area.
    pub area: Rect,
    blocks_per_unit: DVec2,
    /// The number of columns and rows of blocks.
    size: [usize; 2],
    /// A summed-area table, with one more column and row than the grid. The low 16 bits of an entry count the clear
    /// blocks above and left of that corner, and the high 16 bits count the opaque blocks.
    sums: Vec<u32>,
}

impl OpacityMap {
    /// The most columns or rows, which keeps each count within 16 bits.
    pub const SIDE_LIMIT: usize = 255;

    /// Makes a map from the opacity of each block, row by row.
    pub fn new(area: Rect, block_size: DVec2, size: [usize; 2], blocks: &[Opacity]) -> Self {
        let stride = size[0] + 1;
        let mut sums = vec![0; stride * (size[1] + 1)];
        for (y, row) in blocks.chunks(size[0]).enumerate() {
            let mut in_row = 0;
            for (x, block) in row.iter().enumerate() {
                in_row += u32::from(*block == Opacity::Clear) + (u32::from(*block == Opacity::Opaque) << 16);
                sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + in_row;
            }
        }
        Self { area, blocks_per_unit: block_size.recip(), size, sums }
    }

    /// Maps the texels in some columns and rows of a texture. `row` returns a whole row of the texture.
    pub fn of_texels<'a>([columns, rows]: [Range<u32>; 2], row: impl Fn(u32) -> &'a [[u8; 4]]) -> Self {
        /// Smaller blocks would take much memory, and would be smaller than a cell of the screen at any usual scale.
        const MIN_BLOCK_SIDE: usize = 4;
        let sides = [columns.len(), rows.len()];
        let block = sides.map(|side| side.div_ceil(Self::SIDE_LIMIT).next_power_of_two().max(MIN_BLOCK_SIDE));
        let size = [0, 1].map(|axis| sides[axis].div_ceil(block[axis]));
        let mut blocks = Vec::with_capacity(size[0] * size[1]);
        // Each row of blocks is first folded into one row of texels, in a loop that the compiler vectorises.
        let [mut all, mut any] = [(); 2].map(|()| vec![0u32; sides[0]]);
        for top in rows.clone().step_by(block[1]) {
            all.fill(u32::MAX);
            any.fill(0);
            for y in top..rows.end.min(top + block[1] as u32) {
                for ((all, any), texel) in all.iter_mut().zip(&mut any).zip(&row(y)[columns.start as usize..]) {
                    *all &= u32::from_le_bytes(*texel);
                    *any |= u32::from_le_bytes(*texel);
                }
            }
            blocks.extend(all.chunks(block[0]).zip(any.chunks(block[0])).map(|(all, any)| {
                let all = all.iter().fold(u32::MAX, |all, bits| all & bits);
                TexelBits { all, any: any.iter().fold(0, |any, bits| any | bits) }.opacity()
            }));
        }
        let area = Rect::new([columns.start, rows.start].map(f64::from), [columns.end, rows.end].map(f64::from));
        Self::new(area, block.map(|side| side as f64).into(), size, &blocks)
    }

    /// The opacity of all blocks that a rectangle overlaps. Any part of the rectangle outside the map is ignored.
    #[inline]
    pub fn within(&self, min: DVec2, max: DVec2) -> Opacity {
        /// The fraction of a block by which the rectangle's far edges may overshoot without touching the next block.
        const ROUNDING: f64 = 1e-9;
        let [first, last] = [min, max].map(|corner| (corner - DVec2::from(self.area.min)) * self.blocks_per_unit);
        let index = |at: f64, axis: usize| (at as usize).min(self.size[axis] - 1);
        let (left, top) = (index(first.x, 0), index(first.y, 1));
        let right = index(last.x - ROUNDING, 0).max(left) + 1;
        let bottom = index(last.y - ROUNDING, 1).max(top) + 1;
        let sum = |x: usize, y: usize| self.sums[y * (self.size[0] + 1) + x];
        let counts = (sum(right, bottom) - sum(left, bottom)) - (sum(right, top) - sum(left, top));
        match ((right - left) * (bottom - top)) as u32 {
            blocks if counts == blocks => Opacity::Clear,
            blocks if counts == blocks << 16 => Opacity::Opaque,
            _ => Opacity::Mixed,
        }
    }
}
