//! Moves a camera through time.
//!
//! Time is cut into substeps of 1/480 s by a clock of the camera's own. Within a substep, motion is integrated in closed
//! form. Decisions, such as which room the target is in or whether a wall has been hit, are made only where one ends. So
//! the same things happen at the same moments, whatever the frame rate.

use glam::DVec2;

use super::nudges::fenced;
use crate::{
    camera::{Bounds, CameraEvent, CameraRig, View},
    math::{Rect, safe_coordinate, safe_step},
    stage::Stage,
};

pub(super) const SUBSTEP: f64 = 1.0 / 480.0;
/// Of a very long step, only the last this many seconds are cut into substeps. Easing forgets what came before.
const SUBSTEPPED_SECONDS: f64 = 4.0;

/// A stretch of time that lies within one substep.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub seconds: f64,
    /// How much of its remaining way the target goes in it, from 0 to 1.
    pub target_part: f64,
    pub ends_substep: bool,
    /// How much of the substep has passed at its end, from 0 to 1.
    pub phase: f64,
}

impl CameraRig<'_> {
    /// All of [`step`](Self::step) but the final view.
    pub(crate) fn advance(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        let (dt, starting) = (safe_step(dt), !self.camera.state.started);
        let target = target.map(DVec2::from).filter(|target| target.is_finite());
        let target = target.map(|target| target.map(|side| safe_coordinate(side, 0.0)));
        self.camera.events.0.begin_step();
        if let Some(hands) = &mut self.hands {
            hands.advance(self.camera, stage, dt);
        }
        self.adjust_by(&self.present_nudge(), stage);
        self.camera.state.followed_is_stale = false;
        self.apply_cut_or_warp(starting);
        if self.camera.was_moved_by_host(stage.wrap) {
            self.camera.state.following.iter_mut().for_each(|following| following.keeps_in_view = false);
            self.group.iter_mut().for_each(|group| group.keeps_in_view = false);
        }
        self.keep_framing_through_resize(stage);

        // A slice of no length applies what the host has changed, and snaps to the target after a cut.
        let resumes = self.camera.state.target.is_some() && self.camera.state.retarget.is_none() && !starting;
        let target_part = if resumes { 0.0 } else { 1.0 };
        let phase = self.camera.state.substep_time / SUBSTEP;
        self.play(target, Slice { seconds: 0.0, target_part, ends_substep: starting, phase }, stage);
        self.camera.state.started = true;

        let mut left = dt;
        loop {
            let to_substep_end = SUBSTEP - self.camera.state.substep_time;
            let seconds = if left > 2.0 * SUBSTEPPED_SECONDS {
                left - SUBSTEPPED_SECONDS
            } else if left < to_substep_end + 1e-10 {
                left
            } else {
                to_substep_end
            };
            let ends_substep = seconds > to_substep_end - 1e-10;
            self.camera.state.substep_time = if ends_substep { 0.0 } else { self.camera.state.substep_time + seconds };
            let target_part = if seconds < left { seconds / left } else { 1.0 };
            // A step of no length decides at once, so that a paused game still responds to changes.
            let phase = if ends_substep { 1.0 } else { self.camera.state.substep_time / SUBSTEP };
            self.play(target, Slice { seconds, target_part, ends_substep: ends_substep || dt == 0.0, phase }, stage);
            left -= seconds;
            if left <= 0.0 {
                break;
            }
        }
        // A frame can end just as the target crosses into another room. The walls then give way before it is shown.
        if self.zoning.is_some() && self.bounds.as_deref().is_some_and(Bounds::is_about_to_slide) {
            let phase = self.camera.state.substep_time / SUBSTEP;
            self.play(target, Slice { seconds: 0.0, target_part: 0.0, ends_substep: false, phase }, stage);
        }
        if let Some((landing, target)) = self.landing.as_mut().zip(self.camera.state.target) {
            landing.end_step(target.y);
        }
        if let Some(shake) = &mut self.shake {
            shake.advance(dt);
        }
        if let Some(focus) = &mut self.camera.lens.focus {
            focus.advance(dt);
        }
        if let Some(sequence) = &mut self.sequence {
            sequence.advance(dt, &mut self.camera.events.0);
        }
    }

    /// Makes the behaviours forget their places after a cut, or move them after a warp.
    fn apply_cut_or_warp(&mut self, was_cut: bool) {
        let warp = std::mem::take(&mut self.camera.state.pending_warp);
        if !was_cut && warp == DVec2::ZERO {
            return;
        }
        let carried = |place: Option<f64>, shift: f64| if was_cut { None } else { place.map(|place| place + shift) };
        if let Some(landing) = &mut self.landing {
            landing.ground = carried(landing.ground, warp.y);
        }
        if let Some(focus) = &mut self.focus {
            focus.extreme = carried(focus.extreme, warp.x);
        }
        if was_cut && let Some(group) = &mut self.group {
            group.restart();
        }
        if let Some(zoom) = &mut self.zoom {
            zoom.anchor = zoom.anchor.map(|anchor| (DVec2::from(anchor) + warp).into());
        }
        if let Some(rail) = self.rail.as_mut().filter(|rail| was_cut || rail.speed.is_none()) {
            rail.state = None;
        }
        self.zoning.iter_mut().for_each(|zoning| zoning.warp(warp));
        if let Some(snap) = &mut self.snap {
            snap.last = None;
        }
        if let Some(bounds) = &mut self.bounds {
            bounds.restart();
        }
    }

    /// A wider window moves the camera ahead of its target. A one-way camera could never undo that by itself.
    fn keep_framing_through_resize(&mut self, stage: &Stage) {
        let Some(one_way) = &mut self.one_way else { return };
        let view = stage.view(self.camera);
        if let (Some(growth), Some(target)) = (one_way.growth(&view), self.camera.state.target) {
            let moved = view.unwrapped + (view.unwrapped - target) * (growth - 1.0);
            self.camera.move_to(moved.into(), stage.wrap);
        }
    }

    fn play(&mut self, target: Option<DVec2>, slice: Slice, stage: &Stage) {
        let path = self.target_path(target, slice, stage);
        let scrolls = self.rail.as_ref().is_some_and(|rail| rail.speed.is_some());
        let snaps = path.is_some() && self.camera.state.following.is_none() && !self.camera.state.travels && !scrolls;
        let room = self.bounds.as_deref().and_then(Bounds::room);
        self.advance_inputs(slice, stage);
        let scrolled =
            self.rail.as_mut().and_then(|rail| rail.scroll(path.map(|[_, to]| to), stage.wrap, slice.seconds));
        if snaps || !self.camera.state.started {
            // A curve's zoom depends on where the camera is going to be on it.
            if let Some((rail, [_, to])) =
                self.rail.as_mut().filter(|rail| rail.knots.is_some() && rail.state.is_none()).zip(path)
            {
                rail.decide(to, stage.wrap);
            }
            self.renew_nudge(None, stage);
        }
        let nudge = self.nudge_at(slice.phase);
        self.adjust_by(&nudge, stage);
        let before = self.advance_zoom(slice.seconds, snaps, stage);
        let subject = path.map_or(before, |[_, to]| to);
        self.advance_bounds(subject, slice.seconds, snaps, stage);

        let view = stage.view(self.camera);
        let to_show = self.target_to_show(&view);
        if let Some(bounds) = &mut self.bounds {
            // A slide begins up to a substep after the target has crossed into the room.
            bounds.make_way(&view, to_show, 2.0 * SUBSTEP);
        }
        let near = if snaps { subject } else { before };
        let checkpoint = path.filter(|_| scrolled.is_none()).map(|path| self.rewind(before, path, slice.seconds));
        let start = checkpoint.map_or(before, |checkpoint| checkpoint.position);
        let seconds = checkpoint.map_or(0.0, |checkpoint| checkpoint.elapsed) + slice.seconds;
        let with_one_way =
            |walls: Option<Rect>, position: DVec2| match (walls.unwrap_or(Rect::EVERYTHING), &self.one_way) {
                (walls, Some(one_way)) if !snaps => one_way.narrow(walls, position),
                (walls, _) => walls,
            };
        let goal_walls =
            with_one_way(self.bounds.as_ref().map(|bounds| bounds.centers_at_substep_start(&view, near)), start);
        let walls = with_one_way(self.bounds.as_ref().map(|bounds| bounds.centers(&view, near)), before);
        let nudges = [self.nudge_at(slice.phase - seconds / SUBSTEP), nudge];
        // A fence gives way to the point that is followed, which during a handover is not yet the target.
        let mut handover = self.camera.state.handover;
        let first_followed = checkpoint.map_or(subject, |checkpoint| checkpoint.target) + handover.offset();
        handover.advance(seconds);
        let goal_walls = fenced(goal_walls, nudges[0], first_followed, &view);
        let walls = fenced(walls, nudge, subject + handover.offset(), &view);

        let mut wanted = match checkpoint {
            Some(checkpoint) => self.pursue(
                start,
                [checkpoint.target, subject],
                nudges.map(|nudge| nudge.offset),
                &goal_walls,
                &view,
                Slice { seconds, ..slice },
            ),
            None => scrolled.map_or(start, |point| stage.wrap.nearest(point.into(), before.into()).into()),
        };
        if !snaps && let Some(scroll) = &self.scroll {
            wanted = scroll.apply(start, wanted, seconds);
        }
        let position = DVec2::from(walls.clamp(wanted.into()));
        self.camera.move_to(position.into(), stage.wrap);

        if slice.ends_substep {
            self.stop_spring_at_walls(wanted, position, near, &view);
            self.end_substep(position, subject, &view, stage);
        }
        if slice.phase == 1.0 {
            self.renew_nudge(Some(slice.seconds.max(SUBSTEP)), stage);
        }
        if let Some(entered) = self.bounds.as_deref().and_then(Bounds::room).filter(|&now| Some(now) != room) {
            self.camera.events.0.push(CameraEvent::ChangedRoom(entered));
        }
        match checkpoint.filter(|_| !slice.ends_substep && !snaps) {
            Some(checkpoint) => self.leave_unfinished(checkpoint, seconds, position, subject),
            None => self.camera.state.unfinished = None,
        }
    }

    /// Returns the camera's position, which a zoom about a point moves.
    fn advance_zoom(&mut self, dt: f64, snaps: bool, stage: &Stage) -> DVec2 {
        let pose = self.camera.pose(stage.wrap);
        let mut position = DVec2::from(pose.unwrapped);
        self.camera.zoom = pose.zoom;
        if let Some(group) = &mut self.group {
            self.camera.zoom = group.zoom(pose.zoom, &stage.view(self.camera), dt, snaps);
        } else if let Some(zoom) = &mut self.zoom {
            zoom.advance(&mut self.camera.zoom, &mut position, stage.wrap, dt);
        }
        position
    }

    /// Moves a slide between rooms on, and caps the zoom.
    fn advance_bounds(&mut self, subject: DVec2, dt: f64, snaps: bool, stage: &Stage) {
        let Some(bounds) = &mut self.bounds else { return };
        let view = stage.view(self.camera);
        if snaps || self.camera.jumped_since_last_step() {
            bounds.choose_room(subject, &view, true);
        }
        bounds.advance(&View::with_zoom_factor(stage, self.camera, bounds.zoom_needed(&view)), dt);
        self.camera.adjustment.zoom *= bounds.zoom_needed(&view);
    }

    /// A spring that meets a wall goes on at the wall's speed.
    fn stop_spring_at_walls(&mut self, wanted: DVec2, position: DVec2, near: DVec2, view: &View) {
        if position != wanted
            && let Some(following) = &mut self.camera.state.following
        {
            let wall = self.bounds.as_ref().map_or(DVec2::ZERO, |bounds| bounds.wall_velocity(view, near, wanted));
            following.velocity = DVec2::select(position.cmpne(wanted), wall, following.velocity);
        }
    }

    fn end_substep(&mut self, position: DVec2, subject: DVec2, view: &View, stage: &Stage) {
        let in_view = self.target_in_view(view, position);
        if let Some(following) = &mut self.camera.state.following {
            following.keeps_in_view |= in_view.is_some();
        }
        if let Some(bounds) = &mut self.bounds {
            let followed = subject + self.camera.state.handover.offset();
            bounds.end_substep(view, position, followed, in_view);
            let view = stage.view(self.camera);
            bounds.choose_room(followed, &view, false);
            // A slide that has just been chosen sets out from this view.
            bounds.advance(&view, 0.0);
        }
        self.group.iter_mut().for_each(|group| group.regroup(stage.wrap));
    }
}
