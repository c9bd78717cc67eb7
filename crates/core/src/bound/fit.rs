//! Where in a polygon a view can stand. It is worked out afresh from the edges nearby, so there is nothing to invalidate.
//!
//! The centres at which a view just touches the polygon lie on a few segments: one beside each edge, and up to two round
//! each corner that points inward. The nearest free centre is on one of them, or where two cross.

use glam::DVec2;

use super::polygon::{Polygon, touch};
use crate::view::Projection;

/// A view that only touches an edge is not over it.
const SNUG: f64 = 1.0 - 1e-9;
/// A place farther away than this many half diagonals is not where the camera wants to be.
const REACH: f64 = 3.0;
/// Segments beyond this many are not tried. That can only make the view stand back farther than it has to.
const MOST_SEGMENTS: usize = 256;
const HALVINGS: u32 = 18;
pub(crate) const QUADRANTS: [DVec2; 4] = [DVec2::ONE, DVec2::new(-1.0, 1.0), DVec2::NEG_ONE, DVec2::new(1.0, -1.0)];

/// The part of a polygon near a point, seen from that point with the view upright.
pub(super) struct Surroundings {
    origin: DVec2,
    turn: DVec2,
    bends: [[DVec2; 3]; crate::ShapeError::POINT_LIMIT],
    count: usize,
}

impl Surroundings {
    /// It is built in place, since it is large.
    pub fn with<T>(
        polygon: &Polygon,
        view: &Projection,
        origin: DVec2,
        radius: f64,
        then: impl FnOnce(&Self) -> T,
    ) -> T {
        let mut near = Self { origin, turn: DVec2::from_angle(view.rotation), bends: [[DVec2::ZERO; 3]; _], count: 0 };
        for bend @ [from, to, _] in polygon.bends() {
            if from.min(to).cmplt(origin + radius).all() && from.max(to).cmpgt(origin - radius).all() {
                near.bends[near.count] = bend.map(|corner| near.local(corner));
                near.count += 1;
            }
        }
        then(&near)
    }

    pub fn local(&self, point: DVec2) -> DVec2 {
        (self.turn * DVec2::new(1.0, -1.0)).rotate(point - self.origin)
    }

    pub fn world(&self, point: DVec2) -> DVec2 {
        self.origin + self.turn.rotate(point)
    }

    /// Each corner that points inward, with the ways along its two edges.
    pub fn inward_corners(&self) -> impl Iterator<Item = (DVec2, [DVec2; 2])> {
        let inward = self.bends[..self.count].iter().filter(|[a, b, c]| (*b - *a).perp_dot(*c - *b) < 0.0);
        inward.map(|&[a, b, c]| (b, [a - b, c - b]))
    }

    /// Whether a box can go straight from one centre to another without crossing an edge.
    pub fn is_clear(&self, [start, end]: [DVec2; 2], half: DVec2) -> bool {
        self.bends[..self.count].iter().all(|&[from, to, _]| {
            let separates = |axis: DVec2| {
                let (reach, [a, b, c, d]) =
                    (half.dot(axis.abs()) * SNUG, [from, to, start, end].map(|point| point.dot(axis)));
                reach > 0.0 && (a.min(b) >= c.max(d) + reach || a.max(b) <= c.min(d) - reach)
            };
            [DVec2::X, DVec2::Y, (to - from).perp(), (end - start).perp()].into_iter().any(separates)
        })
    }

