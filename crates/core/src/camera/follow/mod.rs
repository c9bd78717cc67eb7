//! Following a target, and the behaviours that change where a camera aims.

mod attractor;
mod focus;
mod group;
mod handover;
mod landing;
mod rail;
mod scroll;
mod spline;

use glam::DVec2;

pub(crate) use self::handover::Handover;
pub use self::{attractor::*, focus::*, group::*, landing::*, rail::*, scroll::*};
use crate::{
    camera::{Hooks, View},
    math::{
        Rect, along_within, clamp, decay, ease, finite_or, per_axis, positive_or, safe_coordinate, spring, turned_half,
    },
};

/// Eases a camera toward a target. The path is the same at any frame rate.
///
/// To keep the path the same, a frame is played in substeps of 1/480 s. So the cost of a camera depends on how much
/// time passes and not on the frame rate, and a camera can take up to one substep to notice a wall or a new room.
///
/// The first step, and the step after [`Camera::cut`](crate::Camera::cut), snap to the target.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default();
/// let mut follow = Follow::eased(0.5);
/// CameraRig::new(&mut camera).with(&mut follow).step(Some([0.0, 0.0]), &stage, 0.0);
/// camera.retarget(0.0);
/// CameraRig::new(&mut camera).with(&mut follow).step(Some([100.0, 0.0]), &stage, 0.5);
/// assert!((camera.position[0] - 50.0).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Follow {
    /// Seconds to close half of the gap, on each axis. At zero or less, the camera sticks to the target.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub half_life: [f64; 2],
    /// Whether the camera moves as a critically damped spring, which starts gently as well as ending gently.
    pub spring: bool,
    /// A vector that is added to the target's position, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub offset: [f64; 2],
    /// Where on screen the target belongs, in fractions of the view from the view's middle, with y down.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub screen_offset: [f64; 2],
    /// The full width and height within which the target moves without pulling the camera, as fractions of the view.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub dead_zone: [f64; 2],
    /// The full width and height, as fractions of the view, that the target never leaves. Only bounds, rails and
    /// scrolling overrule the hard zone. The default is infinite.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub hard_zone: [f64; 2],
    /// The camera aims this many seconds ahead of the target, at the target's smoothed velocity.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub look_ahead: [f64; 2],
    /// The farthest that the camera aims ahead, as fractions of the view.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub look_ahead_limit: [f64; 2],
    /// The half-life, in seconds, of the smoothing of the target's velocity.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub look_ahead_half_life: f64,
}

/// What following carries from one moment to the next. The camera holds this state, because a camera with no `Follow`
/// follows too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct FollowState {
    /// The target's velocity, smoothed for look-ahead.
    pub target_velocity: DVec2,
    /// The camera's own velocity, for the spring.
    pub velocity: DVec2,
    /// The point that the camera eases toward. The edges of the dead zone drag this point.
    pub goal: DVec2,
    /// The vector from the goal to where a polygon lets the view stand, as of the last substep.
    pub into_polygon: DVec2,
    /// False from a change of target until the new target is inside the hard zone.
    pub hard_zone_holds: bool,
    /// False from a teleport or a change of target until the target is in view again.
    pub keeps_in_view: bool,
}

/// The goal's motion along one axis during a step: a straight path, clamped to a range.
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

    /// The vector from the target to the centre of a view that has the target at its offsets.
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

    /// The goal's path during a step. The goal stays put until the edge of the dead zone reaches it, and stops at a
    /// wall.
    pub(crate) fn drag_goal(&self, goal: DVec2, [from, to]: [DVec2; 2], walls: &Rect, view: &View) -> [GoalPath; 2] {
        per_axis(|axis| {
            let [from, to] = [from[axis], to[axis]];
            let [low, high] = [walls.min[axis], walls.max[axis]];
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
    /// In a turned view, the result is an upright box that fits inside the zone. A turned box would slide along upright
    /// walls by an amount that depends on the frame rate.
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

impl Hooks for Follow {
    type Saved = ();
    type Snapshot = ();
}

impl Default for Follow {
    /// The camera sticks to the target.
    fn default() -> Self {
        Self::eased(0.0)
    }
}
