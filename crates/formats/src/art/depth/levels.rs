//! Turns a depth map into a few levels with sharp edges.
//!
//! A depth map is usually blurred where a near thing ends. Taken as it is, such an edge would be cut into thin strips
//! at every depth between, and would stretch when the camera moves.

use image::{GrayImage, Luma, RgbaImage};

/// Depth that changes by this many levels of 255 within a small window is an edge, and not a slope.
const EDGE: u8 = 36;
/// The window's radius is the picture's longer side divided by this.
const SIDES_PER_RADIUS: u32 = 160;
/// The rounds of sharpening. An edge that is blurred over this many radii becomes sharp.
const ROUNDS: usize = 3;

/// The level of each pixel, from 0 for the farthest to `count - 1`. Returns `None` if the map is flat.
pub(super) fn of(mut map: GrayImage, picture: &RgbaImage, count: u8) -> Option<GrayImage> {
    let [far, near] = [*map.iter().min()?, *map.iter().max()?];
    let range = u32::from(near - far);
    if range == 0 {
        return None;
    }
    map.iter_mut().for_each(|depth| *depth = (u32::from(*depth - far) * 255 / range) as u8);

    let side = map.width().max(map.height());
    let radius = (side / SIDES_PER_RADIUS).max(2);
    let mut sharp = map.clone();
    for _ in 0..ROUNDS {
        sharp = sharpened(&sharp, radius);
    }
    let aligned = aligned(&map, &sharp, picture, radius);
    // The pixels along an outline mix both colours. They go with the near side, so that no ghost of it stays behind.
    let mut levels = extreme(&aligned, 1 + side / 1000, u8::max);
    levels.iter_mut().for_each(|depth| *depth = (u32::from(*depth) * u32::from(count) / 256) as u8);
    Some(levels)
}

/// Moves each pixel of an edge to the depth of the side that it is closer to.
fn sharpened(map: &GrayImage, radius: u32) -> GrayImage {
    let [farthest, nearest] = [extreme(map, radius, u8::min), extreme(map, radius, u8::max)];
    let mut sharp = map.clone();
    for ((depth, &far), &near) in sharp.iter_mut().zip(&*farthest).zip(&*nearest) {
        if near - far >= EDGE {
            *depth = if near - *depth <= *depth - far { near } else { far };
        }
    }
    sharp
}

/// Moves sharpened edges to where the picture's colours change. Each pixel that the blur left in doubt takes the median
/// depth of the pixels around it that have a similar colour.
fn aligned(blurred: &GrayImage, sharp: &GrayImage, picture: &RgbaImage, radius: u32) -> GrayImage {
    /// The samples to each side of a pixel. They lie half a radius apart.
    const SAMPLES: i32 = 4;
    let spacing = (radius / 2) as i32;
    let [width, height] = [sharp.width(), sharp.height()];
    let mut votes: Vec<(u8, f32)> = Vec::new();
    GrayImage::from_fn(width, height, |x, y| {
        if blurred[(x, y)][0].abs_diff(sharp[(x, y)][0]) < EDGE / 4 {
            return sharp[(x, y)];
        }
        let own = picture[(x, y)];
        let along = |at: u32, side: u32| {
            (-SAMPLES..=SAMPLES).map(move |step| at.saturating_add_signed(step * spacing).min(side - 1))
        };
        votes.clear();
        votes.extend(along(y, height).flat_map(|y| along(x, width).map(move |x| (x, y))).map(|at| {
            let apart: f32 = (0..3).map(|channel| f32::from(own[channel].abs_diff(picture[at][channel]))).sum();
            (sharp[at][0], (24.0 + apart).powi(-3))
        }));
        votes.sort_unstable_by_key(|vote| vote.0);
        let mut left = votes.iter().map(|vote| vote.1).sum::<f32>() / 2.0;
        let median = votes.iter().find(|vote| {
            left -= vote.1;
            left <= 0.0
        });
        median.map_or(sharp[(x, y)], |vote| Luma([vote.0]))
    })
}

/// The least or the greatest value in the square around each pixel.
fn extreme(map: &GrayImage, radius: u32, pick: impl Fn(u8, u8) -> u8) -> GrayImage {
    let spread = |values: &mut [u8], source: &[u8], stride: usize| {
        for shift in (1..=radius as usize).map(|steps| steps * stride).take_while(|&shift| shift < source.len()) {
            values.iter_mut().zip(&source[shift..]).for_each(|(value, &other)| *value = pick(*value, other));
            values[shift..].iter_mut().zip(source).for_each(|(value, &other)| *value = pick(*value, other));
        }
    };
    let width = map.width() as usize;
    let mut across = map.clone();
    across.chunks_mut(width).zip(map.chunks(width)).for_each(|(row, source)| spread(row, source, 1));
    let mut both = across.clone();
    spread(&mut both, &across, width);
    both
}