    /// The free centre nearest to the origin, if the box there holds the origin or is in plain view of it. The second
    /// case keeps a turned view inside a convex room, whose corners it cannot reach.
    fn nearest_free(&self, half: DVec2, reach: f64) -> Option<DVec2> {
        if self.is_clear([DVec2::ZERO; 2], half) {
            return Some(DVec2::ZERO);
        }
        let (mut segments, mut count) = ([[DVec2::ZERO; 2]; MOST_SEGMENTS], 0);
        let near =
            self.contacts(half).filter(|[a, b]| a.min(*b).max_element() <= reach && a.max(*b).min_element() >= -reach);
        for (slot, segment) in segments.iter_mut().zip(near) {
            (*slot, count) = (segment, count + 1);
        }

        let (mut nearest, mut holding) = (None::<DVec2>, None::<DVec2>);
        let mut consider = |center: DVec2| {
            let beats =
                |best: Option<DVec2>| center.length_squared() < best.map_or(reach * reach, DVec2::length_squared);
            let holds = (center.abs() * SNUG).cmple(half).all() && beats(holding);
            if (holds || beats(nearest)) && self.is_clear([center; 2], half) {
                nearest = if beats(nearest) { Some(center) } else { nearest };
                holding = if holds { Some(center) } else { holding };
            }
        };
        for (index, &[a, b]) in segments[..count].iter().enumerate() {
            consider(a + (b - a) * (-a.dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0));
            for &[c, d] in &segments[..index] {
                let crossing = (b - a).perp_dot(d - c);
                let [along, across] = [d - c, b - a].map(|other| (c - a).perp_dot(other) / crossing);
                if [along, across].iter().all(|part| (-1e-9..=1.0 + 1e-9).contains(part)) {
                    consider(a + (b - a) * along);
                }
            }
        }
        let in_plain_view = |center: &DVec2| {
            let sight_lines = QUADRANTS.map(|quadrant| [DVec2::ZERO, *center + quadrant * half * 0.999]);
            !self.bends[..self.count]
                .iter()
                .any(|&[from, to, _]| sight_lines.iter().any(|&line| touch(line, [from, to])))
        };
        let passes_no_mouth = |center: &DVec2| {
            let span = [center.min(DVec2::ZERO) - half, center.max(DVec2::ZERO) + half];
            !self.inward_corners().any(|(corner, _)| corner.cmpgt(span[0]).all() && corner.cmplt(span[1]).all())
        };
        let usable = if nearest == holding { None } else { nearest.filter(passes_no_mouth).filter(in_plain_view) };
        usable.or(holding).or_else(|| self.straight_out(half))
    }

    /// A free centre straight out from a wall. Near the end of one, a turned view has no other that is close.
    fn straight_out(&self, half: DVec2) -> Option<DVec2> {
        let pushes = self.bends[..self.count].iter().filter_map(|&[from, to, _]| {
            let inward = (to - from).perp().normalize();
            let (gap, needed) = (-from.dot(inward), half.dot(inward.abs()));
            let beside = from.dot(to - from) <= 0.0 && to.dot(to - from) >= 0.0;
            (beside && (0.0..needed).contains(&gap)).then_some(inward * (needed - gap))
        });
        pushes.filter(|&center| self.is_clear([center; 2], half)).min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    fn contacts(&self, half: DVec2) -> impl Iterator<Item = [DVec2; 2]> {
        let beside_edges = self.bends[..self.count].iter().map(move |&[from, to, _]| {
            let offset = (to - from).perp().signum() * half;
            // A side of the view that lies flat against the edge can overhang both of its ends.
            let overhang = if from.x == to.x || from.y == to.y { (to - from).normalize() * half } else { DVec2::ZERO };
            let offset = offset * (1.0 - overhang.normalize_or_zero().abs());
            [from + offset - overhang, to + offset + overhang]
        });
        let round_corners = self.inward_corners().flat_map(move |(corner, ways)| {
            let faces = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
            let open = faces.filter(move |face| ways.iter().all(|way| way.dot(*face) < 0.0));
            open.map(move |face| [corner + (face - face.perp()) * half, corner + (face + face.perp()) * half])
        });
        beside_edges.chain(round_corners)
    }
}

/// The centre for a view that wants to be at `wanted`, and whether all of the view is inside there.
pub(super) fn place(polygon: &Polygon, view: &Projection, wanted: DVec2) -> (DVec2, bool) {
    let half = view.size() * 0.5;
    let (inside, reach) = (polygon.nearest_inside(wanted, half.min_element() * 1e-7), half.length() * REACH);
    Surroundings::with(polygon, view, inside, reach + half.length(), |near| {
        if let Some(center) = near.nearest_free(half, reach) {
            return (near.world(center), true);
        }
        // The largest box that does fit is pinned between the walls that are too close, which centres the view there.
        let (mut fits, mut center) = (DVec2::ZERO, DVec2::ZERO);
        for growing in [DVec2::ONE, DVec2::X, DVec2::Y] {
            let mut step = (half - fits) * growing;
            for halving in 0..HALVINGS {
                if let Some(free) = near.nearest_free(fits + step, reach) {
                    (fits, center) = (fits + step, free);
                    if halving == 0 {
                        break;
                    }
                }
                step *= 0.5;
            }
        }
        (near.world(center), false)
    })
}
