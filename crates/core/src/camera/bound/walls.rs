//! Collision tests between a box and the nearby edges of a polygon.
//!
//! The centres at which a box just touches the polygon lie on a few "contact" segments: one beside each edge, and up to
//! two round each corner that points inward. If a box does not fit where it wants to be, the best place is on one of them.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::view_box::{TOUCHING, ViewBox};
use crate::math::{Polygon, Rect, ShapeError, segments_touch};

/// The part of a polygon near an origin. Its points are measured from that origin, in the view's own axes.
pub(super) struct Walls {
    origin: DVec2,
    view: ViewBox,
    /// Each edge's two ends, and the corner after them.
    edges: ArrayVec<[DVec2; 3], { ShapeError::POINT_LIMIT }>,
}

impl Walls {
    /// Lends the walls within `radius` of `origin`. The list is too large to return by value.
    pub fn with<T>(polygon: &Polygon, view: ViewBox, origin: DVec2, radius: f64, then: impl FnOnce(&Self) -> T) -> T {
        let mut walls = Self { origin, view, edges: ArrayVec::new() };
        for corners @ [from, to, _] in polygon.corner_triples() {
            if from.min(to).cmplt(origin + radius).all() && from.max(to).cmpgt(origin - radius).all() {
                walls.edges.push(corners.map(|corner| view.to_own_axes(corner - origin)));
            }
        }
        then(&walls)
    }

    pub fn local(&self, point: DVec2) -> DVec2 {
        self.view.to_own_axes(point - self.origin)
    }

    pub fn world(&self, point: DVec2) -> DVec2 {
        self.origin + self.view.to_world_axes(point)
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.edges.iter().map(|&[from, to, _]| [from, to])
    }

    /// Each corner that points inward, with the vectors from it along its two edges.
    pub fn inward_corners(&self) -> impl Iterator<Item = (DVec2, [DVec2; 2])> {
        let inward = self.edges.iter().filter(|[a, b, c]| (*b - *a).perp_dot(*c - *b) < 0.0);
        inward.map(|&[a, b, c]| (b, [a - b, c - b]))
    }

    /// Whether no edge crosses a box.
    pub fn fits(&self, center: DVec2, half: DVec2) -> bool {
        !self.edges().any(|edge| crosses_box(edge, center, half))
    }

    /// Whether a box can go straight from one centre to another without crossing an edge.
    pub fn can_travel(&self, [start, end]: [DVec2; 2], half: DVec2) -> bool {
        self.edges().all(|[from, to]| {
            let separates = |axis: DVec2| {
                let reach = half.dot(axis.abs()) * TOUCHING;
                let [a, b, c, d] = [from, to, start, end].map(|point| point.dot(axis));
                reach > 0.0 && (a.min(b) >= c.max(d) + reach || a.max(b) <= c.min(d) - reach)
            };
            [DVec2::X, DVec2::Y, (to - from).perp(), (end - start).perp()].into_iter().any(separates)
        })
    }

    /// Whether no edge is between the origin and a point.
    pub fn is_in_sight(&self, point: DVec2) -> bool {
        !self.edges().any(|edge| segments_touch([DVec2::ZERO, point], edge))
    }

    /// Of the centres in sight and within `reach` at which a box fits, the one nearest to `wanted`.
    ///
    /// With `show_origin`, a box that comes closer to covering the origin is always better, so one that covers it wins.
    pub fn nearest_fit(&self, half: DVec2, wanted: DVec2, show_origin: bool, reach: f64) -> Option<DVec2> {
        let wanted = if show_origin { wanted.max(-half).min(half) } else { wanted };
        if self.fits(wanted, half) {
            return Some(wanted);
        }
        let penalty = if show_origin { 1e6 } else { 0.0 };
        let uncovered = |center: DVec2| (center.abs() * TOUCHING - half).max_element().max(0.0);
        let cost = |center: DVec2| center.distance(wanted) + penalty * uncovered(center);

        let (mut best, mut least_cost, mut last_obstacle) = (None, f64::INFINITY, 0);
        for [start, end] in self.contacts(half) {
            let (around, way) = (Rect::new(start.min(end).into(), start.max(end).into()), end - start);
            let [to_origin, to_wanted] = [DVec2::ZERO, wanted].map(|point| DVec2::from(around.clamp(point.into())));
            if to_origin.length() >= reach || to_wanted.distance(wanted) + penalty * uncovered(to_origin) >= least_cost
            {
                continue;
            }
            // The cost is least at the foot of `wanted`, or where the segment meets a side or a diagonal of the box.
            let mut cheapest = ((wanted - start).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            if uncovered(start + way * cheapest) * penalty > 0.0 {
                let (near, far) = ((-half - start) / way, (half - start) / way);
                let diagonals = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| {
                    let normal = DVec2::new(x, -y);
                    (half.x - half.y - start.dot(normal)) / way.dot(normal)
                });
                let others = [near.x, near.y, far.x, far.y, 0.0, 1.0].into_iter().chain(diagonals);
                let by_cost = |a: &f64, b: &f64| cost(start + way * *a).total_cmp(&cost(start + way * *b));
                cheapest = others.filter(|part| (0.0..=1.0).contains(part)).chain([cheapest]).min_by(by_cost)?;
            }
            let from = start + way * cheapest;
            for to in [start, end] {
                if cost(from) < least_cost
                    && let Some(center) = self.first_fit_along([from, to], half, &mut last_obstacle)
                    && cost(center) < least_cost
                    && center.length() < reach
                    && self.is_in_sight(center)
                {
                    (best, least_cost) = (Some(center), cost(center));
                }
            }
        }
        best
    }

