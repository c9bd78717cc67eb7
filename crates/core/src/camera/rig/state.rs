use glam::DVec2;

use super::{checkpoint::Unfinished, step::SUBSTEP};
use crate::{
    camera::{FollowState, Nudge, PixelGrids},
    frame::Key,
    math::{Rect, smooth},
};

/// What a rig keeps in its camera from one step to the next. Positions count every lap of a world that wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RigState {
    /// False until the first step, and after a cut.
    pub started: bool,
    /// `None` while there is nothing to follow.
    pub following: Option<FollowState>,
    /// Whether it travels to its next target from where it stands, instead of snapping there.
    pub travels: bool,
    /// Where the target was. `None` when the next position will not continue from there.
    pub target: Option<DVec2>,
    /// The host's name for the target.
    pub followed: Option<Key>,
    /// True from a restore until the next step. `followed` may then be a name from an earlier run of the game.
    pub followed_is_stale: bool,
    /// The seconds that the next change of target is to take.
    pub retarget: Option<f64>,
    pub handover: Handover,
    /// The sum of the warps that the behaviours have not been told of.
    pub pending_warp: DVec2,
    /// The seconds of the present substep that have passed.
    pub substep_time: f64,
    pub unfinished: Option<Unfinished>,
    /// Whether it had a group in its last step.
    pub had_group: bool,
    /// For a director's camera: where its live shot's target is.
    pub shot_target: Option<DVec2>,
    /// For a director's camera: its live shot's grids, if that snaps to pixels.
    pub shot_grids: Option<PixelGrids>,
    /// For a shot: whether its director's camera snaps to pixels.
    pub director_snaps: bool,
    /// The rectangle of its bounds in the last step, for a director that has to fit it to another view.
    pub bounds: Option<Rect>,
    /// At the start and at the end of the present substep.
    pub nudges: [Nudge; 2],
    /// Where the target was when the later of those was made.
    pub last_nudged_target: Option<DVec2>,
    /// The shot that a zone has picked, and the seconds since that last changed.
    pub picked_shot: Option<Key>,
    pub picked_ago: Option<f64>,
}

impl RigState {
    /// Moves all that it remembers along with a teleported target.
    pub fn warp(&mut self, shift: DVec2) {
        self.target = self.target.map(|target| target + shift);
        if let Some(following) = &mut self.following {
            following.goal += shift;
        }
        self.last_nudged_target = self.last_nudged_target.map(|target| target + shift);
        for Nudge { fence, .. } in &mut self.nudges {
            [fence.min, fence.max] = [fence.min, fence.max].map(|corner| (DVec2::from(corner) + shift).into());
        }
        self.pending_warp += shift;
    }

    pub fn want_shot(&mut self, shot: Option<Key>) {
        if std::mem::replace(&mut self.picked_shot, shot) != shot {
            self.picked_ago = Some(0.0);
        }
    }
}

/// The journey of the camera's aim from one target to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Handover {
    /// From the new target to where the journey began.
    pub start: DVec2,
    /// From 0 to 1.
    pub progress: f64,
    /// In seconds.
    pub duration: f64,
}

impl Handover {
    pub const NONE: Self = Self { start: DVec2::ZERO, progress: 0.0, duration: 0.0 };

    /// From the target to the point that the camera follows in its place.
    pub fn offset(&self) -> DVec2 {
        self.start * (1.0 - smooth(self.progress))
    }

    /// As [`offset`](Self::offset), for a journey that began where a substep ended. It is straight within each substep, as a
    /// target's path must be for the frame rate not to matter.
    pub fn straightened_offset(&self) -> DVec2 {
        let substeps = self.duration / SUBSTEP;
        if !(self.progress < 1.0 && substeps >= 1.0) {
            return self.offset();
        }
        let played = self.progress * substeps;
        let [from, to] =
            [played.floor(), played.floor() + 1.0].map(|end| Self { progress: end / substeps, ..*self }.offset());
        from.lerp(to, played.fract())
    }

    pub fn advance(&mut self, dt: f64) {
        self.progress = (self.progress + dt / self.duration).min(1.0);
    }
}
