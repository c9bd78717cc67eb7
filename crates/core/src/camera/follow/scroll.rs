use glam::DVec2;

use crate::{
    camera::{Hooks, View, saved_fields},
    math::{Rect, clamp, per_axis, safe_coordinate},
};

/// Stops a camera from scrolling back. Only bounds, a cut, a warp or a resize can take the camera the other way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct OneWay {
    /// On each axis, the sign of the direction in which the camera may go, or 0 for both directions.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub direction: [f64; 2],
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(in crate::camera) state: OneWayState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct OneWayState {
    /// The size of the view at zoom 1 in the last step.
    pub size: Option<DVec2>,
}

impl OneWay {
    /// With `[1.0, 0.0]`, the camera goes only toward +x.
    pub const fn new(direction: [f64; 2]) -> Self {
        Self { direction, state: OneWayState { size: None } }
    }

    /// The factors by which the view has been resized since the last step, on the axes that go one way.
    pub(crate) fn growth(&mut self, view: &View) -> Option<DVec2> {
        let size = Some(view.projection.size() * view.zoom()).filter(|size| size.min_element() > 0.0)?;
        let ratio = size / self.state.size.replace(size)?;
        let growth = DVec2::select(DVec2::from(self.direction).cmpeq(DVec2::ZERO), DVec2::ONE, ratio);
        Some(growth).filter(|growth| growth.is_finite() && !growth.abs_diff_eq(DVec2::ONE, 1e-9))
    }

    /// Adds a wall at the camera's position, on the side that the camera may not go to.
    pub(crate) fn narrow(&self, mut walls: Rect, position: DVec2) -> Rect {
        for axis in 0..2 {
            let here = clamp(position[axis], walls.min[axis], walls.max[axis]);
            if self.direction[axis] > 0.0 {
                walls.min[axis] = here;
            } else if self.direction[axis] < 0.0 {
                walls.max[axis] = here;
            }
        }
        walls
    }
}

impl Hooks for OneWay {
    saved_fields!(state: OneWayState);
    type Snapshot = ();
}

/// Scrolls at a steady speed, whatever the target does. An axis with no speed follows as usual.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ForcedScroll {
    /// The camera's velocity, in world units a second.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub velocity: [f64; 2],
    /// Whether a target that runs ahead can pull the camera faster.
    pub can_hurry: bool,
}

impl ForcedScroll {
    /// Scrolling at exactly this velocity.
    pub const fn new(velocity: [f64; 2]) -> Self {
        Self { velocity, can_hurry: false }
    }

    builders! {
        with_can_hurry => can_hurry: bool,
        with_velocity => velocity: [f64; 2],
    }

    pub(crate) fn apply(&self, before: DVec2, followed: DVec2, dt: f64) -> DVec2 {
        let along = |axis: usize| {
            let velocity = safe_coordinate(self.velocity[axis], 0.0);
            let forced = before[axis] + velocity * dt;
            if velocity == 0.0 || self.can_hurry && (followed[axis] - forced) * velocity > 0.0 {
                followed[axis]
            } else {
                forced
            }
        };
        per_axis(along).into()
    }
}

impl Hooks for ForcedScroll {
    type Saved = ();
    type Snapshot = ();
}
