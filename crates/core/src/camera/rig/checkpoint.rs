//! A frame can end part of the way through a substep. The next frame then plays that substep again from its start, so
//! that the result does not depend on where frames happen to fall.

use glam::DVec2;

use super::state::Handover;
use crate::camera::{CameraRig, FollowState, ForwardFocus};

/// All that following changes as it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Snapshot {
    pub following: Option<FollowState>,
    pub handover: Handover,
    pub focus: Option<ForwardFocus>,
    /// Its ground, and whether the target is on it.
    pub landing: Option<(Option<f64>, bool)>,
    pub rail: Option<(usize, f64)>,
}

/// The start of a substep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Checkpoint {
    pub position: DVec2,
    pub target: DVec2,
    /// The seconds of the substep that have been played.
    pub elapsed: f64,
    pub state: Snapshot,
}

/// A substep that a frame ended in, and how things stood then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unfinished {
    pub(super) start: Checkpoint,
    pub(super) position: DVec2,
    pub(super) target: DVec2,
    pub(super) state: Snapshot,
}

impl CameraRig<'_> {
    /// Goes back to the start of the unfinished substep, and returns it. If the target has changed course or the host
    /// has changed anything since, the substep cannot be played again, and starts anew from here.
    pub(super) fn rewind(&mut self, position: DVec2, [from, to]: [DVec2; 2], dt: f64) -> Checkpoint {
        let state = self.snapshot();
        let goes_on = |last: &Unfinished| {
            let expected = (from - last.start.target) * (dt / last.start.elapsed);
            let is_straight = last.start.elapsed == 0.0 || expected.distance(to - from) <= expected.length() * 1e-6;
            is_straight && last.target == from && last.state == state
        };
        let Some(last) = self.camera.state.unfinished.take().filter(goes_on) else {
            return Checkpoint { position, target: from, elapsed: 0.0, state };
        };
        let Snapshot { following, handover, focus, landing, rail } = last.start.state;
        (self.camera.state.following, self.camera.state.handover) = (following, handover);
        if let Some((now, then)) = self.focus.as_deref_mut().zip(focus) {
            *now = then;
        }
        if let Some((now, (ground, _))) = self.landing.as_deref_mut().zip(landing) {
            now.ground = ground;
        }
        if let Some(now) = &mut self.rail {
            now.state = rail;
        }
        // The host, or a zoom about a point, may have moved the camera since.
        Checkpoint { position: last.start.position + (position - last.position), ..last.start }
    }

    /// Remembers a substep that has been played only as far as `position` and `target`.
    pub(super) fn leave_unfinished(&mut self, start: Checkpoint, elapsed: f64, position: DVec2, target: DVec2) {
        // What moves the camera in no time, such as a resize, is not taken back.
        let start = Checkpoint { elapsed, position: if elapsed > 0.0 { start.position } else { position }, ..start };
        self.camera.state.unfinished = Some(Unfinished { start, position, target, state: self.snapshot() });
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            following: self.camera.state.following,
            handover: self.camera.state.handover,
            focus: self.focus.as_deref().copied(),
            landing: self.landing.as_ref().map(|landing| (landing.ground, landing.grounded)),
            rail: self.rail.as_ref().and_then(|rail| rail.state),
        }
    }
}
