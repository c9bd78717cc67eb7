//! Moves a camera through time.
//!
//! A step is cut at the beats of a clock of the camera's own. Between beats everything is integrated in closed form,
//! and only on a beat is anything decided, such as which room the target is in or whether a wall has been hit. So the
//! same things happen at the same moments, whatever the frame rate.

use glam::DVec2;

use super::{CameraRig, checkpoint::Checkpoint};
use crate::{
    Follow, Rect, Stage, View, WorldWrap,
    bound::ViewBox,
    camera::{Adjustment, reachable_or},
    ease::{decay, ease, safe_step},
    follow::Pursuit,
    geometry::per_axis,
};

const BEAT: f64 = 1.0 / 480.0;
/// Of a longer step, all but this many seconds are taken in one go.
const LONGEST_BEATEN: f64 = 4.0;

impl CameraRig<'_> {
    pub(super) fn advance(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        let (dt, starting) = (safe_step(dt), !self.camera.motion.started);
        let target = target
            .map(DVec2::from)
            .filter(|target| target.is_finite())
            .map(|target| target.map(|side| reachable_or(side, 0.0)));
        self.camera.adjustment = Adjustment::default();
        self.catch_up(starting);
        if self.camera.was_moved_by_host(stage.wrap)
            && let Some(pursuit) = &mut self.camera.motion.pursuit
        {
            pursuit.keeps_in_view = false;
        }
        self.keep_framing_through_resize(stage);

        // A first part that takes no time starts the step from where the target was, or snaps to it after a cut.
        let resumes = self.camera.motion.target.is_some() && self.camera.motion.retarget.is_none() && !starting;
        self.play(target, if resumes { 0.0 } else { 1.0 }, 0.0, starting, stage);
        self.camera.motion.started = true;
        let mut left = dt;
        loop {
            let to_beat = BEAT - self.camera.motion.phase;
            let length = if left > 2.0 * LONGEST_BEATEN {
                left - LONGEST_BEATEN
            } else if left < to_beat + 1e-10 {
                left
            } else {
                to_beat
            };
            let on_beat = length > to_beat - 1e-10;
            self.camera.motion.phase = if on_beat { 0.0 } else { self.camera.motion.phase + length };
            self.play(target, if length < left { length / left } else { 1.0 }, length, on_beat || dt == 0.0, stage);
            left -= length;
            if left <= 0.0 {
                break;
            }
        }
        self.landing.iter_mut().zip(self.camera.motion.target).for_each(|(landing, target)| landing.end_step(target.y));
        self.shake.iter_mut().for_each(|shake| shake.advance(dt));
    }

    /// Tells the behaviours of a cut or a warp.
    fn catch_up(&mut self, starting: bool) {
        let warp = std::mem::take(&mut self.camera.motion.warp);
        if !starting && warp == DVec2::ZERO {
            return;
        }
        let carried = |place: Option<f64>, shift: f64| place.filter(|_| !starting).map(|place| place + shift);
        self.landing.iter_mut().for_each(|landing| landing.ground = carried(landing.ground, warp.y));
        self.focus.iter_mut().for_each(|focus| focus.extreme = carried(focus.extreme, warp.x));
        self.group.iter_mut().filter(|_| starting).for_each(|group| group.wanted_zoom = None);
        self.zoom
            .iter_mut()
            .for_each(|zoom| zoom.anchor = zoom.anchor.map(|anchor| (DVec2::from(anchor) + warp).into()));
        self.rail.iter_mut().for_each(|rail| rail.state = None);
        self.snap.iter_mut().for_each(|snap| snap.last = None);
        self.bounds.iter_mut().for_each(|bounds| bounds.restart());
    }

    /// Framing is in fractions of the view, and a one-way camera could not take back what a wider window had added.
    fn keep_framing_through_resize(&mut self, stage: &Stage) {
        let Some(one_way) = &mut self.one_way else { return };
        let view = stage.view(self.camera);
        if let (Some(growth), Some(target)) = (one_way.growth(&view), self.camera.motion.target) {
            let moved = view.unwrapped + (view.unwrapped - target) * (growth - 1.0);
            self.camera.move_to(moved.into(), stage.wrap);
        }
    }

    /// Plays `dt` seconds, in which the target goes `part` of the rest of its way.
    fn play(&mut self, target: Option<DVec2>, part: f64, dt: f64, on_beat: bool, stage: &Stage) {
        let path = self.subject_path(target, part, dt, stage);
        let snaps = path.is_some() && self.camera.motion.pursuit.is_none() && !self.camera.motion.pans;
        let pose = self.camera.pose(stage.wrap);
        let (mut before, mut zoom) = (DVec2::from(pose.unwrapped), pose.zoom);
        self.zoom
            .iter_mut()
            .filter(|_| self.group.is_none())
            .for_each(|easing| easing.advance(&mut zoom, &mut before, stage.wrap, dt));
        (self.camera.zoom, self.camera.adjustment.zoom) = (zoom, 1.0);
        if let Some(group) = &mut self.group {
            self.camera.zoom = group.zoom(zoom, &stage.view(self.camera), dt, snaps);
        }
        let subject = path.map_or(before, |[_, to]| to);
        if let Some(bounds) = &mut self.bounds {
            let view = stage.view(self.camera);
            if snaps || self.camera.jumped_since_last_step() {
                bounds.choose_room(subject, &view, true);
            }
            let capped = View::with_zoom_factor(stage, self.camera, bounds.zoom_needed(&view));
            bounds.advance(&capped, dt);
            self.camera.adjustment.zoom = bounds.zoom_needed(&view);
        }

        let view = stage.view(self.camera);
        let near = if snaps { subject } else { before };
        let checkpoint = path.map(|path| self.rewind(before, path, dt));
        let (start, length) = checkpoint.map_or((before, dt), |start| (start.position, start.elapsed + dt));
        let narrowed = |walls: Option<Rect>, position: DVec2| {
            let walls = walls.unwrap_or(Rect::EVERYTHING);
            self.one_way.as_ref().filter(|_| !snaps).map_or(walls, |one_way| one_way.narrow(walls, position))
        };
        let goal_walls = narrowed(self.bounds.as_ref().map(|bounds| bounds.centers_on_beat(&view, near)), start);
        let walls = narrowed(self.bounds.as_ref().map(|bounds| bounds.centers(&view, near)), before);
        let mut position = match checkpoint {
            Some(Checkpoint { target, .. }) => {
                self.pursue(start, [target, subject], &goal_walls, &view, length, on_beat)
            }
            None => start,
        };
        if let Some(scroll) = self.scroll.as_ref().filter(|_| !snaps) {
            position = scroll.apply(start, position, length);
        }
        let held = DVec2::from(walls.clamp(position.into()));
        match checkpoint {
            Some(start) if !on_beat && !snaps => {
                self.leave_unfinished(start, length, held, subject);
            }
            _ => self.camera.motion.unfinished = None,
        }
        if let Some(pursuit) = self.camera.motion.pursuit.as_mut().filter(|_| on_beat && held != position) {
            // A spring that meets a wall goes on at the wall's speed.
            let push = self.bounds.as_ref().map_or(DVec2::ZERO, |bounds| bounds.push(&view, near, position));
            pursuit.velocity = DVec2::select(held.cmpne(position), push, pursuit.velocity);
        }
        self.camera.move_to(held.into(), stage.wrap);
        let in_view = self.target_in_view(&view, held);
        if on_beat && let Some(pursuit) = &mut self.camera.motion.pursuit {
            pursuit.keeps_in_view |= in_view.is_some();
        }
        if let Some(bounds) = self.bounds.as_mut().filter(|_| on_beat) {
            bounds.beat(&view, held, subject, in_view);
            bounds.choose_room(subject + self.camera.motion.behind(), &stage.view(self.camera), false);
            bounds.advance(&stage.view(self.camera), 0.0);
        }
    }

    /// The target, if it is this camera's job to keep it in view.
    fn target_to_show(&self, view: &View) -> Option<DVec2> {
        let motion = &self.camera.motion;
        let target = motion.target?;
        // In a rectangle the lag is exactly what the half-life gives, however long, unless a hard zone limits it.
        let follow = self.follow.as_deref().copied().unwrap_or_default();
        let lag_is_limited = (0..2).all(|axis| follow.hard_zone[axis] <= 1.0 || follow.half_life[axis] <= 0.0);
        let is_bounded = self.bounds.as_ref().is_some_and(|bounds| bounds.is_polygon() || lag_is_limited);
        if !is_bounded || self.rail.is_some() || self.scroll.is_some() || motion.behind() != DVec2::ZERO {
            return None;
        }
        // An offset may put the target off screen on purpose.
        ViewBox::of(&view.projection).shows(follow.framing(view), DVec2::ZERO).then_some(target)
    }

    /// That target, if a view centred on `position` shows it.
    pub(super) fn target_in_view(&self, view: &View, position: DVec2) -> Option<DVec2> {
        self.target_to_show(view).filter(|&target| ViewBox::of(&view.projection).shows(position, target))
    }

    /// Where the target or the group is at the start and at the end of this part.
    fn subject_path(&mut self, target: Option<DVec2>, part: f64, dt: f64, stage: &Stage) -> Option<[DVec2; 2]> {
        let (toward, part) = match &mut self.group {
            Some(group) => {
                group.advance(part, dt, stage.wrap);
                (group.center(stage.wrap), 1.0)
            }
            None => (target, part),
        };
        let new_group = self.group.as_ref().filter(|group| group.wanted_zoom.is_none() && toward.is_some());
        let lost_group =
            std::mem::replace(&mut self.camera.motion.grouped, self.group.is_some()) && self.group.is_none();
        if self.camera.motion.started && (new_group.is_some() || lost_group) {
            let asked = self.camera.motion.retarget.filter(|&seconds| seconds > 0.0);
            self.camera.retarget(asked.or(new_group.map(|group| group.fade_time)).unwrap_or(0.0));
        }

        let position = self.camera.pose(stage.wrap).unwrapped;
        let walled = self.bounds.as_ref().filter(|_| !self.camera.jumped_since_last_step());
        let near = walled.map_or(position, |bounds| bounds.middle_of_reach(position, stage.wrap));
        let lap = if self.camera.is_continuous() { stage.wrap } else { WorldWrap::NONE };
        let motion = &mut self.camera.motion;
        let Some(here) = toward.map(|toward| DVec2::from(lap.nearest(toward.into(), near))) else {
            motion.retarget.get_or_insert(0.0);
            motion.pans |= motion.pursuit.take().is_some();
            motion.target = None;
            return None;
        };
        // The last position is on that lap unless the host has moved the camera.
        let last = motion.target.map(|last| DVec2::from(stage.wrap.nearest(last.into(), near)));
        let from = match (motion.retarget.take(), last) {
            (None, Some(last)) => {
                self.shift_memory(last - self.camera.motion.target.unwrap_or(last));
                last
            }
            (seconds, last) => {
                let behind = last.map_or(DVec2::ZERO, |last| last + motion.behind() - here);
                motion.handover = seconds
                    .filter(|&seconds| seconds > 0.0)
                    .map_or_else(Default::default, |seconds| (behind, 0.0, seconds));
                if let Some(pursuit) = &mut motion.pursuit {
                    (pursuit.hard_zone_holds, pursuit.keeps_in_view) = (false, false);
                }
                self.landing.iter_mut().for_each(|landing| landing.ground = None);
                self.focus.iter_mut().for_each(|focus| focus.extreme = focus.extreme.map(|_| here.x));
                here
            }
        };
        let to = DVec2::from(stage.wrap.nearest(here.into(), from.into()));
        let to = if part < 1.0 { from.lerp(to, part) } else { to };
        self.camera.motion.target = Some(to);
        Some([from, to])
    }

    fn shift_memory(&mut self, laps: DVec2) {
        self.camera.motion.pursuit.iter_mut().for_each(|pursuit| pursuit.goal += laps);
        self.landing.iter_mut().flat_map(|landing| &mut landing.ground).for_each(|ground| *ground += laps.y);
        self.focus.iter_mut().flat_map(|focus| &mut focus.extreme).for_each(|extreme| *extreme += laps.x);
    }

    /// The point that the camera would centre on if it had no dead zone, no walls and no lag, and the target as it counts.
    fn aim(&mut self, follow: &Follow, target: DVec2, velocity: DVec2, view: &View) -> [DVec2; 2] {
        let behind = self.camera.motion.behind();
        let mut aim = target + follow.framing(view) + follow.lead(velocity, view) + behind;
        self.landing.iter_mut().for_each(|landing| aim.y += landing.track(target.y, view.projection.y_sign) - target.y);
        self.focus.iter().for_each(|focus| aim.x += focus.offset(view.size()[0]));
        [
            self.attractors.as_ref().map_or(aim, |attractors| attractors.pull(aim, target + behind, view.wrap)),
            target + behind,
        ]
    }

    /// Where following takes the camera.
    fn pursue(
        &mut self,
        position: DVec2,
        [from, to]: [DVec2; 2],
        walls: &Rect,
        view: &View,
        dt: f64,
        on_beat: bool,
    ) -> DVec2 {
        let (mut follow, known) = (self.follow.as_deref().copied().unwrap_or_default(), self.camera.motion.pursuit);
        let snaps = known.is_none() && !self.camera.motion.pans;
        let mut pursuit = known.unwrap_or(Pursuit { hard_zone_holds: snaps, goal: position, ..Pursuit::default() });
        self.focus.iter_mut().filter(|_| known.is_none()).for_each(|focus| focus.advance(from.x, 0.0));
        if snaps {
            (follow.half_life, follow.dead_zone) = ([0.0; 2], [0.0; 2]);
        } else if known.is_none() && self.camera.motion.handover.2 > 0.0 {
            self.camera.motion.handover.0 = position - self.aim(&follow, from, DVec2::ZERO, view)[0];
        }
        let [first_aim, _] = self.aim(&follow, from, pursuit.target_velocity, view);
        let smoothing = decay(follow.look_ahead_half_life, dt);
        let smoothed =
            |axis: usize, now: f64| ease(now, [reachable_or((to[axis] - from[axis]) / dt, now); 2], smoothing);
        pursuit.target_velocity = per_axis(|axis| smoothed(axis, pursuit.target_velocity[axis])).into();
        self.focus.iter_mut().for_each(|focus| focus.advance(to.x, dt));
        let (_, done, seconds) = &mut self.camera.motion.handover;
        *done = (*done + dt / *seconds).min(1.0);
        let [last_aim, target] = self.aim(&follow, to, pursuit.target_velocity, view);

        let mut goal = follow.drag_goal(pursuit.goal, [first_aim, last_aim], walls, view);
        let ends = [0, 1].map(|end| DVec2::from(goal.map(|path| path.ends()[end])));
        pursuit.goal = ends[1];
        let to_show = self.target_to_show(view);
        let moved = if let Some(rail) = &mut self.rail {
            view.wrap.nearest(rail.ride(ends, view.wrap, dt).into(), if snaps { to } else { position }.into()).into()
        } else {
            let eases = follow.half_life.iter().all(|&half_life| half_life > 0.0);
            if let Some(polygon) = self.bounds.as_ref().filter(|bounds| bounds.is_polygon() && eases) {
                goal = per_axis(|axis| goal[axis].moved(pursuit.into_polygon[axis]));
                if on_beat {
                    pursuit.into_polygon = polygon.resting_place(view, ends[1], to_show) - ends[1];
                }
            }
            let [x, y] =
                per_axis(|axis| follow.close_in(axis, [position[axis], pursuit.velocity[axis]], goal[axis], dt));
            pursuit.velocity = DVec2::new(x[1], y[1]).map(|side| reachable_or(side, 0.0));
            DVec2::new(x[0], y[0])
        };

        let held = DVec2::from(follow.hard_zone_around(target, view).clamp(moved.into()));
        pursuit.hard_zone_holds |= on_beat && held == moved;
        let mut held = if pursuit.hard_zone_holds && self.rail.is_none() { held } else { moved };
        if let Some(target) = to_show {
            let view = ViewBox::of(&view.projection);
            pursuit.keeps_in_view = snaps || pursuit.keeps_in_view && !view.is_teleport(from.distance(to), dt);
            if pursuit.keeps_in_view && !view.shows(walls.clamp(held.into()).into(), target) {
                match view.showing_within(held, target, walls) {
                    Some(showing) => {
                        // The walls are applied later. An axis on which they alone decide is left to them.
                        let pushed = (showing - DVec2::from(walls.clamp(held.into()))).abs().cmpgt(view.half * 1e-9);
                        held = DVec2::select(pushed, showing, held);
                    }
                    None => pursuit.keeps_in_view = false,
                }
            }
        } else {
            pursuit.keeps_in_view = false;
        }
        if on_beat {
            // A spring that the hard zone drags goes on at the target's speed.
            let dragged = ((to - from) / dt).map(|side| reachable_or(side, 0.0));
            pursuit.velocity = DVec2::select(held.cmpne(moved), dragged, pursuit.velocity);
            self.focus.iter_mut().for_each(|focus| focus.decide(to.x, view.size()[0]));
            self.rail.iter_mut().for_each(|rail| rail.decide(ends[1], view.wrap));
        }
        self.camera.motion.pursuit = Some(pursuit);
        held
    }
}
