//! Collision tests between a box and the nearby edges of a polygon.
//!
//! The centres at which a box just touches the polygon lie on a few "contact" segments: one beside each edge, and up to
//! two round each corner that points inward. If a box does not fit where it wants to be, the best place is on a contact
//! segment.

use std::cell::Cell;

use glam::DVec2;

use super::view_box::{TOUCHING, ViewBox};
use crate::math::{Polygon, Rect, segments_touch};

/// The distances, in half views, within which a search for a place looks first. A near place rules out most contacts.
const FIRST_RADII: [f64; 5] = [0.125, 0.25, 0.5, 1.0, 2.0];
/// A polygon with up to this many corners is quicker to search in one go.
const FEW_CORNERS: usize = 32;

/// The part of a polygon near an origin. Points are measured from that origin, in the view's own axes.
///
/// Each query goes through the polygon's tree, and reads only the edges that can change the answer.
pub(super) struct Walls<'a> {
    polygon: &'a Polygon,
    origin: DVec2,
    view: ViewBox,
    /// Edges outside this box of the world are left out.
    range: Rect,
}

impl<'a> Walls<'a> {
    /// The walls within `radius` of `origin`.
    pub fn new(polygon: &'a Polygon, view: ViewBox, origin: DVec2, radius: f64) -> Self {
        Self { polygon, origin, view, range: Rect::around(origin, DVec2::splat(radius)) }
    }

    pub fn local(&self, point: DVec2) -> DVec2 {
        self.view.to_own_axes(point - self.origin)
    }

    pub fn world(&self, point: DVec2) -> DVec2 {
        self.origin + self.view.to_world_axes(point)
    }

    #[inline]
    fn edge(&self, index: usize) -> [DVec2; 2] {
        let [from, to] = self.polygon.edge(index);
        [self.local(from), self.local(to)]
    }

    /// The box, in the view's own axes, around a box of the world. The result is a little too large, to allow for
    /// rounding.
    #[inline]
    fn local_box(&self, world: &Rect) -> Rect {
        let min = DVec2::from(world.min) - self.origin;
        let max = DVec2::from(world.max) - self.origin;
        let center = (min + max) * 0.5;
        let half = (max - min) * 0.5;
        let turn = self.view.x_axis.abs();
        let rounding = (center.abs() + half).element_sum() * 1e-12;
        Rect::around(
            self.view.to_own_axes(center),
            DVec2::new(half.dot(turn), half.x * turn.y + half.y * turn.x) + rounding,
        )
    }

    /// The indices of the edges whose boxes pass a test.
    fn search(&self, passes: impl Fn(&Rect) -> bool) -> impl Iterator<Item = usize> {
        self.polygon.edge_boxes.search(move |world| world.overlaps(&self.range) && passes(&self.local_box(world)))
    }

    /// The edges that touch a place, and some that come close.
    pub fn edges_near(&self, place: Rect) -> impl Iterator<Item = [DVec2; 2]> {
        self.search(move |around| around.touches(&place)).map(|index| self.edge(index))
    }

    /// Each inward corner in or close to a place, with the vectors from that corner along its two edges.
    pub fn inward_corners(&self, place: Rect) -> impl Iterator<Item = (DVec2, [DVec2; 2])> {
        self.search(move |around| around.touches(&place)).filter_map(|index| self.inward_corner_after(index))
    }

    fn inward_corner_after(&self, edge: usize) -> Option<(DVec2, [DVec2; 2])> {
        let [before, corner] = self.edge(edge);
        let [_, after] = self.edge(self.polygon.index_after(edge));
        ((corner - before).perp_dot(after - corner) < 0.0).then_some((corner, [before - corner, after - corner]))
    }

    /// Whether no edge crosses a box.
    pub fn fits(&self, center: DVec2, half: DVec2) -> bool {
        !self.edges_near(Rect::around(center, half)).any(|edge| crosses_box(edge, center, half))
    }

