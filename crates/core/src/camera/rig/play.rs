//! Plays one slice of time. The phases are:
//!
//! 1. Move the target, and the other inputs that the host gives once a frame.
//! 2. Move along a rail that has a speed of its own.
//! 3. Apply the nudge, and ease the zoom.
//! 4. Move the bounds, which may be sliding between rooms.
//! 5. Rewind to the start of the substep, if the last frame ended inside that substep.
//! 6. Follow the target, apply forced scrolling, and stop at the walls.
//! 7. If the substep ends, make the decisions and compute the next nudge. Otherwise remember the substep for a replay.

use glam::DVec2;

use super::{nudges::fenced, state::Checkpoint};
use crate::{
    camera::{Bounds, CameraEvent, CameraRig, Nudge, SUBSTEP, Slice, View},
    math::Rect,
    stage::Stage,
};

/// What phases 1 to 4 have established for the later phases.
struct Setup {
    /// Where the camera is before it moves.
    position: DVec2,
    /// Where the target is at the end of the slice, or the camera's position if there is no target.
    subject: DVec2,
    /// Whether the camera jumps straight to the target, as it does after a cut.
    snaps: bool,
    /// The offset, zoom and rotation that zones and other behaviours add, at the end of this slice of time.
    nudge: Nudge,
    view: View,
}

impl Setup {
    /// A point on the lap of the world where the camera will be.
    fn near(&self) -> DVec2 {
        if self.snaps { self.subject } else { self.position }
    }
}

