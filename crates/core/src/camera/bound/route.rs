//! The shortest way through a polygon that keeps a view inside: A* over the places where it touches an inward corner.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::{view_box::ViewBox, walls::Walls};
use crate::math::{Polygon, QUADRANTS, Rect};

/// The most places to try. The places that are farthest out of the way are left out.
const MOST_WAYPOINTS: usize = 128;

struct Waypoint {
    place: DVec2,
    /// The length of the shortest known way from here to the destination.
    remaining: f64,
    /// Whether no shorter way can be found.
    is_final: bool,
}

/// The first bend of the way between two centres at which the view fits, or `None` if there is no way.
pub(super) fn first_waypoint(polygon: &Polygon, view: ViewBox, [from, to]: [DVec2; 2]) -> Option<DVec2> {
    let walls = &Walls::new(polygon, view, from, f64::INFINITY);
    if walls.can_travel([DVec2::ZERO, walls.local(to)], view.half) {
        return Some(to);
    }
    // The search runs back from the destination, so the last waypoint that is found is the first to go to.
    let mut waypoints = waypoints(walls, view.half, walls.local(to));
    loop {
        let estimate = |point: &Waypoint| point.remaining + point.place.length();
        let open = waypoints.iter_mut().filter(|point| !point.is_final && point.remaining.is_finite());
        let best = open.min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
        best.is_final = true;
        let Waypoint { place: through, remaining, .. } = *best;
        if walls.can_travel([DVec2::ZERO, through], view.half) {
            return Some(walls.world(through));
        }
        for point in &mut waypoints {
            let length = remaining + through.distance(point.place);
            if length < point.remaining && walls.can_travel([through, point.place], view.half) {
                point.remaining = length;
            }
        }
    }
}

fn waypoints(walls: &Walls, half: DVec2, destination: DVec2) -> ArrayVec<Waypoint, MOST_WAYPOINTS> {
    let mut waypoints = ArrayVec::new();
    waypoints.push(Waypoint { place: destination, remaining: 0.0, is_final: false });
    let detour = |place: DVec2| place.length() + place.distance(destination);
    let places = walls
        .inward_corners(Rect::EVERYTHING)
        .flat_map(|(corner, _)| QUADRANTS.map(|quadrant| corner + quadrant * half));
    for place in places.filter(|&place| place.length() > half.y * 1e-6 && walls.fits(place, half)) {
        let waypoint = Waypoint { place, remaining: f64::INFINITY, is_final: false };
        if !waypoints.is_full() {
            waypoints.push(waypoint);
        } else if let Some(worst) = waypoints[1..].iter_mut().max_by(|a, b| detour(a.place).total_cmp(&detour(b.place)))
            && detour(place) < detour(worst.place)
        {
            *worst = waypoint;
        }
    }
    waypoints
}
