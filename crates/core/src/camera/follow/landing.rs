use glam::DVec2;

use crate::camera::{Hooks, saved_fields};

/// Follows a target up only when the target lands, so that jumps do not bob the view. A fall is followed at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Landing {
    /// Whether the target is standing. The `follow` system copies this from a `Grounded` on the target.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub grounded: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) state: LandingState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LandingState {
    pub was_grounded: bool,
    /// The height that the camera holds to.
    pub ground: Option<f64>,
}

impl Landing {
    /// The height to aim at for a target at `y`. `down` is the sign of y that points down.
    pub(crate) fn track(&mut self, y: f64, down: f64) -> f64 {
        let is_airborne = !(self.grounded && self.state.was_grounded);
        let ground = self.state.ground.filter(|&ground| is_airborne && (ground - y) * down > 0.0);
        *self.state.ground.insert(ground.unwrap_or(y))
    }

    /// The host reports `grounded` only once a step, so a landing is assumed to happen at the step's end.
    pub(crate) fn end_step(&mut self, y: f64) {
        self.state.was_grounded = self.grounded;
        if self.grounded || self.state.ground.is_none() {
            self.state.ground = Some(y);
        }
    }
}

impl Default for Landing {
    fn default() -> Self {
        Self { grounded: true, state: LandingState { was_grounded: true, ground: None } }
    }
}

impl Hooks for Landing {
    saved_fields!(grounded: bool, state: LandingState);
    /// The ground's height, and `grounded`. A change to `grounded` prevents a replay.
    type Snapshot = (Option<f64>, bool);

    fn on_cut(&mut self) {
        self.state.ground = None;
    }

    fn on_warp(&mut self, shift: DVec2) {
        self.state.ground = self.state.ground.map(|ground| ground + shift.y);
    }

    fn on_lap(&mut self, laps: DVec2) {
        self.on_warp(laps);
    }

    fn on_retarget(&mut self, _: DVec2) {
        self.state.ground = None;
    }

    fn snapshot(&self) -> Option<Self::Snapshot> {
        Some((self.state.ground, self.grounded))
    }

    fn rewind(&mut self, snapshot: Option<Self::Snapshot>) {
        self.state.ground = snapshot.and_then(|(ground, _)| ground);
    }
}
