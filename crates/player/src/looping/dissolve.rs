//! The dissolve from a loop's end into its start.

use multiplane_core::Frame;
use multiplane_raster::Rasterizer;

use crate::content::Content;

/// How to mix a second picture into a frame of a loop. See [`Player::fill_dissolve`](crate::Player::fill_dissolve).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dissolve {
    /// The second picture's share, from 0 to 1.
    pub share: f64,
    /// The side of the squares in which to dither, in pixels. Dithering takes each square from one picture or the
    /// other, and so adds no colour to a palette. With `None`, colours are mixed.
    pub dither: Option<u32>,
}

impl Dissolve {
    /// Mixes `other` into `pixels`. Both are premultiplied RGBA pictures of this width.
    pub fn mix(&self, pixels: &mut [u8], other: &[u8], width: u32) {
        let share = (self.share * 256.0).round() as u16;
        let Some(side) = self.dither else {
            for (own, &other) in pixels.iter_mut().zip(other) {
                *own = ((u16::from(*own) * (256 - share) + u16::from(other) * share + 128) >> 8) as u8;
            }
            return;
        };
        let pairs = pixels.as_chunks_mut::<4>().0.iter_mut().zip(other.as_chunks().0);
        for ((own, other), index) in pairs.zip(0..) {
            if bayer_threshold(index % width / side, index / width / side) < share {
                *own = *other;
            }
        }
    }
}

/// The threshold of a cell in a 4 x 4 ordered dither, from 0 to 255.
fn bayer_threshold(x: u32, y: u32) -> u16 {
    let rank_in_square = |bit: u32| (((x ^ y) >> bit & 1) * 2 + (y >> bit & 1)) as u16;
    rank_in_square(0) * 64 + rank_in_square(1) * 16 + 8
}

/// Whether a loop would jump with no dissolve, which is so if the picture one loop ahead differs from the first.
pub(super) fn is_needed(content: &mut Content, ahead: &mut Content) -> bool {
    /// A colour channel that differs by more than this many levels counts as a change.
    const LEVELS: u8 = 2;
    /// Rounding may change one pixel in this many.
    const PIXELS_PER_ERROR: usize = 20_000;
    // The CPU cannot draw a material, which may move with the clock.
    if content.stage.materials.iter().next().is_some() {
        return true;
    }
    let [first, later] = [content, ahead].map(|content| {
        let mut frame = Frame::default();
        let mut pixels = Vec::new();
        content.draw(&mut frame);
        Rasterizer::default().render(&frame, &mut pixels).map_or(Vec::new(), |()| pixels)
    });
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > LEVELS);
    first.chunks(4).zip(later.chunks(4)).filter(differs).count() > first.len() / 4 / PIXELS_PER_ERROR
}
