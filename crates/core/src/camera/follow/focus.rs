use glam::DVec2;

use crate::{
    camera::{Hooks, saved_fields},
    math::{clamp, decay, ease, positive_or},
};

/// Shows more of the side that the target is heading for, and swings over only once the target has really turned back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct ForwardFocus {
    /// How far ahead of the target the camera aims along x, as a fraction of the view's width.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub distance: f64,
    /// How far the target must go back before the focus swings over, as a fraction of the view's width.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub threshold: f64,
    /// The half-life of the swing, in seconds.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub half_life: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(in crate::camera) state: FocusState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FocusState {
    /// Whether the focus faces -x.
    pub is_reversed: bool,
    /// From -1 to 1. The swing eases toward the sign of the direction that the focus faces.
    pub swing: f64,
    /// The farthest x that the target has reached in that direction.
    pub extreme: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FocusSnapshot {
    /// The distance, the threshold and the half-life. A change to any of these prevents a replay.
    pub settings: [f64; 3],
    pub state: FocusState,
}

impl ForwardFocus {
    /// A focus that starts facing +x.
    pub const fn new(distance: f64, threshold: f64) -> Self {
        Self {
            distance,
            threshold,
            half_life: 0.2,
            state: FocusState { is_reversed: false, swing: 1.0, extreme: None },
        }
    }

    builders! {
        with_half_life => half_life: f64,
        with_distance => distance: f64,
        with_threshold => threshold: f64,
    }

    fn direction(&self) -> f64 {
        if self.state.is_reversed { -1.0 } else { 1.0 }
    }

    pub(crate) fn offset(&self, view_width: f64) -> f64 {
        self.state.swing * clamp(self.distance, 0.0, 1.0) * view_width
    }

    pub(crate) fn advance(&mut self, x: f64, dt: f64) {
        let direction = self.direction();
        let swung = ease(self.state.swing, [direction; 2], decay(self.half_life, dt));
        self.state.swing = if self.state.extreme.is_some() { swung } else { direction };
        self.state.extreme = self.state.extreme.filter(|extreme| (extreme - x) * direction > 0.0).or(Some(x));
    }

    /// The x that the target must reach for the focus to swing over.
    pub(crate) fn turning_point(&self, view_width: f64) -> Option<f64> {
        Some(self.state.extreme? - self.direction() * (positive_or(self.threshold, 0.0) + 1e-9) * view_width)
    }

    /// Swings over if the target has passed the turning point.
    pub(crate) fn decide(&mut self, x: f64, view_width: f64) {
        if self.turning_point(view_width).is_some_and(|point| (point - x) * self.direction() > 0.0) {
            self.state = FocusState { is_reversed: !self.state.is_reversed, extreme: Some(x), ..self.state };
        }
    }
}

impl Default for ForwardFocus {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

impl Hooks for ForwardFocus {
    saved_fields!(state: FocusState);
    type Snapshot = FocusSnapshot;

    fn on_cut(&mut self) {
        self.state.extreme = None;
    }

    fn on_warp(&mut self, shift: DVec2) {
        self.state.extreme = self.state.extreme.map(|extreme| extreme + shift.x);
    }

    fn on_lap(&mut self, laps: DVec2) {
        self.on_warp(laps);
    }

    fn on_retarget(&mut self, target: DVec2) {
        self.state.extreme = self.state.extreme.and(Some(target.x));
    }

    fn snapshot(&self) -> Option<FocusSnapshot> {
        Some(FocusSnapshot { settings: [self.distance, self.threshold, self.half_life], state: self.state })
    }

    fn rewind(&mut self, snapshot: Option<FocusSnapshot>) {
        self.state = snapshot.map_or(self.state, |snapshot| snapshot.state);
    }
}
