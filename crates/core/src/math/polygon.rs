use std::sync::Arc;

use glam::DVec2;

use crate::math::{BoxTree, Rect, ShapeError, checked_points};

/// A simple polygon whose inside is on the side of each edge that `perp` points to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon {
    pub corners: Arc<[DVec2]>,
    /// The box around each edge. An edge has the index of the corner where that edge starts.
    pub edge_boxes: Arc<BoxTree>,
}

impl Polygon {
    pub fn new(corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let mut corners = checked_points(corners, 3)?;
        if corners.first() == corners.last() {
            corners.pop();
        }
        let given = Self::unchecked(corners.as_slice().into());
        if let Some(edges) = given.first_crossing() {
            return Err(ShapeError::Crosses(edges));
        }
        let area: f64 = given.edges().map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum();
        if area < 0.0 {
            return Ok(Self::unchecked(corners.into_iter().rev().collect()));
        }
        if area == 0.0 { Err(ShapeError::TooFewPoints(3)) } else { Ok(given) }
    }

    /// Takes the corners as they are, with no test for crossings or for their direction.
    pub fn unchecked(corners: Arc<[DVec2]>) -> Self {
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let edge_boxes = Arc::new(BoxTree::of_chain(ends.map(|(from, to)| Rect::between(*from, *to))));
        Self { corners, edge_boxes }
    }

    /// The first two edges that meet and are not neighbours.
    fn first_crossing(&self) -> Option<[usize; 2]> {
        let last = self.corners.len() - 1;
        self.edges().enumerate().find_map(|(first, edge)| {
            let around = Rect::between(edge[0], edge[1]);
            let mut later = self.edge_boxes.search_from(first + 2, |other| other.touches(&around));
            let second =
                later.find(|&second| [first, second] != [0, last] && segments_touch(edge, self.edge(second)))?;
            Some([first, second])
        })
    }

    pub fn bounds(&self) -> Rect {
        let dot = |corner: &DVec2| Rect::around(*corner, DVec2::ZERO);
        self.corners.iter().map(dot).fold(dot(&self.corners[0]), |all, corner| all.union(&corner))
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        (0..self.corners.len()).map(|index| self.edge(index))
    }

    #[inline]
    pub fn edge(&self, index: usize) -> [DVec2; 2] {
        #[cfg(test)]
        EDGES_READ.set(EDGES_READ.get() + 1);
        [self.corners[index], self.corners[self.index_after(index)]]
    }

    #[inline]
    pub fn index_after(&self, index: usize) -> usize {
        if index + 1 == self.corners.len() { 0 } else { index + 1 }
    }

    /// The edges whose boxes touch a place.
    pub fn edges_near(&self, place: Rect) -> impl Iterator<Item = [DVec2; 2]> {
        self.edge_boxes.search(move |edge| edge.touches(&place)).map(|index| self.edge(index))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let crosses_ray = |[from, to]: &[DVec2; 2]| {
            (from.y > point.y) != (to.y > point.y) && ((*to - *from).perp_dot(point - *from) > 0.0) == (to.y > from.y)
        };
        self.edges_near(Rect::new(point.into(), [f64::INFINITY, point.y])).filter(crosses_ray).count() % 2 == 1
    }

    /// How far a point is from the nearest edge. The depth is negative outside.
    pub fn depth_of(&self, point: DVec2) -> f64 {
        let nearest = self.edges().map(|edge| distance_squared(point, edge)).fold(f64::INFINITY, f64::min).sqrt();
        if self.contains(point) { nearest } else { -nearest }
    }

    /// The point itself if the point is well inside, or else the nearest point that is `margin` inside an edge.
    pub fn nearest_inside(&self, point: DVec2, margin: f64) -> DVec2 {
        let mut close = self.edges_near(Rect::around(point, DVec2::splat(margin)));
        if close.all(|edge| distance_squared(point, edge) >= margin * margin) && self.contains(point) {
            return point;
        }
        let edges = self.edges().map(|edge| (distance_squared(point, edge), edge));
        let (_, [from, to]) = edges.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let (direction, length) = (to - from).normalize_and_length();
        let ends = (margin * 64.0).min(length / 2.0);
        from + direction * (point - from).dot(direction).max(ends).min(length - ends) + direction.perp() * margin
    }
}

#[cfg(test)]
thread_local! {
    /// How often this thread has read an edge of any polygon. Tests use this count as the measure of work.
    pub(crate) static EDGES_READ: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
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
