//! Where the thing that the camera follows is: one target or a group's middle, on the right lap of a world that wraps.

use glam::DVec2;

use super::call_hook;
use crate::{
    camera::{Bounds, CameraRig, Handover, Hooks, Slice, View, ViewBox},
    scene::WorldWrap,
    stage::Stage,
};

impl CameraRig<'_> {
    /// Where the target is at the start and at the end of a slice. `None` if there is nothing to follow.
    pub(super) fn target_path(&mut self, target: Option<DVec2>, slice: Slice, stage: &Stage) -> Option<[DVec2; 2]> {
        let (destination, part) = match &mut self.group {
            Some(group) => {
                group.advance(slice.target_part, slice.seconds, &stage.view(self.camera));
                (group.followed_point(stage.wrap), 1.0)
            }
            None => (target, slice.target_part),
        };
        self.retarget_if_group_changed(destination.is_some());

        let mut near = self.camera.pose(stage.wrap).unwrapped;
        if let Some(bounds) = &self.bounds
            && !self.camera.jumped_since_last_step()
        {
            near = bounds.middle_of_reach(near, stage.wrap);
        }
        let Some(destination) = destination else {
            let state = &mut self.camera.state;
            state.retarget.get_or_insert(0.0);
            state.travels |= state.following.take().is_some();
            state.target = None;
            return None;
        };
        let wrap = if self.camera.continuous { stage.wrap } else { WorldWrap::NONE };
        let destination = DVec2::from(wrap.nearest(destination.into(), near));

        // The target's last position is on that same lap unless the host has moved the camera. During a handover the
        // camera is near the point that it follows in the target's place, which can be half a world from the target.
        let near = (DVec2::from(near) - self.camera.state.handover.offset()).into();
        let remembered = self.camera.state.target;
        let last = remembered.map(|last| DVec2::from(stage.wrap.nearest(last.into(), near)));
        let from = match (self.camera.state.retarget.take(), last.zip(remembered)) {
            (None, Some((last, remembered))) => {
                self.shift_by_laps(last - remembered);
                last
            }
            (seconds, _) => {
                self.change_target(last, destination, seconds.unwrap_or(0.0));
                destination
            }
        };
        let to = DVec2::from(stage.wrap.nearest(destination.into(), from.into()));
        let to = if part < 1.0 { from.lerp(to, part) } else { to };
        self.camera.state.target = Some(to);
        Some([from, to])
    }

    /// Treats gaining or losing a group as a change of target.
    fn retarget_if_group_changed(&mut self, has_members: bool) {
        let new_group = self.group.as_ref().filter(|group| group.is_starting() && has_members);
        let lost_group = self.camera.state.had_group && self.group.is_none();
        self.camera.state.had_group = self.group.is_some();
        if self.camera.state.started && (new_group.is_some() || lost_group) {
            let asked = self.camera.state.retarget.filter(|&seconds| seconds > 0.0);
            self.camera.retarget(asked.or(new_group.map(|group| group.fade_time)).unwrap_or(0.0));
        }
    }

    fn change_target(&mut self, old: Option<DVec2>, new: DVec2, duration: f64) {
        let state = &mut self.camera.state;
        let start = old.map_or(DVec2::ZERO, |old| old + state.handover.offset() - new);
        state.handover = if duration > 0.0 { Handover { start, progress: 0.0, duration } } else { Handover::default() };
        if let Some(following) = &mut state.following {
            following.hard_zone_holds = false;
            following.keeps_in_view = false;
        }
        call_hook!(self.on_retarget(new));
    }

    fn shift_by_laps(&mut self, laps: DVec2) {
        if let Some(following) = &mut self.camera.state.following {
            following.goal += laps;
        }
        call_hook!(self.on_lap(laps));
    }

    /// The target, if this camera is responsible for keeping the target in view.
    pub(super) fn target_to_show(&self, view: &View) -> Option<DVec2> {
        let state = &self.camera.state;
        let target = state.target.or(state.shot_target)?;
        // Plain following lags by exactly what the half-life gives, however far, unless a hard zone limits the lag.
        let follow = self.follow.as_deref().copied().unwrap_or_default();
        let lag_is_limited = (0..2).all(|axis| follow.hard_zone[axis] <= 1.0 || follow.half_life[axis] <= 0.0);
        let is_bounded = self.bounds.as_ref().is_some_and(|bounds| bounds.is_polygon() || lag_is_limited);
        let is_kept = is_bounded || self.is_directed(view);
        if !is_kept || self.is_on_rail_or_scrolling() || state.handover.offset() != DVec2::ZERO {
            return None;
        }
        // An offset may put the target off screen on purpose.
        ViewBox::of(&view.projection)
            .shows(follow.framing(view) + DVec2::from(state.nudges[0].offset), DVec2::ZERO)
            .then_some(target)
    }

    /// Whether a nudge or a zone's room is changing the camera, so that more than the camera's lag could lose the
    /// target.
    fn is_directed(&self, view: &View) -> bool {
        self.camera.state.nudges.iter().any(|nudge| nudge.changes(view))
            || self.zoning.is_some() && self.bounds.as_deref().is_some_and(Bounds::is_among_rooms)
    }

    /// Whether a rail or forced scrolling decides where the camera goes, even if the target then leaves the view.
    pub(super) fn is_on_rail_or_scrolling(&self) -> bool {
        self.rail.is_some() || self.scroll.is_some()
    }

    /// The [target to show](Self::target_to_show), if a view centred on `position` shows it.
    pub(super) fn target_in_view(&self, view: &View, position: DVec2) -> Option<DVec2> {
        self.target_to_show(view).filter(|&target| ViewBox::of(&view.projection).shows(position, target))
    }
}