    /// Slides a box along a segment until it fits. The search starts at edge `next`, since the edge that was in the way
    /// last time is likely to be so again.
    fn first_fit_along(&self, [from, to]: [DVec2; 2], half: DVec2, next: &mut usize) -> Option<DVec2> {
        let (way, mut part, mut cleared) = (to - from, 0.0, 0);
        while cleared < self.edges.len() {
            let [a, b, _] = self.edges[*next];
            if crosses_box([a, b], from + way * part, half) {
                let clears_at = |axis: DVec2| {
                    let axis = axis * way.dot(axis).signum();
                    (a.dot(axis).max(b.dot(axis)) + half.dot(axis.abs()) - from.dot(axis)) / way.dot(axis).abs()
                };
                let clear = clears_at(DVec2::X).min(clears_at(DVec2::Y)).min(clears_at((b - a).perp()));
                // Rounding could otherwise leave it stuck on one edge for ever.
                if !(clear > part && clear <= 1.0 / TOUCHING) {
                    return None;
                }
                (part, cleared) = (clear, 0);
            }
            cleared += 1;
            *next = if *next + 1 == self.edges.len() { 0 } else { *next + 1 };
        }
        Some(from + way * part)
    }

    /// Where a beam of this half width, from `center` along `axis`, first meets an edge: backward, then forward.
    pub fn free_span(&self, center: DVec2, half_width: f64, axis: usize) -> [f64; 2] {
        let mut span = [f64::NEG_INFINITY, f64::INFINITY];
        for [from, to] in self.edges() {
            let [a, b] = [from, to].map(|end| end[1 - axis] - center[1 - axis]);
            if a.min(b) > half_width || a.max(b) < -half_width {
                continue;
            }
            for (end, across) in [(from, a), (to, b)] {
                let beyond = across - across.clamp(-half_width, half_width);
                let at = if beyond == 0.0 { end[axis] } else { end[axis] - beyond * (to - from)[axis] / (b - a) };
                if at < center[axis] { span[0] = span[0].max(at) } else { span[1] = span[1].min(at) }
            }
        }
        span
    }

    fn contacts(&self, half: DVec2) -> impl Iterator<Item = [DVec2; 2]> {
        let beside_edges = self.edges().map(move |[from, to]| {
            let offset = (to - from).perp().signum() * half;
            // A side of the view that lies flat against the edge can overhang both of its ends.
            let along = if from.x == to.x || from.y == to.y { (to - from).normalize() } else { DVec2::ZERO };
            let offset = offset * (1.0 - along.abs());
            [from + offset - along * half, to + offset + along * half]
        });
        let round_corners = self.inward_corners().flat_map(move |(corner, ways)| {
            let faces = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
            let open = faces.filter(move |face| ways.iter().all(|way| way.dot(*face) < 0.0));
            open.map(move |face| [corner + (face - face.perp()) * half, corner + (face + face.perp()) * half])
        });
        beside_edges.chain(round_corners)
    }
}

#[inline]
pub(super) fn crosses_box([from, to]: [DVec2; 2], center: DVec2, half: DVec2) -> bool {
    let (from, to, half) = (from - center, to - center, half * TOUCHING);
    let normal = (to - from).perp();
    from.min(to).cmplt(half).all() && from.max(to).cmpgt(-half).all() && from.dot(normal).abs() < half.dot(normal.abs())
}