impl CameraRig<'_> {
    pub(super) fn play(&mut self, target: Option<DVec2>, slice: Slice, stage: &Stage) {
        let old_room = self.bounds.as_deref().and_then(Bounds::room);
        let path = self.target_path(target, slice, stage);
        let target = path.map(|[_, to]| to);
        self.advance_inputs(slice, stage);

        let on_rail = self.rail.as_mut().and_then(|rail| rail.scroll(target, stage.wrap, slice.seconds));
        let snaps = target.is_some() && on_rail.is_none() && self.camera.state.snaps_to_target();

        let nudge = self.apply_nudge(target, snaps, slice, stage);
        let position = self.advance_zoom(slice.seconds, snaps, stage);
        let subject = target.unwrap_or(position);
        let view = self.advance_bounds(subject, slice.seconds, snaps, stage);
        let setup = Setup { position, subject, snaps, nudge, view };

        let checkpoint = path.filter(|_| on_rail.is_none()).map(|path| self.rewind(position, path, slice.seconds));
        let replayed = Slice { seconds: checkpoint.map_or(0.0, |start| start.elapsed) + slice.seconds, ..slice };

        let walls = self.walls(&setup, replayed);
        let wanted = self.wanted_position(checkpoint.as_ref(), on_rail, &setup, replayed);
        let position = DVec2::from(walls.clamp(wanted.into()));
        self.camera.move_to(position.into(), stage.wrap);

        if slice.ends_substep {
            self.stop_spring_at_walls(wanted, position, &setup);
            self.end_substep(position, &setup, stage);
        }
        if slice.phase == 1.0 {
            self.renew_nudge(Some(slice.seconds.max(SUBSTEP)), stage);
        }
        self.report_change_of_room(old_room);
        match checkpoint.filter(|_| !slice.ends_substep && !snaps) {
            Some(checkpoint) => self.leave_unfinished(checkpoint, replayed.seconds, position, subject),
            None => self.camera.state.unfinished = None,
        }
    }

    /// Gives the camera the nudge that holds at the end of the slice, and returns that nudge.
    fn apply_nudge(&mut self, target: Option<DVec2>, snaps: bool, slice: Slice, stage: &Stage) -> Nudge {
        if snaps || !self.camera.state.started {
            if let Some((rail, target)) = self.rail.as_mut().zip(target) {
                rail.start_on_curve(target, stage.wrap);
            }
            self.renew_nudge(None, stage);
            self.camera.state.climate.snap();
        }
        self.camera.state.climate.advance(slice.seconds);
        let nudge = self.nudge_at(slice.phase);
        self.adjust_by(&nudge, stage);
        nudge
    }

    /// Eases the zoom. Returns the camera's position, which a zoom about a point moves.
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

    /// Advances a slide between rooms, and caps the zoom. Returns the view that results.
    fn advance_bounds(&mut self, subject: DVec2, dt: f64, snaps: bool, stage: &Stage) -> View {
        let uncapped = stage.view(self.camera);
        let Some(bounds) = &mut self.bounds else { return uncapped };
        if snaps || self.camera.jumped_since_last_step() {
            bounds.choose_room(subject, &uncapped, true);
        }
        bounds.advance(&View::with_zoom_factor(stage, self.camera, bounds.zoom_needed(&uncapped)), dt);
        self.camera.adjustment.zoom *= bounds.zoom_needed(&uncapped);

        let view = stage.view(self.camera);
        let to_show = self.target_to_show(&view);
        // A slide begins up to a substep after the target has crossed into the room.
        self.bounds.iter_mut().for_each(|bounds| bounds.make_way(&view, to_show, 2.0 * SUBSTEP));
        view
    }

    /// Where bounds, one-way scrolling and the nudge's fence let the camera be at the end of the slice.
    fn walls(&self, setup: &Setup, replayed: Slice) -> Rect {
        let bounds = self.bounds.as_ref().map(|bounds| bounds.centers(&setup.view, setup.near()));
        // A fence gives way to the point that is followed, which during a handover is not yet the target.
        let mut handover = self.camera.state.handover;
        handover.advance(replayed.seconds);
        let followed = setup.subject + handover.offset();
        fenced(self.with_one_way(bounds, setup.position, setup), setup.nudge, followed, &setup.view)
    }

    fn with_one_way(&self, walls: Option<Rect>, position: DVec2, setup: &Setup) -> Rect {
        let walls = walls.unwrap_or(Rect::EVERYTHING);
        self.one_way.as_ref().filter(|_| !setup.snaps).map_or(walls, |one_way| one_way.narrow(walls, position))
    }

    /// Where following, a rail's own speed and forced scrolling take the camera, before the walls stop it.
    fn wanted_position(
        &mut self,
        checkpoint: Option<&Checkpoint>,
        on_rail: Option<DVec2>,
        setup: &Setup,
        replayed: Slice,
    ) -> DVec2 {
        let start = checkpoint.map_or(setup.position, |checkpoint| checkpoint.position);
        let wanted = match checkpoint {
            Some(checkpoint) => self.follow_from(checkpoint, setup, replayed),
            None => on_rail.map_or(start, |point| setup.view.wrap.nearest(point.into(), start.into()).into()),
        };
        let scroll = self.scroll.as_ref().filter(|_| !setup.snaps);
        scroll.map_or(wanted, |scroll| scroll.apply(start, wanted, replayed.seconds))
    }

    /// Follows the target from the start of the substep, toward a goal within the walls as they stood then.
    fn follow_from(&mut self, start: &Checkpoint, setup: &Setup, replayed: Slice) -> DVec2 {
        let first_nudge = self.nudge_at(replayed.phase - replayed.seconds / SUBSTEP);
        let bounds = self.bounds.as_ref().map(|bounds| bounds.centers_at_substep_start(&setup.view, setup.near()));
        let followed = start.target + self.camera.state.handover.offset();
        let walls = fenced(self.with_one_way(bounds, start.position, setup), first_nudge, followed, &setup.view);
        let offsets = [first_nudge.offset, setup.nudge.offset];
        self.pursue(start.position, [start.target, setup.subject], offsets, &walls, &setup.view, replayed)
    }

    /// Makes a spring that has met a wall go on at the wall's speed.
    fn stop_spring_at_walls(&mut self, wanted: DVec2, position: DVec2, setup: &Setup) {
        if position != wanted
            && let Some(following) = &mut self.camera.state.following
        {
            let wall = self.bounds.as_ref().map(|bounds| bounds.wall_velocity(&setup.view, setup.near(), wanted));
            following.velocity = DVec2::select(position.cmpne(wanted), wall.unwrap_or_default(), following.velocity);
        }
    }

    /// Decides whether the target is in view, which room the target is in, and which way round the world a group lies.
    fn end_substep(&mut self, position: DVec2, setup: &Setup, stage: &Stage) {
        let in_view = self.target_in_view(&setup.view, position);
        if let Some(following) = &mut self.camera.state.following {
            following.keeps_in_view |= in_view.is_some();
        }
        if let Some(bounds) = &mut self.bounds {
            let followed = setup.subject + self.camera.state.handover.offset();
            bounds.end_substep(&setup.view, position, followed, in_view);
            let view = stage.view(self.camera);
            bounds.choose_room(followed, &view, false);
            // A slide that has just been chosen sets out from this view.
            bounds.advance(&view, 0.0);
        }
        self.group.iter_mut().for_each(|group| group.regroup(stage.wrap));
    }

    fn report_change_of_room(&mut self, old_room: Option<Rect>) {
        if let Some(room) = self.bounds.as_deref().and_then(Bounds::room).filter(|&room| Some(room) != old_room) {
            self.camera.events.0.push(CameraEvent::ChangedRoom(room));
        }
    }
}
