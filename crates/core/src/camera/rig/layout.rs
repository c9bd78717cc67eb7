//! The rig's part of a saved camera. Read the rules in `camera/save/mod.rs` before you change it.

use glam::DVec2;

use super::{
    checkpoint::{Checkpoint, Snapshot, Unfinished},
    state::Handover,
    step::SUBSTEP,
};
use crate::{
    camera::{FollowState, ForwardFocus, PixelGrids, RigState, save::layout},
    frame::Key,
    math::Rect,
};

layout! {
    RigState {
        started: bool,
        following: Option<FollowState>,
        travels: bool,
        target: Option<DVec2>,
        followed: Option<Key>,
        retarget: Option<f64>,
        handover: Handover,
        pending_warp: DVec2,
        substep_time: f64,
        unfinished: Option<Unfinished>,
        had_group: bool,
        shot_target: Option<DVec2>,
        shot_grids: Option<PixelGrids>,
        director_snaps: bool,
        bounds: Option<Rect>,
    } except { followed_is_stale, nudges, last_nudged_target, picked_shot, picked_ago }
        where (0.0..=SUBSTEP).contains(&substep_time), else "its clock is outside a substep";
    Handover { start: DVec2, progress: f64, duration: f64 };

    Unfinished { start: Checkpoint, position: DVec2, target: DVec2, state: Snapshot };
    Checkpoint { position: DVec2, target: DVec2, elapsed: f64, state: Snapshot };
    Snapshot {
        following: Option<FollowState>,
        handover: Handover,
        focus: Option<ForwardFocus>,
        landing: Option<(Option<f64>, bool)>,
        rail: Option<(usize, f64)>,
    };
}
