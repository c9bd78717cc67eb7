use std::sync::Arc;

use glam::DVec2;

use crate::math::{Rect, ShapeError, checked_points};

/// A simple polygon whose inside is on the side of each edge that `perp` points to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon {
    pub corners: Arc<[DVec2]>,
}

impl Polygon {
    pub fn new(corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let mut corners = checked_points(corners, 3)?;
        if corners.first() == corners.last() {
            corners.pop();
        }
        let count = corners.len();
        let edge = |index: usize| [corners[index], corners[(index + 1) % count]];
        for (first, second) in
            (0..count).flat_map(|first| (first + 2..count - usize::from(first == 0)).map(move |second| (first, second)))
        {
            if segments_touch(edge(first), edge(second)) {
                return Err(ShapeError::Crosses([first, second]));
            }
        }
        let area: f64 = (0..count).map(edge).map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum();
        if area < 0.0 {
            corners.reverse();
        }
        if area == 0.0 { Err(ShapeError::TooFewPoints(3)) } else { Ok(Self { corners: corners.into() }) }
    }

    pub fn bounds(&self) -> Rect {
        let dot = |corner: &DVec2| Rect::around(*corner, DVec2::ZERO);
        self.corners.iter().map(dot).fold(dot(&self.corners[0]), |all, corner| all.union(&corner))
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.corner_triples().map(|[from, to, _]| [from, to])
    }

    /// Each edge's ends, and the corner after them.
    pub fn corner_triples(&self) -> impl Iterator<Item = [DVec2; 3]> {
        let (corners, count) = (&*self.corners, self.corners.len());
        let round_the_end = [[count - 2, count - 1, 0], [count - 1, 0, 1]].map(|triple| triple.map(|at| corners[at]));
        corners.array_windows().copied().chain(round_the_end)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let crosses_ray = |[from, to]: &[DVec2; 2]| {
            (from.y > point.y) != (to.y > point.y) && ((*to - *from).perp_dot(point - *from) > 0.0) == (to.y > from.y)
        };
        self.edges().filter(crosses_ray).count() % 2 == 1
    }

    /// How far a point is from the nearest edge. It is negative outside.
    pub fn depth_of(&self, point: DVec2) -> f64 {
        let nearest = self.edges().map(|edge| distance_squared(point, edge)).fold(f64::INFINITY, f64::min).sqrt();
        if self.contains(point) { nearest } else { -nearest }
    }

    /// The point itself if it is well inside, or else the nearest point that is `margin` within an edge.
    pub fn nearest_inside(&self, point: DVec2, margin: f64) -> DVec2 {
        let edges = self.edges().map(|edge| (distance_squared(point, edge), edge));
        let (nearest, [from, to]) = edges.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        if nearest >= margin * margin && self.contains(point) {
            return point;
        }
        let (direction, length) = (to - from).normalize_and_length();
        let ends = (margin * 64.0).min(length / 2.0);
        from + direction * (point - from).dot(direction).max(ends).min(length - ends) + direction.perp() * margin
    }
}

fn distance_squared(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let along = (point - from).dot(to - from) / (to - from).length_squared();
    point.distance_squared(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// Whether two segments have any point in common.
pub(crate) fn segments_touch([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all() && straddles(a, b, c, d) && straddles(c, d, a, b)
}
