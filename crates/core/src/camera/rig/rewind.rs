//! Replays the substep that the last frame ended in.
//!
//! A frame can end part of the way through a substep. The next frame then plays that substep again from its start, so
//! that the result does not depend on where frames happen to fall.

use glam::DVec2;

use super::state::{BehaviorSnapshots, Checkpoint, PartialSubstep, Snapshot};
use crate::camera::{CameraRig, Hooks, with_behaviors};

macro_rules! define_snapshot_calls {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        fn snapshot(&self) -> Snapshot {
            let behaviors = BehaviorSnapshots { $($field: self.$field.as_deref().and_then(Hooks::snapshot),)* };
            Snapshot { following: self.camera.state.following, handover: self.camera.state.handover, behaviors }
        }

        fn rewind_to(&mut self, snapshot: &Snapshot) {
            self.camera.state.following = snapshot.following;
            self.camera.state.handover = snapshot.handover;
            $(self.$field.iter_mut().for_each(|behavior| behavior.rewind(snapshot.behaviors.$field));)*
        }
    };
}

impl CameraRig<'_> {
    with_behaviors!(define_snapshot_calls);

    /// Goes back to the start of the unfinished substep, and returns that start. If the target has changed course or
    /// the host has changed anything since, the substep cannot be replayed, and starts anew from here.
    pub(super) fn rewind(&mut self, position: DVec2, [from, to]: [DVec2; 2], dt: f64) -> Checkpoint {
        let state = self.snapshot();
        let goes_on = |last: &PartialSubstep| {
            let expected = (from - last.start.target) * (dt / last.start.elapsed);
            let is_straight = last.start.elapsed == 0.0 || expected.distance(to - from) <= expected.length() * 1e-6;
            is_straight && last.target == from && last.state == state
        };
        let Some(last) = self.camera.state.unfinished.take().filter(goes_on) else {
            return Checkpoint { position, target: from, elapsed: 0.0, state };
        };
        self.rewind_to(&last.start.state);
        // The host, or a zoom about a point, may have moved the camera since.
        Checkpoint { position: last.start.position + (position - last.position), ..last.start }
    }

    /// Remembers a substep that has been played only as far as `position` and `target`.
    pub(super) fn leave_unfinished(&mut self, start: Checkpoint, elapsed: f64, position: DVec2, target: DVec2) {
        // A move that takes no time, such as a resize, is not taken back by a rewind.
        let start = Checkpoint { elapsed, position: if elapsed > 0.0 { start.position } else { position }, ..start };
        self.camera.state.unfinished = Some(PartialSubstep { start, position, target, state: self.snapshot() });
    }
}
