//! Computes a pixel's footprint: the box of texels that the pixel averages, and the mipmap level to read. `quad.wgsl`
//! makes the same choice.

use multiplane_core::Filter;

/// A footprint that covers more texels than this is read from the next smaller mipmap. An image that is shrunk evenly
/// then takes up to two by two samples, and an image that is squashed along one axis stays sharp along the other.
const MOST_TAPS: f32 = 8.0;
/// A footprint may exceed a whole number of texels by this much without needing another sample, because scales are
/// seldom exact.
const SLACK: f32 = 1.0 / 64.0;
/// The linear filter moves to the next mipmap when a pixel is this many texels wide and high. One bilinear sample would
/// shimmer nearer to 2, and an earlier move would blur 1080p art on a 720p screen. The value is no round number, so
/// that renderers do not disagree about a common scale by rounding.
const MOST_EVEN_SHRINK: f32 = 1.63;
/// The linear filter also moves to the next mipmap when a pixel is this many texels long on either axis. Up to there, a
/// squashed image stays sharp along its other axis. Glyphs rely on that, since they are stored at twice their width.
const MOST_UNEVEN_SHRINK: f32 = 4.07;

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
        match filter {
            Filter::Sharp => Self::exact(texels_per_pixel, source, mipmaps),
            _ => Self { level: linear_level(texels_per_pixel, source, mipmaps), ..Self::ONE_TEXEL },
        }
    }

    #[inline(always)]
    fn exact(mut size: [f32; 2], source: [u16; 4], mipmaps: u32) -> Self {
        let mut level = 0;
        while taps_for(size[0]) * taps_for(size[1]) > MOST_TAPS {
            if level == mipmaps || !has_whole_texel(source, level + 1) {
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

/// The mipmap level from which [`Filter::Linear`] takes its one bilinear sample.
#[inline(always)]
fn linear_level([across, down]: [f32; 2], source: [u16; 4], mipmaps: u32) -> u32 {
    let shrink = 2.0 * (across.min(down) / MOST_EVEN_SHRINK).max(across.max(down) / MOST_UNEVEN_SHRINK);
    let mut level = (shrink as u32).max(1).ilog2().min(mipmaps);
    while level > 0 && !has_whole_texel(source, level) {
        level -= 1;
    }
    level
}

#[inline(always)]
fn has_whole_texel(source: [u16; 4], level: u32) -> bool {
    let [left, top, right, bottom] = whole_texels(source, level);
    left < right && top < bottom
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
