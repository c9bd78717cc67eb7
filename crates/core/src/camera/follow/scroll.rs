use glam::DVec2;

use crate::{
    camera::View,
    math::{Rect, clamp, per_axis, safe_coordinate},
};

/// Never scrolls back. Only bounds, a cut, a warp or a resize can take the camera the other way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneWay {
    /// On each axis, the sign of the way that it may go, or 0 for both.
    pub direction: [f64; 2],
    /// The size of the view at zoom 1 in the last step.
    pub(super) size: Option<DVec2>,
}

impl OneWay {
    /// `[1.0, 0.0]` goes only toward +x.
    pub const fn new(direction: [f64; 2]) -> Self {
        Self { direction, size: None }
    }

    /// The factors by which the view has been resized since the last step, on the axes that go one way.
    pub(crate) fn growth(&mut self, view: &View) -> Option<DVec2> {
        let size = Some(view.projection.size() * view.zoom()).filter(|size| size.min_element() > 0.0)?;
        let growth =
            DVec2::select(DVec2::from(self.direction).cmpeq(DVec2::ZERO), DVec2::ONE, size / self.size.replace(size)?);
        Some(growth).filter(|growth| growth.is_finite() && !growth.abs_diff_eq(DVec2::ONE, 1e-9))
    }

    /// Makes the camera's position one more wall.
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

/// Scrolls at a steady speed, whatever the target does. An axis with no speed follows as usual.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ForcedScroll {
    /// In world units a second.
    pub velocity: [f64; 2],
    /// Whether a target that runs ahead can pull the camera faster.
    pub can_hurry: bool,
}

impl ForcedScroll {
    /// At exactly this velocity.
    pub const fn new(velocity: [f64; 2]) -> Self {
        Self { velocity, can_hurry: false }
    }

    builders! {
        with_can_hurry => can_hurry: bool,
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
