//! The size and rotation of the rectangle that a view covers, without its position.

use glam::DVec2;

use crate::{
    camera::Projection,
    math::{QUADRANTS, Rect, turned_half},
};

/// A box is shrunk by this factor before a test, so that touching an edge does not count as crossing the edge.
pub(super) const TOUCHING: f64 = 1.0 - 1e-9;

/// A view's size and rotation. The view's "own axes" are the axes in which the view is upright.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ViewBox {
    /// Half the view's width and height.
    pub half: DVec2,
    pub rotation: f64,
    pub x_axis: DVec2,
}

impl ViewBox {
    pub fn of(view: &Projection) -> Self {
        Self { half: view.size() * 0.5, rotation: view.rotation, x_axis: DVec2::from_angle(view.rotation) }
    }

    pub fn to_own_axes(self, vector: DVec2) -> DVec2 {
        (self.x_axis * DVec2::new(1.0, -1.0)).rotate(vector)
    }

    pub fn to_world_axes(self, vector: DVec2) -> DVec2 {
        self.x_axis.rotate(vector)
    }

    /// Whether the view shows `point` when it is centred on `center`.
    pub fn shows(&self, center: DVec2, point: DVec2) -> bool {
        (self.to_own_axes(point - center).abs() * (1.0 - 1e-6)).cmple(self.half).all()
    }

    /// The centre nearest to `center` from which the view shows `point`.
    pub fn showing(&self, center: DVec2, point: DVec2) -> DVec2 {
        let offset = self.to_own_axes(center - point);
        let allowed = offset.max(-self.half).min(self.half);
        if allowed == offset { center } else { point + self.to_world_axes(allowed) }
    }

    /// As [`showing`](Self::showing), among the centres in `allowed`. If no such centre shows the point, returns a
    /// centre that comes close, or `None` for a turned view and a point outside the bounds.
    pub fn showing_within(&self, center: DVec2, point: DVec2, allowed: &Rect) -> Option<DVec2> {
        let clamped = DVec2::from(allowed.clamp(self.showing(center, point).into()));
        if self.rotation == 0.0 || self.shows(clamped, point) {
            return Some(clamped);
        }
        // The centres that show the point fill a turned box round the point, so the best centre is on a side of that
        // box.
        let corners = QUADRANTS.map(|quadrant| point + self.to_world_axes(quadrant * self.half));
        let nearest_on_side = |side: usize| {
            let from = corners[side];
            let way = corners[(side + 1) % 4] - from;
            let [first, last] = clip_segment(from, way, allowed)?;
            Some(from + way * ((center - from).dot(way) / way.length_squared()).max(first).min(last))
        };
        let nearest_to = |to: DVec2| move |a: &DVec2, b: &DVec2| a.distance(to).total_cmp(&b.distance(to));
        (0..4).filter_map(nearest_on_side).min_by(nearest_to(center)).or_else(|| {
            // A turned view cannot reach into a room's corners. The view waits in the corner for the point to come out.
            let outside = (point - DVec2::from(allowed.clamp(point.into()))).abs();
            let corner =
                |quadrant: DVec2| DVec2::select(quadrant.cmpgt(DVec2::ZERO), allowed.max.into(), allowed.min.into());
            let corner = QUADRANTS.map(corner).into_iter().min_by(nearest_to(point))?;
            (corner.is_finite() && outside.cmple(turned_half(self.half, self.rotation)).all()).then_some(corner)
        })
    }

    /// The fraction of the way from one centre to another at which `point` comes into view.
    pub fn first_shows(&self, [from, to]: [DVec2; 2], point: DVec2) -> Option<f64> {
        let showing = Rect::around(DVec2::ZERO, self.half / TOUCHING);
        clip_segment(self.to_own_axes(from - point), self.to_own_axes(to - from), &showing).map(|[first, _]| first)
    }

    /// About how far the view's corners have moved since the view had the shape `other`.
    pub fn change_from(&self, other: &Self) -> f64 {
        self.half.distance(other.half) + (self.rotation - other.rotation).abs() * self.half.length()
    }

    /// Whether a target that went `distance` in `dt` seconds was teleported. Over ten views a second counts as a
    /// teleport.
    pub fn is_teleport(&self, distance: f64, dt: f64) -> bool {
        distance > self.half.max_element() * (20.0 * dt + 1e-9)
    }
}

/// The fractions of `way` between which a segment is inside `rect`.
fn clip_segment(from: DVec2, way: DVec2, rect: &Rect) -> Option<[f64; 2]> {
    let [mut first, mut last]: [f64; 2] = [0.0, 1.0];
    for axis in 0..2 {
        if way[axis] != 0.0 {
            let [a, b] = [rect.min[axis], rect.max[axis]].map(|edge| (edge - from[axis]) / way[axis]);
            first = first.max(a.min(b));
            last = last.min(a.max(b));
        } else if !(rect.min[axis]..=rect.max[axis]).contains(&from[axis]) {
            return None;
        }
    }
    (first <= last).then_some([first, last])
}
