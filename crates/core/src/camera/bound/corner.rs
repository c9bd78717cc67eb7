//! Gets a view ready for the corners that its target could turn.
//!
//! To show a target that has gone round an inward corner, the view must be wholly past that corner. A view that waited
//! for the target to turn would have to jump there. So the view heads for that place as the target nears the corner.

use glam::DVec2;

use super::{view_box::ViewBox, walls::Walls};
use crate::math::{Polygon, QUADRANTS, Rect};

/// The view plans to get past a corner at this many times the target's speed.
const SPEED_RATIO: f64 = 4.0;
/// The depths, in half views, at which to test whether a view can go round a corner.
const DEPTHS: [f64; 4] = [1.0, 1.0 / 4.0, 1.0 / 16.0, 1.0 / 64.0];

/// A limit on the view's centre along one axis, measured from the target.
#[derive(Clone, Copy)]
struct Limit {
    /// Where the centre must be at the moment that the target turns the corner.
    needed: f64,
    /// How far the target has to go to turn the corner.
    distance: f64,
}

impl Limit {
    const NONE: Self = Self { needed: f64::NEG_INFINITY, distance: 0.0 };

    fn at(self, speed_ratio: f64) -> f64 {
        self.needed - speed_ratio * self.distance
    }
}

/// Moves `wanted` as far as the corners near `target` require. Also returns how many times as fast as the target the
/// moved point may travel.
pub(super) fn anticipate(polygon: &Polygon, view: ViewBox, wanted: DVec2, target: DVec2) -> (DVec2, f64) {
    let walls = &Walls::new(polygon, view, target, view.half.length() * 5.0);
    let mut center = walls.local(wanted);
    let mut fastest = 0.0;
    for axis in 0..2 {
        let [low, high] = [1.0, -1.0].map(|sign| strictest_limit(walls, view.half, axis, sign));
        // At the end of a thin wall, two corners pull opposite ways. Going faster satisfies both.
        let ratio = SPEED_RATIO.max((low.needed + high.needed) / (low.distance + high.distance).max(1e-9));
        let allowed = center[axis].max(low.at(ratio)).min(-high.at(ratio));
        if allowed != center[axis] {
            center[axis] = allowed;
            fastest = ratio.max(fastest);
        }
    }
    (if fastest > 0.0 { walls.world(center) } else { wanted }, fastest)
}

/// The lower limit on the centre's coordinate along `axis`, times `sign`.
fn strictest_limit(walls: &Walls, half: DVec2, axis: usize, sign: f64) -> Limit {
    let across = 1 - axis;
    let mut strictest = Limit::NONE;
    // A corner outside this box asks for no more than showing the target does.
    let mut near = DVec2::splat(2.0 * half[axis] / (SPEED_RATIO - 1.0));
    near[axis] = 2.0 * half[axis];
    for (corner, ways) in walls.inward_corners(Rect::around(DVec2::ZERO, near)) {
        // The target turns the corner when the target is past the corner along `axis`, and level with it on the other
        // axis.
        let ahead = corner[axis] * sign;
        let limit = Limit { needed: ahead + half[axis], distance: DVec2::new(ahead.max(0.0), corner[across]).length() };
        let to_beat = strictest.at(SPEED_RATIO).max(-half[axis]);
        if limit.at(SPEED_RATIO) <= to_beat {
            continue;
        }
        for quadrant in QUADRANTS.into_iter().filter(|quadrant| quadrant[axis] == sign) {
            let Some(depth) = depth_round_corner(walls, half, (corner, ways), quadrant, axis) else { continue };
            // A shallow step in the wall matters only to a target that is about as close to the wall as the step is
            // deep.
            let limit = Limit { distance: limit.distance * (limit.distance / depth).max(1.0), ..limit };
            if limit.at(SPEED_RATIO) > to_beat && walls.is_in_sight(corner * (1.0 - 1e-6)) {
                strictest = limit;
            }
        }
    }
    strictest
}

/// How far a view that touches `corner` from `quadrant` can go round the corner, at right angles to `axis`.
fn depth_round_corner(
    walls: &Walls,
    half: DVec2,
    (corner, ways): (DVec2, [DVec2; 2]),
    quadrant: DVec2,
    axis: usize,
) -> Option<f64> {
    let across = 1 - axis;
    let start = corner + quadrant * half;
    // Of the edges that lead away round the corner, the view slides along the edge that is most in the way.
    let slope = |way: DVec2| way[axis] * quadrant[axis] / way[across].abs();
    let leading_away = ways.into_iter().filter(|way| way[across] * quadrant[across] < 0.0);
    let slope = leading_away.map(slope).reduce(f64::max)?.max(0.0);
    if !walls.fits(start, half) {
        return None;
    }
    DEPTHS.into_iter().map(|depth| depth * half[across]).find(|&depth| {
        let mut way = DVec2::ZERO;
        way[axis] = slope * depth;
        way[across] = -depth;
        way[axis] <= 2.0 * half[axis] && walls.can_travel([start, start + way * quadrant], half)
    })
}
