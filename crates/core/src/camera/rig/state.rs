use glam::DVec2;

use crate::{
    camera::{Climate, FollowState, Handover, Hooks, Nudge, PixelGrids, with_behaviors},
    frame::Key,
    math::Rect,
};

/// What a rig keeps in its camera from one step to the next. Positions count every lap of a world that wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct RigState {
    /// False until the first step, and after a cut.
    pub started: bool,
    /// `None` while there is nothing to follow.
    pub following: Option<FollowState>,
    /// Whether the camera travels to its next target from where it stands, instead of snapping there.
    pub travels: bool,
    /// The target's last position. `None` when the next position will not continue from there.
    pub target: Option<DVec2>,
    /// The host's name for the target.
    pub followed: Option<Key>,
    /// True from a restore until the next step. `followed` may then be a name from an earlier run of the game.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub followed_is_stale: bool,
    /// The seconds that the next change of target is to take.
    pub retarget: Option<f64>,
    pub handover: Handover,
    /// The sum of the warps that the behaviours have not been told of.
    pub pending_warp: DVec2,
    /// The seconds of the present substep that have passed.
    pub substep_time: f64,
    pub unfinished: Option<PartialSubstep>,
    /// Whether the camera had a group in its last step.
    pub had_group: bool,
    /// For a director's camera: where the live shot's target is.
    pub shot_target: Option<DVec2>,
    /// For a director's camera: the live shot's grids, if that shot snaps to pixels.
    pub shot_grids: Option<PixelGrids>,
    /// For a shot: whether its director's camera snaps to pixels.
    pub director_snaps: bool,
    /// The rectangle of the camera's bounds in the last step. A director or a split needs it to fit another view.
    pub bounds: Option<Rect>,
    /// The nudges at the start and at the end of the present substep.
    pub nudges: [Nudge; 2],
    /// Where the target was when the later nudge was made.
    pub last_nudged_target: Option<DVec2>,
    /// The shot that a zone has picked.
    pub picked_shot: Option<Key>,
    /// The seconds since `picked_shot` last changed.
    pub picked_ago: Option<f64>,
    pub climate: Climate,
}

impl RigState {
    /// Whether the camera jumps straight to its next target, as it does at first and after a cut.
    pub fn snaps_to_target(&self) -> bool {
        self.following.is_none() && !self.travels
    }

    /// Moves every remembered position along with a teleported target.
    pub fn warp(&mut self, shift: DVec2) {
        self.target = self.target.map(|target| target + shift);
        if let Some(following) = &mut self.following {
            following.goal += shift;
        }
        self.last_nudged_target = self.last_nudged_target.map(|target| target + shift);
        for Nudge { fence, .. } in &mut self.nudges {
            *fence = fence.moved(shift);
        }
        self.pending_warp += shift;
    }

    pub fn pick_shot(&mut self, shot: Option<Key>) {
        if std::mem::replace(&mut self.picked_shot, shot) != shot {
            self.picked_ago = Some(0.0);
        }
    }
}

/// A substep that a frame ended in, and how things stood at the end of that frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PartialSubstep {
    pub start: Checkpoint,
    pub position: DVec2,
    pub target: DVec2,
    pub state: Snapshot,
}

/// How things stood at the start of a substep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Checkpoint {
    pub position: DVec2,
    pub target: DVec2,
    /// The seconds of the substep that have been played.
    pub elapsed: f64,
    pub state: Snapshot,
}

/// All the state that following changes during a substep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Snapshot {
    pub following: Option<FollowState>,
    pub handover: Handover,
    pub behaviors: BehaviorSnapshots,
}

macro_rules! define_snapshots {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        /// What [`Hooks::snapshot`] returned for each behaviour.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) struct BehaviorSnapshots {$(
            #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
            pub $field: Option<<crate::camera::$type as Hooks>::Snapshot>,
        )*}
    };
}

with_behaviors!(define_snapshots);
