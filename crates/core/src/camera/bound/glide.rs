//! In a concave polygon, the right place for a view can change abruptly. The view then glides there, round any corner
//! in the way, and hurries if the target would otherwise leave the view.

use glam::DVec2;

use super::{
    corner,
    fit::{self, Gap, Placement},
    route,
    view_box::ViewBox,
};
use crate::math::Polygon;

/// The view keeps up exactly with a place that moves up to this many times as fast as the camera.
const KEEP_UP: f64 = 1.25;
/// The rate, per second, at which a glide closes the distance that is left.
const RATE: f64 = 6.0;
/// A glide's least speed, in view heights a second, which ensures that the glide ends.
const LEAST_SPEED: f64 = 0.1;
/// The most corners that a glide goes round in one step.
const MOST_LEGS: usize = 16;
/// The seconds between measurements of a narrow place, because measuring is slow.
const MEASURE_INTERVAL: f64 = 1.0 / 16.0 - 1e-4;

/// What a camera asks of the polygon at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GlideRequest {
    pub view: ViewBox,
    /// Where the camera would be with no bounds.
    pub wanted: DVec2,
    /// The point to keep in view.
    pub target: Option<DVec2>,
}

/// Where a view is in a polygon, and where the view is heading.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Glide {
    pub shown: DVec2,
    pub request: GlideRequest,
    /// The request's centre, moved toward the corners that the target is about to turn.
    pub aim: DVec2,
    /// Where the view is gliding to.
    pub goal: DVec2,
    pub narrow: Option<NarrowPassage>,
    /// False from when the target is teleported or leaves the polygon until the target is in view again.
    pub is_tracking: bool,
    /// The bend that the view is heading for, and the goal that the route was planned for.
    pub waypoint: Option<[DVec2; 2]>,
}

/// The last two measurements of a part of the polygon that is too narrow for the view. Blending between the two hides
/// the jump from one measurement to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NarrowPassage {
    pub gaps: [Gap; 2],
    /// Seconds since the later measurement.
    pub age: f64,
}

impl NarrowPassage {
    fn center(&self, GlideRequest { view, wanted, target }: GlideRequest) -> DVec2 {
        let [earlier, later] = self.gaps.map(|gap| gap.center(wanted, view.half));
        let center = earlier.lerp(later, (self.age / MEASURE_INTERVAL).min(1.0));
        target.map_or(center, |target| view.showing(center, target))
    }

    /// Whether the later measurement was taken at about this place, with about this view.
    fn suits(&self, polygon: &Polygon, request: GlideRequest) -> bool {
        let gap = &self.gaps[1];
        let shortest = request.view.half.min_element();
        let here = request.target.unwrap_or(request.wanted);
        let is_near = |point: DVec2| point.distance(gap.origin) < shortest;
        request.view.change_from(&gap.view) < shortest * 0.25
            && (is_near(here) || is_near(polygon.nearest_inside(here, 0.0)))
    }
}

impl Glide {
    /// The glide `dt` seconds after `last`. With no `last`, the view snaps to its place.
    pub fn step(last: Option<&Self>, polygon: &Polygon, request: GlideRequest, dt: f64) -> Self {
        let mut next = Self {
            shown: request.wanted,
            request,
            aim: request.wanted,
            goal: request.wanted,
            narrow: None,
            is_tracking: last.is_none(),
            waypoint: None,
        };
        let speed_ratio = next.find_goal(last, polygon, dt);
        next.shown = next.goal;
        if let Some(last) = last.filter(|last| last.shown.is_finite()) {
            let moved = request.target.zip(last.request.target).map(|(now, before)| now.distance(before));
            next.is_tracking = last.is_tracking && moved.is_some_and(|moved| !request.view.is_teleport(moved, dt));
            next.travel(last, polygon, speed_ratio * moved.unwrap_or(0.0), dt);
        }
        next.is_tracking = request.target.is_some_and(|target| {
            request.view.shows(next.shown, target) || next.is_tracking && polygon.contains(target)
        });
        next
    }

    /// Where a camera that wants to be at `request.wanted` should ease to.
    pub fn resting_place(last: Option<&Self>, polygon: &Polygon, request: GlideRequest) -> DVec2 {
        match last.and_then(|last| last.narrow).filter(|narrow| narrow.suits(polygon, request)) {
            Some(narrow) => narrow.center(request),
            None => {
                let GlideRequest { view, wanted, target } = request;
                fit::place(polygon, view, wanted, target).center(wanted, view.half)
            }
        }
    }

