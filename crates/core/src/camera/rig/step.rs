//! Moves a camera through time.
//!
//! Time is cut into substeps of 1/480 s by the camera's own clock. Within a substep, motion is integrated in closed
//! form. Decisions, such as which room the target is in or whether a wall has been hit, are made only at the end of a
//! substep. So the same things happen at the same moments, whatever the frame rate.

use glam::DVec2;

use super::call_hook;
use crate::{
    camera::{Bounds, CameraRig, Hooks, SUBSTEP, Slice},
    math::{safe_coordinate, safe_step},
    stage::{Pace, Stage},
};

/// After a long stall, only this many final seconds are cut into substeps. Easing forgets what came before.
const SUBSTEPPED_SECONDS: f64 = 4.0;

impl CameraRig<'_> {
    /// Moves the camera through `dt` real seconds, during which the target, if there is one, went in a straight line to
    /// `target`. Call [`Stage::advance`] first.
    ///
    /// The time is played in substeps of 1/480 s, so that the path is the same at any frame rate. After a stall of more
    /// than 8 s, only the last 4 s are played in substeps. A target that is not finite is ignored.
    pub fn step(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        self.advance(target, stage, dt);
        self.finish(stage);
    }

    /// Does all of [`step`](Self::step) except computing the final view.
    pub(crate) fn advance(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        let dt = safe_step(dt);
        let target = target.map(DVec2::from).filter(|target| target.is_finite());
        let target = target.map(|target| target.map(|side| safe_coordinate(side, 0.0)));
        self.camera.events.0.begin_step();
        if let Some(hands) = &mut self.hands {
            hands.advance(self.camera, stage, dt);
        }
        self.apply_host_changes(target, stage);
        self.play_slices(target, stage, stage.pace.elapsed(dt, false));
        self.end_frame(&stage.pace, dt);
    }

    /// Takes in what the host has done since the last step: a cut, a warp, a move, a resize or a change of settings.
    fn apply_host_changes(&mut self, target: Option<DVec2>, stage: &Stage) {
        let starting = !self.camera.state.started;
        self.adjust_by(&self.present_nudge(), stage);
        self.camera.state.followed_is_stale = false;
        let warp = std::mem::take(&mut self.camera.state.pending_warp);
        if warp != DVec2::ZERO {
            call_hook!(self.on_warp(warp));
        }
        if starting {
            call_hook!(self.on_cut());
        }
        if self.camera.was_moved_by_host(stage.wrap) {
            self.camera.state.following.iter_mut().for_each(|following| following.keeps_in_view = false);
            self.group.iter_mut().for_each(|group| group.state.keeps_in_view = false);
        }
        self.keep_framing_through_resize(stage);

        // A slice of no length applies the changes, and snaps to the target after a cut.
        let resumes = self.camera.state.target.is_some() && self.camera.state.retarget.is_none() && !starting;
        let target_part = if resumes { 0.0 } else { 1.0 };
        let phase = self.camera.state.substep_time / SUBSTEP;
        self.play(target, Slice { seconds: 0.0, target_part, ends_substep: starting, phase }, stage);
        self.camera.state.started = true;
    }

    /// Cuts `dt` into slices at the ends of substeps, and plays each slice.
    fn play_slices(&mut self, target: Option<DVec2>, stage: &Stage, dt: f64) {
        let mut left = dt;
        loop {
            let to_substep_end = SUBSTEP - self.camera.state.substep_time;
            let seconds = if stage.fast_forward {
                left
            } else if left > 2.0 * SUBSTEPPED_SECONDS {
                left - SUBSTEPPED_SECONDS
            } else if left < to_substep_end + 1e-10 {
                left
            } else {
                to_substep_end
            };
            let ends_substep = seconds > to_substep_end - 1e-10;
            self.camera.state.substep_time = if ends_substep { 0.0 } else { self.camera.state.substep_time + seconds };
            let target_part = if seconds < left { seconds / left } else { 1.0 };
            let phase = if ends_substep { 1.0 } else { self.camera.state.substep_time / SUBSTEP };
            // A step of no length makes its decisions at once, so that a paused game still responds to changes.
            self.play(target, Slice { seconds, target_part, ends_substep: ends_substep || dt == 0.0, phase }, stage);
            left -= seconds;
            if left <= 0.0 {
                break;
            }
        }
        // A frame can end just as the target crosses into another room. The walls must give way before that frame is
        // shown.
        if self.zoning.is_some() && self.bounds.as_deref().is_some_and(Bounds::is_about_to_slide) {
            let phase = self.camera.state.substep_time / SUBSTEP;
            self.play(target, Slice { seconds: 0.0, target_part: 0.0, ends_substep: false, phase }, stage);
        }
    }

    /// Advances what needs no substeps.
    fn end_frame(&mut self, pace: &Pace, dt: f64) {
        let of_cutscenes = pace.elapsed(dt, pace.real_time.cutscenes);
        if let Some((landing, target)) = self.landing.as_mut().zip(self.camera.state.target) {
            landing.end_step(target.y);
        }
        if let Some(shake) = &mut self.shake {
            shake.advance(pace.elapsed(dt, pace.real_time.shake));
        }
        if let Some(focus) = &mut self.camera.lens.focus {
            focus.advance(of_cutscenes);
        }
        if let Some(sequence) = &mut self.sequence {
            sequence.advance(of_cutscenes, &mut self.camera.events.0);
        }
    }

    /// A wider window should move the camera farther ahead of its target, and a narrower window should move it back. A
    /// one-way camera could never go back by itself.
    fn keep_framing_through_resize(&mut self, stage: &Stage) {
        let Some(one_way) = &mut self.one_way else { return };
        let view = stage.view(self.camera);
        if let (Some(growth), Some(target)) = (one_way.growth(&view), self.camera.state.target) {
            let moved = view.unwrapped + (view.unwrapped - target) * (growth - 1.0);
            self.camera.move_to(moved.into(), stage.wrap);
        }
    }
}
