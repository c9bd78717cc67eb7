//! In a concave polygon, the right place for a view can change abruptly. The view then glides there.

use glam::DVec2;

use super::{
    fit::{self, QUADRANTS, Surroundings},
    polygon::Polygon,
};
use crate::view::Projection;

/// A place that moves up to this many times as fast as the camera is kept up with exactly.
const KEEP_UP: f64 = 1.5;
/// The part of the gap that a glide closes in a second, as a rate.
const RATE: f64 = 6.0;
/// Its least speed, in view heights a second, so that it does end.
const CRAWL: f64 = 0.1;
const MOST_WAYPOINTS: usize = 32;
/// How far out of its way it looks for a way round, in half diagonals of the view: first near, then far.
const DETOURS: [f64; 2] = [3.0, 16.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Glide {
    pub shown: DVec2,
    wanted: DVec2,
    goal: (DVec2, bool),
    half: DVec2,
    rotation: f64,
}

impl Glide {
    pub fn step(last: Option<Self>, polygon: &Polygon, view: &Projection, wanted: DVec2, dt: f64) -> Self {
        let (half, rotation) = (view.size() * 0.5, view.rotation);
        let unchanged = last.filter(|last| (last.wanted, last.half, last.rotation) == (wanted, half, rotation));
        let goal @ (place, fits) = unchanged.map_or_else(|| fit::place(polygon, view, wanted), |last| last.goal);
        let mut next = Self { shown: place, wanted, goal, half, rotation };
        let Some(last) = last else { return next };

        let reshaped = 4.0 * (half.distance(last.half) + (rotation - last.rotation).abs() * half.length());
        let mut shown = last.shown;
        let own_pace = (shown.distance(place) * RATE + CRAWL * 2.0 * half.y) * -(-RATE * dt).exp_m1() / RATE;
        let mut stride = own_pace.max(KEEP_UP * wanted.distance(last.wanted));
        if shown.distance(place) <= stride + reshaped || !shown.is_finite() {
            return next;
        }
        if reshaped > 0.0 {
            let (pushed, _) = fit::place(polygon, view, shown);
            shown = if pushed.distance(shown) <= reshaped { pushed } else { shown };
        }
        for _ in 0..4 {
            let waypoint = DETOURS
                .iter()
                .filter(|_| fits)
                .find_map(|&detour| first_waypoint(polygon, view, [shown, place], detour))
                .unwrap_or(place);
            let before = shown;
            shown = shown.move_towards(waypoint, stride);
            stride -= before.distance(shown);
            if shown != waypoint || shown == place {
                break;
            }
        }
        next.shown = shown;
        next
    }
}

/// The first bend of the shortest way that keeps the view inside.
fn first_waypoint(polygon: &Polygon, view: &Projection, [from, to]: [DVec2; 2], detour: f64) -> Option<DVec2> {
    let half = view.size() * 0.5;
    let reach = from.distance(to) + detour * half.length();
    Surroundings::with(polygon, view, from, reach + half.length(), |near| {
        let is_clear = |a: DVec2, b: DVec2| near.is_clear([a, b], half);
        if is_clear(DVec2::ZERO, near.local(to)) || !is_clear(DVec2::ZERO, DVec2::ZERO) {
            return Some(to);
        }
        // Each with the length of the shortest way from it to `to` that is known, and whether that is final.
        let (mut points, mut count) = ([(near.local(to), 0.0, false); MOST_WAYPOINTS], 1);
        let bends = near.inward_corners().flat_map(|(corner, _)| QUADRANTS.map(|quadrant| corner + quadrant * half));
        let usable = |bend: &DVec2| (half.y * 1e-6..reach).contains(&bend.length()) && is_clear(*bend, *bend);
        for (slot, bend) in points[1..].iter_mut().zip(bends.filter(usable)) {
            (*slot, count) = ((bend, f64::INFINITY, false), count + 1);
        }
        let points = &mut points[..count];
        while let Some(nearest) =
            points.iter_mut().filter(|point| !point.2 && point.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
        {
            nearest.2 = true;
            let (through, length, _) = *nearest;
            for point in points
                .iter_mut()
                .filter(|point| length + through.distance(point.0) < point.1 && is_clear(through, point.0))
            {
                point.1 = length + through.distance(point.0);
            }
        }
        let in_sight = points.iter().filter(|point| point.2 && is_clear(DVec2::ZERO, point.0));
        in_sight.min_by(|a, b| (a.1 + a.0.length()).total_cmp(&(b.1 + b.0.length()))).map(|point| near.world(point.0))
    })
}