    /// Sets the aim and the goal. Returns how many times as fast as the target a corner may be moving the aim.
    fn find_goal(&mut self, last: Option<&Self>, polygon: &Polygon, dt: f64) -> f64 {
        let GlideRequest { view, wanted, target } = self.request;
        let narrow = last.and_then(|last| last.narrow).filter(|narrow| narrow.suits(polygon, self.request));
        let narrow = narrow.map(|narrow| NarrowPassage { age: narrow.age + dt, ..narrow });
        if let Some(narrow) = narrow.filter(|narrow| narrow.age < MEASURE_INTERVAL) {
            self.goal = narrow.center(self.request);
            self.narrow = Some(narrow);
            return 0.0;
        }
        if let Some(last) = last.filter(|last| last.request == self.request && last.narrow.is_none()) {
            self.aim = last.aim;
            self.goal = last.goal;
            return 0.0;
        }
        let (aim, speed_ratio) =
            target.map_or((wanted, 0.0), |target| corner::anticipate(polygon, view, wanted, target));
        match fit::place(polygon, view, aim, target) {
            Placement::Inside(center) => {
                self.aim = aim;
                self.goal = center;
            }
            Placement::Narrow(gap) => {
                let narrow = NarrowPassage { gaps: [narrow.map_or(gap, |narrow| narrow.gaps[1]), gap], age: 0.0 };
                self.goal = narrow.center(self.request);
                self.narrow = Some(narrow);
            }
        }
        speed_ratio
    }

    /// Sets `shown` to as far toward the goal as the view gets in `dt` seconds. A corner may have moved the aim by
    /// `pull`.
    fn travel(&mut self, last: &Self, polygon: &Polygon, pull: f64, dt: f64) {
        let GlideRequest { view, wanted, target } = self.request;
        let aim_moved = self.aim.distance(last.aim).min(pull);
        let distance = last.shown.distance(self.goal);
        let own_pace = (distance * RATE + LEAST_SPEED * 2.0 * view.half.y) * -(-RATE * dt).exp_m1() / RATE;
        let mut stride = own_pace.max(KEEP_UP * wanted.distance(last.request.wanted).max(aim_moved));
        let reshaped = 4.0 * view.change_from(&last.request.view);
        if distance <= stride + reshaped {
            return;
        }

        let mut shown = last.shown;
        if reshaped > 0.0
            && self.narrow.is_none()
            && let Placement::Inside(pushed) = fit::place(polygon, view, shown, None)
            && pushed.distance(shown) <= reshaped
        {
            shown = pushed;
        }
        let must_show = target.filter(|&target| self.is_tracking && view.shows(self.goal, target));
        // In a narrow place, and on the way out of one, the view cannot stay inside the polygon, so the view goes
        // straight.
        let keeps_inside = self.narrow.is_none() && fit::is_inside(polygon, view, shown);
        self.waypoint = last.waypoint.filter(|[_, planned_for]| {
            reshaped == 0.0 && planned_for.distance(self.goal) < view.half.min_element() * 0.05
        });

        for _ in 0..MOST_LEGS {
            let planned = self.waypoint.map(|[bend, _]| bend);
            let bend = if keeps_inside {
                // Where no way leads to the goal, a cut is better than a flight over what must not be seen.
                let Some(bend) = planned.or_else(|| route::first_waypoint(polygon, view, [shown, self.goal])) else {
                    return;
                };
                bend
            } else {
                self.goal
            };
            let length = shown.distance(bend);
            let mut reached = shown.move_towards(bend, stride.max(0.0));
            if let Some(target) = must_show.filter(|&target| !view.shows(reached, target)) {
                reached = if keeps_inside {
                    view.first_shows([reached, bend], target).map_or(bend, |part| reached.lerp(bend, part))
                } else {
                    view.showing(reached, target)
                };
            }
            if reached != bend {
                let is_detour = keeps_inside && bend != self.goal;
                self.waypoint = is_detour.then(|| self.waypoint.unwrap_or([bend, self.goal]));
                self.shown = reached;
                return;
            }
            self.waypoint = None;
            if bend == self.goal {
                return;
            }
            shown = bend;
            stride -= length;
        }
    }
}
