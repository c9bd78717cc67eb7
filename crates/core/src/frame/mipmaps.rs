//! Mipmaps: smaller copies of a texture, for drawing the texture at a reduced size.

use crate::frame::Texture;

/// The mipmaps of one texture. Each level has half the width and height of the previous level, rounded down, and each
/// texel is the mean of four texels of the previous level.
///
/// A renderer keeps one `Mipmaps` for each texture. The levels have regions and revisions, and are uploaded like any
/// other texture.
#[derive(Clone, Debug, Default)]
pub struct Mipmaps {
    levels: Vec<Texture>,
    /// For each level, the revisions that the regions of the next larger level had when they were last downsampled.
    halved: Vec<Vec<u64>>,
}

impl Mipmaps {
    /// Rebuilds the mipmaps of the regions that have changed. Always pass the same texture, which must not be external.
    pub fn update(&mut self, texture: &Texture) {
        if self.levels.is_empty() {
            let [width, height] = texture.size();
            let blank = |level: u32| Texture::blank([width >> level, height >> level]);
            self.levels = (1..=width.min(height).ilog2()).map(blank).collect();
            self.halved = vec![Vec::new(); self.levels.len()];
        }
        for index in 0..self.levels.len() {
            let (larger, smaller) = self.levels.split_at_mut(index);
            if !halve_changes(larger.last().unwrap_or(texture), &mut smaller[0], &mut self.halved[index]) {
                return;
            }
        }
    }

    /// The mipmap levels, from level 1 to the smallest. Level 0 is the texture itself, and is not included.
    pub fn levels(&self) -> &[Texture] {
        &self.levels
    }
}

/// Downsamples the changed regions of `source` into `target`. Returns whether any region had changed.
fn halve_changes(source: &Texture, target: &mut Texture, halved: &mut Vec<u64>) -> bool {
    halved.resize(source.regions().len(), 0);
    let mut has_changed = false;
    for (region, seen) in source.regions().zip(halved).filter(|(region, seen)| region.revision != **seen) {
        let changed = region.columns_changed_since(std::mem::replace(seen, region.revision));
        let columns = changed.start / 2..changed.end / 2;
        has_changed = true;
        let pairs_of_rows = region.pixels.chunks_exact(8 * region.size[0] as usize);
        for (rows, y) in pairs_of_rows.zip(region.origin[1] / 2..) {
            let (upper, lower) = rows.split_at(rows.len() / 2);
            let [upper, lower] = [upper, lower].map(|row| &row.as_chunks().0[columns.start as usize..]);
            for (texel, (upper, lower)) in target.row_mut(y, columns.clone()).iter_mut().zip(upper.iter().zip(lower)) {
                *texel = mean(u64::from_ne_bytes(*upper), u64::from_ne_bytes(*lower));
            }
        }
    }
    has_changed
}

/// Averages a 2x2 block of texels, where each argument holds one row of two texels. Even and odd bytes are summed
/// separately, so that the sums cannot overflow into the next channel.
#[inline(always)]
fn mean(upper: u64, lower: u64) -> [u8; 4] {
    const EVERY_OTHER: u64 = 0x00ff_00ff_00ff_00ff;
    let mean_of = |upper: u64, lower: u64| {
        let sums = (upper & EVERY_OTHER) + (lower & EVERY_OTHER);
        ((sums + (sums >> 32) + 0x0002_0002) >> 2 & EVERY_OTHER) as u32
    };
    (mean_of(upper, lower) | mean_of(upper >> 8, lower >> 8) << 8).to_ne_bytes()
}
