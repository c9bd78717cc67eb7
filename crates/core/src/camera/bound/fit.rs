//! Where in a polygon a view can stand.

use glam::DVec2;

use super::{
    view_box::{TOUCHING, ViewBox},
    walls::Walls,
};
use crate::math::{Polygon, QUADRANTS, Rect, bisect, center_range, per_axis};

/// Places farther away than this many half diagonals of the view are not considered.
const REACH: f64 = 3.0;
/// The number of steps in the binary search for the largest box that fits.
const SEARCH_STEPS: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placement {
    /// All of the view is inside when it has this centre.
    Inside(DVec2),
    /// The view does not fit here.
    Narrow(Gap),
}

/// The free rectangle at a place that is too narrow for the view. The view treats a gap as rectangular bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Gap {
    /// Where the gap was measured.
    pub origin: DVec2,
    /// The view that the gap was measured for.
    pub view: ViewBox,
    /// The free rectangle, measured from the origin in that view's own axes.
    pub free: Rect,
}

impl Gap {
    /// The centre for a view of this size that wants to be at `wanted`.
    pub fn center(&self, wanted: DVec2, half: DVec2) -> DVec2 {
        let [x, y] = per_axis(|axis| center_range(self.free.min[axis], self.free.max[axis], half[axis]));
        let allowed = Rect::new([x[0], y[0]], [x[1], y[1]]);
        self.origin + self.view.to_world_axes(allowed.clamp(self.view.to_own_axes(wanted - self.origin).into()).into())
    }
}

impl Placement {
    pub fn center(&self, wanted: DVec2, half: DVec2) -> DVec2 {
        match self {
            Self::Inside(center) => *center,
            Self::Narrow(gap) => gap.center(wanted, half),
        }
    }
}

/// Places a view as near to `wanted` as the polygon allows. With a `target`, showing the target comes first.
pub(super) fn place(polygon: &Polygon, view: ViewBox, wanted: DVec2, target: Option<DVec2>) -> Placement {
    let half = view.half;
    let reach = half.length() * REACH;
    if let Some(gap) = whole_polygon_as_gap(polygon, view, target.unwrap_or(wanted)) {
        return Placement::Narrow(gap);
    }
    let origin = polygon.nearest_inside(target.unwrap_or(wanted), half.min_element() * 1e-7);
    let walls = &Walls::new(polygon, view, origin, reach + half.length());
    let center = match target {
        Some(_) => fit_showing_origin(walls, half, walls.local(wanted), reach),
        None => fit_near_origin(walls, half, reach),
    };
    match center {
        Some(center) => Placement::Inside(walls.world(center)),
        None => Placement::Narrow(Gap { origin, view, free: measure_gap(walls, half, reach) }),
    }
}

/// Whether all of a view is inside when it has this centre.
pub(super) fn is_inside(polygon: &Polygon, view: ViewBox, center: DVec2) -> bool {
    Walls::new(polygon, view, center, f64::INFINITY).fits(DVec2::ZERO, view.half) && polygon.contains(center)
}

/// A polygon that is narrower or lower than the view is centred as a whole, whatever its shape.
fn whole_polygon_as_gap(polygon: &Polygon, view: ViewBox, origin: DVec2) -> Option<Gap> {
    const SAMPLES: usize = 8;
    let gap_around_every = |stride: usize| {
        let corners = polygon.corners.iter().step_by(stride).map(|corner| view.to_own_axes(*corner - origin));
        let (min, max) = corners
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), corner| (min.min(corner), max.max(corner)));
        let free = Rect::new(min.into(), max.into());
        (max - min).cmplt(view.half * 2.0 * TOUCHING).any().then_some(Gap { origin, view, free })
    };
    // A few corners are usually enough to show that the polygon is larger than the view.
    gap_around_every(polygon.corners.len().div_ceil(SAMPLES)).and_then(|_| gap_around_every(1))
}

fn fit_near_origin(walls: &Walls, half: DVec2, reach: f64) -> Option<DVec2> {
    let nearest = walls.nearest_fit(half, DVec2::ZERO, false, reach)?;
    if belongs_to_origin(walls, nearest, half) {
        Some(nearest)
    } else {
        fit_showing_origin(walls, half, DVec2::ZERO, reach)
    }
}

fn fit_showing_origin(walls: &Walls, half: DVec2, wanted: DVec2, reach: f64) -> Option<DVec2> {
    let best = walls.nearest_fit(half, wanted, true, reach)?;
    if belongs_to_origin(walls, best, half) { Some(best) } else { straight_out_from_wall(walls, half) }
}

/// Whether a box covers the origin, or is at least in the same room: a turned view cannot reach a room's corners.
fn belongs_to_origin(walls: &Walls, center: DVec2, half: DVec2) -> bool {
    if (center.abs() * (1.0 - 1e-6)).cmple(half).all() {
        return true;
    }
    let min = center.min(DVec2::ZERO) - half;
    let max = center.max(DVec2::ZERO) + half;
    let across = center.perp();
    let is_in_the_way = |corner: DVec2| {
        corner.cmpgt(min).all() && corner.cmplt(max).all() && corner.dot(across).abs() < half.dot(across.abs())
    };
    let is_past_a_doorway = walls.inward_corners(Rect::between(min, max)).any(|(corner, _)| is_in_the_way(corner));
    !is_past_a_doorway && QUADRANTS.iter().all(|quadrant| walls.is_in_sight(center + *quadrant * half * 0.999))
}

/// The centre that a view reaches by moving straight out from a wall. Near the end of a wall, this may be the only
/// close place where a turned view fits.
fn straight_out_from_wall(walls: &Walls, half: DVec2) -> Option<DVec2> {
    let pushes = walls.edges_near(Rect::around(DVec2::ZERO, DVec2::splat(half.length()))).filter_map(|[from, to]| {
        let inward = (to - from).perp().normalize();
        let gap = -from.dot(inward);
        let needed = half.dot(inward.abs());
        let is_beside = from.dot(to - from) <= 0.0 && to.dot(to - from) >= 0.0;
        (is_beside && (0.0..needed).contains(&gap)).then_some(inward * (needed - gap))
    });
    pushes.filter(|&center| walls.fits(center, half)).min_by(|a, b| a.length().total_cmp(&b.length()))
}

/// Finds the largest box of the view's shape that fits near the origin, and measures the free space across and along
/// that box.
fn measure_gap(walls: &Walls, half: DVec2, reach: f64) -> Rect {
    let (scale, center) = bisect(SEARCH_STEPS, |scale| fit_near_origin(walls, half * scale, reach)).unwrap_or_default();
    // The beams are thinner than the box, so that the bumps of a rough corridor do not close the corridor off
    // lengthwise.
    let [x, y] = per_axis(|axis| walls.free_span(center, half[1 - axis] * scale * 0.5, axis));
    Rect::new([x[0], y[0]], [x[1], y[1]])
}
