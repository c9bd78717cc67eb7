//! Finds the convex outline of an image, which casts its sprite's shadow.

use std::f64::consts::TAU;

use glam::DVec2;

/// The outline has a corner in each of this many directions.
const DIRECTIONS: u32 = 24;

/// The corners of the outline around the texels that are at least half opaque, clockwise when y is down. Coordinates go
/// from -1 to 1.
pub(super) fn around(size: [u32; 2], texels: &[[u8; 4]]) -> Vec<DVec2> {
    let is_opaque = |texel: &[u8; 4]| texel[3] >= 128;
    let mut ends = Vec::new();
    for (row, y) in texels.chunks(size[0] as usize).zip(0u32..) {
        let Some((left, right)) = row.iter().position(is_opaque).zip(row.iter().rposition(is_opaque)) else { continue };
        for x in [left, right + 1] {
            ends.extend(
                [y, y + 1].map(|y| DVec2::new(x as f64, y.into()) / DVec2::from(size.map(f64::from)) * 2.0 - 1.0),
            );
        }
    }
    let farthest = |step: u32| {
        let direction = DVec2::from_angle((f64::from(step) + 0.5) / f64::from(DIRECTIONS) * TAU);
        ends.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
    };
    let mut corners: Vec<DVec2> = (0..DIRECTIONS).filter_map(farthest).collect();
    corners.dedup();
    corners
}
