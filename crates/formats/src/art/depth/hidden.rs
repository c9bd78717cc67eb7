//! Makes the plane of one level of depth, with the part that nearer things hide.
//!
//! A hidden pixel belongs to the plane whose visible pixels are nearest to it. The pixel takes the colour of its mirror
//! image across that edge, so the texture goes on at its own scale, and nothing is stretched.

use image::{GrayImage, Rgba, RgbaImage};

/// The farthest plane is continued behind the nearest for this fraction of the picture's longer side.
const REACH: f64 = 0.1;

type Point = [i32; 2];
/// Stands for no pixel. This point is far from every picture, and its squared distance cannot overflow.
const NOWHERE: Point = [-1 << 24; 2];

/// The plane of `level`, out of `count` levels. The rearmost plane has no gap at all.
pub(super) fn plane(picture: &RgbaImage, levels: &GrayImage, level: u8, count: u8, is_rearmost: bool) -> RgbaImage {
    let [width, height] = [picture.width(), picture.height()];
    let level_at = |[x, y]: Point| Some(levels.get_pixel_checked(x.try_into().ok()?, y.try_into().ok()?)?[0]);
    let reach_per_level = REACH * f64::from(width.max(height)) / f64::from(count);
    let nearest = nearest_pixels(levels, level);
    RgbaImage::from_fn(width, height, |x, y| {
        let here = [x as i32, y as i32];
        let edge = nearest[(y * width + x) as usize];
        let own = picture[(x, y)];
        let Some(nearer_by) = levels[(x, y)][0].checked_sub(level) else { return Rgba([0; 4]) };
        let reach = reach_per_level * f64::from(nearer_by + 1);
        let is_behind = level_at(edge) == Some(level) && squared_distance(here, edge) as f64 <= reach * reach;
        match nearer_by {
            0 => own,
            // What lies behind a translucent pixel would show at rest.
            _ if own[3] < u8::MAX || !(is_behind || is_rearmost) => Rgba([0; 4]),
            // The next level is the same surface going on, as the ground does.
            1 => own,
            _ => {
                let is_alike = |point: Point| level_at(point).is_some_and(|other| other.abs_diff(level) <= 1);
                let [x, y] = mirror_image(here, edge, is_alike);
                picture[(x as u32, y as u32)]
            }
        }
    })
}

/// The mirror image of a point across an `edge` pixel. If that is not `is_alike`, the surface is too narrow, and an
/// ever narrower strip of it is mirrored back and forth.
fn mirror_image(point: Point, edge: Point, is_alike: impl Fn(Point) -> bool) -> Point {
    const STRIP_WIDTHS: [f64; 4] = [256.0, 48.0, 12.0, 3.0];
    let distance = (squared_distance(point, edge) as f64).sqrt();
    let within = |strip: f64| {
        let folded = strip - (distance % (2.0 * strip) - strip).abs();
        [0, 1].map(|axis| edge[axis] + (f64::from(edge[axis] - point[axis]) * folded / distance) as i32)
    };
    STRIP_WIDTHS.into_iter().map(within).find(|&image| is_alike(image)).unwrap_or(edge)
}

/// For each pixel, the nearest pixel that is at `level` or farther. One sweep down and one sweep up pass each pixel's
/// answer on to its neighbours.
fn nearest_pixels(levels: &GrayImage, level: u8) -> Vec<Point> {
    let [width, height] = [levels.width() as usize, levels.height() as usize];
    let own =
        |(x, y, found): (u32, u32, &image::Luma<u8>)| if found[0] <= level { [x as i32, y as i32] } else { NOWHERE };
    let mut nearest: Vec<Point> = levels.enumerate_pixels().map(own).collect();
    let mut offer = |x: usize, y: usize, neighbour: usize| {
        let here = [x as i32, y as i32];
        let other = nearest[neighbour];
        let best = &mut nearest[y * width + x];
        if squared_distance(here, other) < squared_distance(here, *best) {
            *best = other;
        }
    };
    let downward = (0..height).map(|y| (y, y.saturating_sub(1)));
    for (y, last_row) in downward.chain((1..height).rev().map(|y| (y - 1, y))) {
        (0..width).for_each(|x| offer(x, y, last_row * width + x));
        (1..width).for_each(|x| offer(x, y, y * width + x - 1));
        (1..width).rev().for_each(|x| offer(x - 1, y, y * width + x));
    }
    nearest
}

fn squared_distance(a: Point, b: Point) -> i64 {
    i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2)
}
