//! Following a target, and the behaviours that change where a camera aims.

mod attractor;
mod focus;
mod group;
mod landing;
#[cfg(feature = "serde")]
mod layout;
mod rail;
mod scroll;
mod spline;

pub use attractor::{Attractor, Attractors};
pub use focus::ForwardFocus;
use glam::DVec2;
pub use group::Group;
pub use landing::Landing;
pub use rail::{Rail, RailPoint};
pub use scroll::{ForcedScroll, OneWay};

use crate::{
    camera::View,
    math::{
        Rect, along_within, clamp, decay, ease, finite_or, per_axis, positive_or, safe_coordinate, spring, turned_half,
    },
};

/// Eases a camera toward a target. The path is the same at any frame rate.
///
/// To make it so, a frame is played in substeps of 1/480 s. The cost of a camera therefore depends on how much time
/// passes and not on the frame rate, and it can take up to one substep to notice a wall or a new room.
///
/// The first step, and the one after [`Camera::cut`](crate::Camera::cut), snap to the target.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut camera, mut follow) = (Stage::new([800, 600]), Camera::default(), Follow::eased(0.5));
/// CameraRig::new(&mut camera).with(&mut follow).step(Some([0.0, 0.0]), &stage, 0.0);
/// camera.retarget(0.0);
/// CameraRig::new(&mut camera).with(&mut follow).step(Some([100.0, 0.0]), &stage, 0.5);
/// assert!((camera.position[0] - 50.0).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Follow {
    /// Seconds to close half of the gap, on each axis. Zero or less sticks to the target.
    pub half_life: [f64; 2],
    /// Moves as a critically damped spring, which starts gently as well as ending so.
    pub spring: bool,
    /// Added to the target's position, in world units.
    pub offset: [f64; 2],
    /// Where on screen the target belongs, in fractions of the view from its middle, with y down.
    pub screen_offset: [f64; 2],
    /// The full width and height within which the target moves without pulling the camera, as fractions of the view.
    pub dead_zone: [f64; 2],
    /// The full width and height, as fractions of the view, that the target never leaves. Only bounds, rails and
    /// scrolling overrule it. It is infinite by default.
    pub hard_zone: [f64; 2],
    /// Aims this many seconds ahead of the target's smoothed velocity.
    pub look_ahead: [f64; 2],
    /// The farthest that it aims ahead, as fractions of the view.
    pub look_ahead_limit: [f64; 2],
    /// The half-life, in seconds, of the smoothing of that velocity.
    pub look_ahead_half_life: f64,
}

/// What following carries from one moment to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FollowState {
    /// The target's, smoothed.
    pub target_velocity: DVec2,
    /// The camera's own, for the spring.
    pub velocity: DVec2,
    /// The point that the camera eases toward. The edges of the dead zone drag it.
    pub goal: DVec2,
    /// From the goal to where a polygon lets the view stand, as of the last substep.
    pub into_polygon: DVec2,
    /// False from a change of target until the new one is inside the hard zone.
    pub hard_zone_holds: bool,
    /// False from a teleport or a change of target until the target is in view again.
    pub keeps_in_view: bool,
}

/// The goal's way along one axis during a step: a straight path, held within a range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalPath {
    pub path: [f64; 2],
    pub range: [f64; 2],
}

impl GoalPath {
    pub fn moved(&self, by: f64) -> Self {
        Self { path: self.path.map(|end| end + by), range: self.range.map(|limit| limit + by) }
    }

    pub fn ends(&self) -> [f64; 2] {
        self.path.map(|end| clamp(end, self.range[0], self.range[1]))
    }
}

impl Follow {
    /// Eases with one half-life, in seconds, on both axes.
    pub const fn eased(half_life: f64) -> Self {
        Self {
            half_life: [half_life; 2],
            spring: false,
            offset: [0.0; 2],
            screen_offset: [0.0; 2],
            dead_zone: [0.0; 2],
            hard_zone: [f64::INFINITY; 2],
            look_ahead: [0.0; 2],
            look_ahead_limit: [0.5; 2],
            look_ahead_half_life: 0.25,
        }
    }

