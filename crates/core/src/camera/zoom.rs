use glam::DVec2;

use crate::{
    camera::{Hooks, saved_fields},
    math::{Scalar, decay, ease, positive_or, to_point},
    scene::WorldWrap,
};

/// Eases a camera's zoom. The zoom changes by equal ratios in equal times, so zooming in and zooming out feel alike.
///
/// `Zoom` does nothing beside a [`Group`](crate::Group), which sets the zoom itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Zoom {
    /// Seconds to close half of the gap to the goal.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub half_life: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) state: ZoomState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct ZoomState {
    pub goal: Option<f64>,
    /// The world point that stays where it is on screen.
    pub anchor: Option<[f64; 2]>,
}

impl Zoom {
    /// A zoom that leaves the camera alone until it is given a level.
    pub const fn new(half_life: f64) -> Self {
        Self { half_life, state: ZoomState { goal: None, anchor: None } }
    }

    /// Zooms about the middle of the view.
    pub fn to(&mut self, level: f64) {
        self.state = ZoomState { goal: Some(positive_or(level, 0.0)).filter(|&level| level > 0.0), anchor: None };
    }

    /// Zooms so that a world point, such as the one under the cursor, stays where it is on screen.
    ///
    /// Zooming about a point moves the camera, so a camera that follows a target is then drawn back to the target.
    pub fn about<S: Scalar>(&mut self, level: f64, point: impl Into<[S; 2]>) {
        let point = to_point(point);
        self.to(level);
        self.state.anchor = Some(point).filter(|point| point.iter().all(|side| side.is_finite()));
    }

    /// The level that the zoom is easing toward, or `None` once that level is reached.
    pub fn goal(&self) -> Option<f64> {
        self.state.goal
    }

    pub(crate) fn advance(&mut self, zoom: &mut f64, position: &mut DVec2, wrap: WorldWrap, dt: f64) {
        let Some(goal) = self.state.goal else { return };
        let eased = ease_zoom(*zoom, [goal; 2], self.half_life, dt);
        let eased = self.state.goal.take_if(|goal| (eased / *goal - 1.0).abs() < 1e-7).unwrap_or(eased);
        if let Some(anchor) = self.state.anchor {
            let anchor = DVec2::from(wrap.nearest(anchor, (*position).into()));
            *position = anchor + (*position - anchor) * (*zoom / eased);
        }
        *zoom = eased;
    }

    builders! {
        with_half_life => half_life: f64,
    }
}

impl Hooks for Zoom {
    saved_fields!(state: ZoomState);
    type Snapshot = ();

    fn on_warp(&mut self, shift: DVec2) {
        self.state.anchor = self.state.anchor.map(|anchor| (DVec2::from(anchor) + shift).into());
    }
}

/// Eases a zoom toward a goal that moves from one level to another during the step. Easing the logarithm makes equal
/// ratios take equal times.
pub(crate) fn ease_zoom(zoom: f64, goals: [f64; 2], half_life: f64, dt: f64) -> f64 {
    ease(zoom.ln(), goals.map(f64::ln), decay(half_life, dt)).exp()
}
