//! Computes a pixel's footprint: the box of texels that the pixel averages, and the mipmap level to read. `quad.wgsl`
//! makes the same choice.

use multiplane_core::Filter;

/// A footprint that covers more texels than this is read from the next smaller mipmap. An image that is shrunk evenly
/// then takes up to two by two samples, and an image that is squashed along one axis stays sharp along the other.
const MOST_TAPS: f32 = 8.0;
/// A footprint may exceed a whole number of texels by this much without needing another sample, because scales are
/// seldom exact.
const SLACK: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// The footprint's width and height, in texels of its mipmap level.
    pub size: [f32; 2],
    pub level: u32,
}

impl Footprint {
    /// The footprint that gives plain bilinear sampling.
    pub const ONE_TEXEL: Self = Self { size: [1.0; 2], level: 0 };

    #[inline(always)]
    pub fn new(texels_per_pixel: [f32; 2], filter: Filter, source: [u16; 4], mipmaps: u32) -> Self {
        let [across, down] = texels_per_pixel;
        let mut size = match filter {
            Filter::Sharp => texels_per_pixel,
            // Glyphs are stored at twice the horizontal resolution, and are already filtered for that. So where only
            // one axis is shrunk, the footprint loses one texel along that axis.
            _ => texels_per_pixel.map(|side| (side - 1.0).max(across.min(down)).max(1.0)),
        };
        let mut level = 0;
        while taps_for(size[0]) * taps_for(size[1]) > MOST_TAPS {
            let [left, top, right, bottom] = whole_texels(source, level + 1);
            if level == mipmaps || right <= left || bottom <= top {
                // No smaller mipmap is usable, so the footprint is cut down to what the allowed samples can cover.
                let longest = ((MOST_TAPS + 1.0) / taps_for(size[0].min(size[1])).min(3.0)).floor().min(MOST_TAPS);
                size = size.map(|side| side.min(longest));
                break;
            }
            size = size.map(|side| (side * 0.5).max(1.0));
            level += 1;
        }
        Self { size: size.map(|side| side.max(SLACK / 4.0).min(taps_for(side))), level }
    }
}

#[inline(always)]
fn taps_for(side: f32) -> f32 {
    (side - SLACK).ceil().max(1.0)
}

/// The texels of a mipmap level that lie wholly inside `source`. A texel that straddles the edge includes part of a
/// neighbouring image, so it is never read.
#[inline(always)]
pub(crate) fn whole_texels(source: [u16; 4], level: u32) -> [u32; 4] {
    let [left, top, right, bottom] = source.map(u32::from);
    [left.div_ceil(1 << level), top.div_ceil(1 << level), right >> level, bottom >> level]
}