    /// Whether a box can go straight from one centre to another without crossing an edge.
    pub fn can_travel(&self, [start, end]: [DVec2; 2], half: DVec2) -> bool {
        self.edges_near(Rect::between(start, end).grown(half)).all(|[from, to]| {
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
        !self.edges_near(Rect::between(DVec2::ZERO, point)).any(|edge| segments_touch([DVec2::ZERO, point], edge))
    }

    /// The centre nearest to `wanted` at which a box fits, among the centres that are in sight and within `reach`.
    ///
    /// With `show_origin`, a box that comes closer to covering the origin is always better, so a box that covers the
    /// origin wins.
    pub fn nearest_fit(&self, half: DVec2, wanted: DVec2, show_origin: bool, reach: f64) -> Option<DVec2> {
        let wanted = if show_origin { wanted.max(-half).min(half) } else { wanted };
        if self.fits(wanted, half) {
            return Some(wanted);
        }
        let radii: &[f64] = if self.polygon.corners.len() > FEW_CORNERS { &FIRST_RADII } else { &[] };
        let mut limits = radii.iter().map(|radius| radius * half.min_element()).chain([f64::INFINITY]);
        limits.find_map(|limit| self.best_contact(half, wanted, show_origin, reach, limit))
    }

    /// As [`nearest_fit`](Self::nearest_fit), among the centres that touch the polygon and cost less than `limit`.
    fn best_contact(&self, half: DVec2, wanted: DVec2, show_origin: bool, reach: f64, limit: f64) -> Option<DVec2> {
        let penalty = if show_origin { 1e6 } else { 0.0 };
        let uncovered = |center: DVec2| (center.abs() * TOUCHING - half).max_element().max(0.0);
        let cost = |center: DVec2| center.distance(wanted) + penalty * uncovered(center);

        let least_cost = Cell::new(limit);
        let is_better = |center: DVec2| cost(center) < least_cost.get();
        let may_hold_better = |centers: &Rect| {
            let [to_origin, to_wanted] = [DVec2::ZERO, wanted].map(|point| DVec2::from(centers.clamp(point.into())));
            to_origin.length() < reach && to_wanted.distance(wanted) + penalty * uncovered(to_origin) < least_cost.get()
        };
        let mut best = None;
        let mut last_obstacle = 0;
        for [start, end] in self.contacts(half, &may_hold_better) {
            let way = end - start;
            // The cost is least at the foot of `wanted`, or where the segment meets a side or a diagonal of the box.
            let mut cheapest = ((wanted - start).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            if uncovered(start + way * cheapest) * penalty > 0.0 {
                let [near, far] = [-half, half].map(|side| (side - start) / way);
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
                if is_better(from)
                    && let Some(center) = self.first_fit_along([from, to], half, &mut last_obstacle, is_better)
                    && center.length() < reach
                    && self.is_in_sight(center)
                {
                    best = Some(center);
                    least_cost.set(cost(center));
                }
            }
        }
        best
    }

    /// Slides a box along a segment until the box fits, or until its centre is no longer worth having.
    ///
    /// The edge that was in the way last time is likely to be in the way again, so that edge is tried first.
    fn first_fit_along(
        &self,
        [from, to]: [DVec2; 2],
        half: DVec2,
        last_obstacle: &mut usize,
        is_worthwhile: impl Fn(DVec2) -> bool,
    ) -> Option<DVec2> {
        let way = to - from;
        let center = Cell::new(from);
        let mut part = 0.0;
        let mut cleared = None;
        loop {
            let part_before = part;
            let near = self.search(|around| around.touches(&Rect::around(center.get(), half)));
            for index in std::iter::once(*last_obstacle).chain(near) {
                let [a, b] = self.edge(index);
                if cleared == Some(index) || !crosses_box([a, b], center.get(), half) {
                    continue;
                }
                *last_obstacle = index;
                let clears_at = |axis: DVec2| {
                    let axis = axis * way.dot(axis).signum();
                    (a.dot(axis).max(b.dot(axis)) + half.dot(axis.abs()) - from.dot(axis)) / way.dot(axis).abs()
                };
                let clear = clears_at(DVec2::X).min(clears_at(DVec2::Y)).min(clears_at((b - a).perp()));
                // Rounding could otherwise leave the box stuck on one edge for ever.
                if !(clear > part && clear <= 1.0 / TOUCHING && is_worthwhile(from + way * clear)) {
                    return None;
                }
                part = clear;
                cleared = Some(index);
                center.set(from + way * part);
            }
            if part == part_before {
                return Some(center.get());
            }
        }
    }

    /// Where a beam of this half width, from `center` along `axis`, first meets an edge: backward, then forward.
    pub fn free_span(&self, center: DVec2, half_width: f64, axis: usize) -> [f64; 2] {
        let mut span = [f64::NEG_INFINITY, f64::INFINITY];
        let mut beam = Rect::EVERYTHING;
        beam.min[1 - axis] = center[1 - axis] - half_width;
        beam.max[1 - axis] = center[1 - axis] + half_width;
        for [from, to] in self.edges_near(beam) {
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

    /// The contact segments whose boxes pass a test.
    fn contacts(&self, half: DVec2, passes: &impl Fn(&Rect) -> bool) -> impl Iterator<Item = [DVec2; 2]> {
        let edges = move || self.search(move |around| passes(&around.grown(half)));
        let beside_edges = edges().map(move |index| {
            let [from, to] = self.edge(index);
            let offset = (to - from).perp().signum() * half;
            // A side of the view that lies flat against the edge can overhang both of its ends.
            let along = if from.x == to.x || from.y == to.y { (to - from).normalize() } else { DVec2::ZERO };
            let offset = offset * (1.0 - along.abs());
            [from + offset - along * half, to + offset + along * half]
        });
        let round_corners =
            edges().filter_map(|index| self.inward_corner_after(index)).flat_map(move |(corner, ways)| {
                let faces = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
                let open = faces.filter(move |face| ways.iter().all(|way| way.dot(*face) < 0.0));
                open.map(move |face| [corner + (face - face.perp()) * half, corner + (face + face.perp()) * half])
            });
        beside_edges.chain(round_corners).filter(|[start, end]| passes(&Rect::between(*start, *end)))
    }
}

#[inline]
fn crosses_box([from, to]: [DVec2; 2], center: DVec2, half: DVec2) -> bool {
    let [from, to] = [from - center, to - center];
    let half = half * TOUCHING;
    let normal = (to - from).perp();
    from.min(to).cmplt(half).all() && from.max(to).cmpgt(-half).all() && from.dot(normal).abs() < half.dot(normal.abs())
}