    /// A [`spring`](Self::spring) that, from rest, closes half of a gap in this many seconds.
    pub const fn sprung(half_life: f64) -> Self {
        Self { spring: true, ..Self::eased(half_life) }
    }

    builders! {
        with_spring => spring: bool,
        with_offset => offset: [f64; 2],
        with_screen_offset => screen_offset: [f64; 2],
        with_dead_zone => dead_zone: [f64; 2],
        with_hard_zone => hard_zone: [f64; 2],
        with_look_ahead => look_ahead: [f64; 2],
        with_half_life => half_life: [f64; 2],
        with_look_ahead_limit => look_ahead_limit: [f64; 2],
        with_look_ahead_half_life => look_ahead_half_life: f64,
    }

    /// From the target to the centre of a view that frames it just right.
    pub(crate) fn framing(&self, view: &View) -> DVec2 {
        let on_screen = DVec2::from(self.screen_offset.map(|side| clamp(finite_or(side, 0.0), -1.0, 1.0)));
        DVec2::from(self.offset.map(|side| safe_coordinate(side, 0.0)))
            - view.projection.to_world_axes(on_screen * view.projection.size())
    }

    pub(crate) fn lead(&self, velocity: DVec2, view: &View) -> DVec2 {
        let lead = |axis: usize| {
            let limit = positive_or(self.look_ahead_limit[axis], 0.0).min(1e3) * view.size()[axis];
            clamp(positive_or(self.look_ahead[axis], 0.0) * velocity[axis], -limit, limit)
        };
        per_axis(lead).into()
    }

    /// The goal's path during a step. It stays put until the edge of the dead zone reaches it, and stops at a wall.
    pub(crate) fn drag_goal(&self, goal: DVec2, [from, to]: [DVec2; 2], walls: &Rect, view: &View) -> [GoalPath; 2] {
        per_axis(|axis| {
            let (from, to, low, high) = (from[axis], to[axis], walls.min[axis], walls.max[axis]);
            let slack = positive_or(self.dead_zone[axis], 0.0).min(1.0) * view.size()[axis] * 0.5;
            let rest = clamp(clamp(goal[axis], from - slack, from + slack), low, high);
            let (edge, range) = if to >= from { (-slack, [rest, high]) } else { (slack, [low, rest]) };
            GoalPath { path: [from + edge, to + edge], range }
        })
    }

    /// Eases a position and its velocity toward the goal, along one axis.
    pub(crate) fn close_in(&self, axis: usize, now: [f64; 2], goal: GoalPath, dt: f64) -> [f64; 2] {
        let half_life = self.half_life[axis];
        if decay(half_life, dt) == f64::INFINITY {
            return [goal.ends()[1], 0.0];
        }
        along_within(now, goal.path, goal.range, |now, path, part| match self.spring {
            true => spring(now, path, half_life, dt * part),
            false => [ease(now[0], path, decay(half_life, dt * part)), 0.0],
        })
    }

    /// Where the camera may be for the target to be in the hard zone.
    ///
    /// In a turned view it is an upright box that fits inside the zone. A turned box would slide along upright walls by
    /// an amount that depends on the frame rate.
    pub(crate) fn hard_zone_around(&self, target: DVec2, view: &View) -> Rect {
        let half = DVec2::from(self.hard_zone.map(|side| if side.is_nan() { f64::INFINITY } else { side.abs() }))
            * view.projection.size()
            * 0.5;
        if view.projection.rotation == 0.0 || half == DVec2::INFINITY {
            return Rect::around(target + self.framing(view), half);
        }
        let half = half.min(view.projection.size() * 4.0);
        let upright = turned_half(half, view.projection.rotation);
        let fit = (half / turned_half(upright, view.projection.rotation)).min_element();
        Rect::around(target + self.framing(view), upright * finite_or(fit, 0.0))
    }
}

impl Default for Follow {
    /// Sticks to the target.
    fn default() -> Self {
        Self::eased(0.0)
    }
}
