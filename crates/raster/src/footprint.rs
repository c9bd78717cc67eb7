//! The box of texels whose mean a pixel shows, and the mipmap that it is read from. `quad.wgsl` chooses the same.

use multiplane_core::Filter;

/// A box that covers more texels than this is read from the next mipmap. A picture that is shrunk evenly takes up to
/// two by two, and one that is squashed stays sharp along its length.
const MOST_TAPS: f32 = 8.0;
/// A box may be this much larger than a whole number of texels and count as that, since scales are seldom exact.
const SLACK: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// In texels of its level.
    pub size: [f32; 2],
    pub level: u32,
}

impl Footprint {
    /// Bilinear sampling.
    pub const ONE_TEXEL: Self = Self { size: [1.0; 2], level: 0 };

    #[inline(always)]
    pub fn new(texels_per_pixel: [f32; 2], filter: Filter, source: [u16; 4], mipmaps: u32) -> Self {
        let [across, down] = texels_per_pixel;
        let mut size = match filter {
            Filter::Sharp => texels_per_pixel,
            // Glyphs have two texels to a pixel across, and are filtered for that already. So one texel is taken off
            // the longer side, where only that is shrunk.
            _ => texels_per_pixel.map(|side| (side - 1.0).max(across.min(down)).max(1.0)),
        };
        let mut level = 0;
        while taps_for(size[0]) * taps_for(size[1]) > MOST_TAPS {
            let [left, top, right, bottom] = whole_texels(source, level + 1);
            if level == mipmaps || right <= left || bottom <= top {
                // It can shrink no further, so it reads as much of its box as the taps reach.
                let longest = ((MOST_TAPS + 1.0) / taps_for(size[0].min(size[1])).min(3.0)).floor().min(MOST_TAPS);
                size = size.map(|side| side.min(longest));
                break;
            }
            (size, level) = (size.map(|side| (side * 0.5).max(1.0)), level + 1);
        }
        Self { size: size.map(|side| side.max(SLACK / 4.0).min(taps_for(side))), level }
    }
}

#[inline(always)]
fn taps_for(side: f32) -> f32 {
    (side - SLACK).ceil().max(1.0)
}

/// A mipmap's texel that lies across an edge holds some of the neighbour, so it is never read.
#[inline(always)]
pub(crate) fn whole_texels(source: [u16; 4], level: u32) -> [u32; 4] {
    let [left, top, right, bottom] = source.map(u32::from);
    [left.div_ceil(1 << level), top.div_ceil(1 << level), right >> level, bottom >> level]
}
