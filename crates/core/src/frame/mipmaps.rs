//! Smaller copies of a texture, for drawing it shrunk.

use crate::frame::Texture;

/// The mipmaps of one texture. Each level has half the width and height of the one before, rounded down, and each of
/// its texels is the mean of four.
///
/// A renderer keeps one for each texture. The levels have regions and revisions, and are uploaded as any texture is.
#[derive(Clone, Debug, Default)]
pub struct Mipmaps {
    levels: Vec<Texture>,
    /// For each level, the revisions that the regions of the level before had when they were last halved.
    halved: Vec<Vec<u64>>,
}

impl Mipmaps {
    /// Halves again the regions that have changed. Always give it the same texture, which must not be external.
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

    /// From level 1 on. Level 0 is the texture itself.
    pub fn levels(&self) -> &[Texture] {
        &self.levels
    }
}

/// Returns whether any region had changed.
fn halve_changes(source: &Texture, target: &mut Texture, halved: &mut Vec<u64>) -> bool {
    halved.resize(source.regions().len(), 0);
    let mut has_changed = false;
    for (region, seen) in source.regions().zip(halved).filter(|(region, seen)| region.revision != **seen) {
        (*seen, has_changed) = (region.revision, true);
        let pairs_of_rows = region.pixels.chunks_exact(8 * region.size[0] as usize);
        for (rows, y) in pairs_of_rows.zip(region.origin[1] / 2..) {
            let (upper, lower) = rows.split_at(rows.len() / 2);
            let blocks = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            for (texel, (upper, lower)) in target.row_mut(y).iter_mut().zip(blocks) {
                *texel = mean(u64::from_ne_bytes(*upper), u64::from_ne_bytes(*lower));
            }
        }
    }
    has_changed
}

/// Each argument holds two texels. Every other byte is taken at a time, which leaves room for the sums.
#[inline(always)]
fn mean(upper: u64, lower: u64) -> [u8; 4] {
    const EVERY_OTHER: u64 = 0x00ff_00ff_00ff_00ff;
    let mean_of = |upper: u64, lower: u64| {
        let sums = (upper & EVERY_OTHER) + (lower & EVERY_OTHER);
        ((sums + (sums >> 32) + 0x0002_0002) >> 2 & EVERY_OTHER) as u32
    };
    (mean_of(upper, lower) | mean_of(upper >> 8, lower >> 8) << 8).to_ne_bytes()
}
