//! Following, in three stages: the aim is where the camera would ideally be, the goal is the aim as the dead zone and
//! the walls allow it, and the camera eases toward the goal.

use glam::DVec2;

use crate::{
    camera::{CameraRig, Follow, FollowState, Slice, View, ViewBox},
    math::{Rect, decay, ease, per_axis, safe_coordinate},
};

impl CameraRig<'_> {
    /// Where following takes a camera from `position` during a slice. Meanwhile the target goes from one point to
    /// another, and the nudge goes from one offset to another.
    pub(super) fn pursue(
        &mut self,
        position: DVec2,
        [from, to]: [DVec2; 2],
        offsets: [[f64; 2]; 2],
        walls: &Rect,
        view: &View,
        slice: Slice,
    ) -> DVec2 {
        let dt = slice.seconds;
        let mut follow = self.follow.as_deref().copied().unwrap_or_default();
        let [first_offset, last_offset] = offsets.map(|offset| per_axis(|axis| follow.offset[axis] + offset[axis]));
        let own_offset = std::mem::replace(&mut follow.offset, first_offset);
        let snaps = self.camera.state.snaps_to_target();
        if snaps {
            follow.half_life = [0.0; 2];
            follow.dead_zone = [0.0; 2];
        }
        let mut state = match self.camera.state.following {
            Some(state) => state,
            None => self.start_following(&follow, position, from, snaps, view),
        };

        let first_aim = self.aim(&follow, from, state.target_velocity, view);
        let smoothing = decay(follow.look_ahead_half_life, dt);
        let smoothed = |axis: usize| {
            let before = state.target_velocity[axis];
            ease(before, [safe_coordinate((to[axis] - from[axis]) / dt, before); 2], smoothing)
        };
        state.target_velocity = per_axis(smoothed).into();
        if let Some(focus) = &mut self.focus {
            focus.advance(to.x, dt);
        }
        self.camera.state.handover.advance(dt);
        follow.offset = last_offset;
        let last_aim = self.aim(&follow, to, state.target_velocity, view);

        let mut goal = follow.drag_goal(state.goal, [first_aim, last_aim], walls, view);
        let goals = [0, 1].map(|end| DVec2::from(goal.map(|path| path.ends()[end])));
        state.goal = goals[1];
        let to_show = self.target_to_show(view);
        let eased = if let Some(rail) = &mut self.rail {
            let near = if snaps { to } else { position };
            view.wrap.nearest(rail.ride(goals, view.wrap, dt).into(), near.into()).into()
        } else {
            let eases = follow.half_life.iter().all(|&half_life| half_life > 0.0);
            if eases && let Some(polygon) = self.bounds.as_ref().filter(|bounds| bounds.is_polygon()) {
                goal = per_axis(|axis| goal[axis].moved(state.into_polygon[axis]));
                if slice.ends_substep {
                    state.into_polygon = polygon.resting_place(view, state.goal, to_show) - state.goal;
                }
            }
            let [x, y] = per_axis(|axis| follow.close_in(axis, [position[axis], state.velocity[axis]], goal[axis], dt));
            state.velocity = DVec2::new(x[1], y[1]).map(|side| safe_coordinate(side, 0.0));
            DVec2::new(x[0], y[0])
        };

        // A nudge does not move the hard zone, or the nudge could carry the target off the screen.
        follow.offset = own_offset;
        let hard_zone = follow.hard_zone_around(to + self.camera.state.handover.offset(), view);
        let in_hard_zone = DVec2::from(hard_zone.clamp(eased.into()));
        state.hard_zone_holds |= slice.ends_substep && in_hard_zone == eased;
        let mut held = if state.hard_zone_holds && self.rail.is_none() { in_hard_zone } else { eased };
        let shown = to_show.and_then(|target| {
            let view = ViewBox::of(&view.projection);
            let must_show = snaps || state.keeps_in_view && !view.is_teleport(from.distance(to), dt);
            if must_show { keep_in_view(view, held, target, walls) } else { None }
        });
        state.keeps_in_view = shown.is_some();
        held = shown.unwrap_or(held);

        if slice.ends_substep {
            // A spring that is dragged along goes on at the target's speed.
            let target_speed = ((to - from) / dt).map(|side| safe_coordinate(side, 0.0));
            state.velocity = DVec2::select(held.cmpne(eased), target_speed, state.velocity);
            if let Some(focus) = &mut self.focus {
                focus.decide(to.x, view.size()[0]);
            }
            if let Some(rail) = &mut self.rail {
                rail.decide(state.goal, view.wrap);
            }
        }
        self.camera.state.following = Some(state);
        held
    }

    fn start_following(
        &mut self,
        follow: &Follow,
        position: DVec2,
        target: DVec2,
        snaps: bool,
        view: &View,
    ) -> FollowState {
        if let Some(focus) = &mut self.focus {
            focus.advance(target.x, 0.0);
        }
        // With no earlier target, the handover to this target begins where the camera stands.
        if !snaps && self.camera.state.handover.duration > 0.0 {
            self.camera.state.handover.start = position - self.aim(follow, target, DVec2::ZERO, view);
        }
        FollowState { hard_zone_holds: snaps, goal: position, ..FollowState::default() }
    }

    /// The point that the camera would centre on if it had no dead zone, no walls and no lag.
    fn aim(&mut self, follow: &Follow, target: DVec2, velocity: DVec2, view: &View) -> DVec2 {
        let handover = self.camera.state.handover.offset();
        let mut aim = target + follow.framing(view) + follow.lead(velocity, view) + handover;
        if let Some(landing) = &mut self.landing {
            aim.y += landing.track(target.y, view.projection.y_sign) - target.y;
        }
        if let Some(focus) = &self.focus {
            aim.x += focus.offset(view.size()[0]);
        }
        self.attractors.as_ref().map_or(aim, |attractors| attractors.pull(aim, target + handover, view.wrap))
    }
}

/// Moves `position` as far as is needed to show `target` from within the walls. `None` if that cannot be done.
fn keep_in_view(view: ViewBox, position: DVec2, target: DVec2, walls: &Rect) -> Option<DVec2> {
    let within_walls = DVec2::from(walls.clamp(position.into()));
    if view.shows(within_walls, target) {
        return Some(position);
    }
    // The walls are applied later, so an axis on which only the walls decide is left unchanged.
    let showing = view.showing_within(position, target, walls)?;
    Some(DVec2::select((showing - within_walls).abs().cmpgt(view.half * 1e-9), showing, position))
}
