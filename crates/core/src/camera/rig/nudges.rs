//! Asks the behaviours for a nudge at the end of each substep, and interpolates toward that nudge during the next
//! substep.
//!
//! So the nudge follows the same straight lines between the same moments, wherever frames happen to fall.

use glam::DVec2;

use super::call_hook;
use crate::{
    camera::{Adjustment, CameraRig, Hooks, Nudge, SUBSTEP, Slice, StepContext, View},
    math::{Rect, clamp, finite_or, per_axis},
    stage::Stage,
};

/// A fence gives way when the target is this fraction of the way from the view's centre to the view's edge.
const KEPT_WITHIN: f64 = 0.9;

impl CameraRig<'_> {
    /// Interpolates the inputs that the host gives once a frame.
    pub(super) fn advance_inputs(&mut self, slice: Slice, stage: &Stage) {
        call_hook!(self.advance_input(slice.target_part, stage.wrap));
        self.camera.state.picked_ago = self.camera.state.picked_ago.map(|ago| ago + slice.seconds);
    }

    /// Computes the nudge for the next substep. `dt` is the time since the last nudge, or `None` for a cut.
    pub(super) fn renew_nudge(&mut self, dt: Option<f64>, stage: &Stage) {
        let can_nudge = self.can_nudge();
        let state = &mut self.camera.state;
        if self.zoning.is_none() && state.shot_target.is_none() {
            state.climate.goal = None;
        }
        let target = state.target;
        let last = std::mem::replace(&mut state.last_nudged_target, target);
        if !can_nudge {
            state.nudges = [if dt.is_some() { state.nudges[1] } else { Nudge::default() }, Nudge::default()];
            return;
        }
        let moved = last.zip(target).map_or([0.0; 2], |(last, target)| stage.wrap.shortest(last.into(), target.into()));
        let velocity = moved.map(|side| dt.map_or(0.0, |dt| finite_or(side / dt, 0.0)));
        let view = stage.view(self.camera);
        let context =
            StepContext { view, target: target.map(Into::into), velocity, dt: dt.unwrap_or(0.0), is_cut: dt.is_none() };

        let mut nudge = Nudge::default();
        if let Some(zoning) = &mut self.zoning {
            let events = &mut self.camera.events.0;
            let climate = &mut self.camera.state.climate;
            let shot =
                zoning.apply_zones(&mut nudge, climate, &context, self.zones, events, self.bounds.as_deref_mut());
            self.camera.state.pick_shot(shot);
        }
        call_hook!(self.nudge(&mut nudge, &context));
        self.own_step.iter_mut().for_each(|step| step.step(&mut nudge, &context));
        let nudge = nudge.made_valid();
        let nudges = &mut self.camera.state.nudges;
        *nudges = [if context.is_cut { nudge } else { nudges[1] }, nudge];
    }

    /// The nudge when the fraction `phase` of the present substep has passed.
    pub(super) fn nudge_at(&self, phase: f64) -> Nudge {
        Nudge::between(&self.camera.state.nudges, clamp(phase, 0.0, 1.0))
    }

    pub(super) fn present_nudge(&self) -> Nudge {
        self.nudge_at(self.camera.state.substep_time / SUBSTEP)
    }

    /// Replaces the camera's adjustment with just a nudge's zoom and rotation.
    pub(super) fn adjust_by(&mut self, nudge: &Nudge, stage: &Stage) {
        self.camera.adjustment =
            Adjustment { zoom: nudge.zoom, roll: nudge.rotation * stage.motion_scale(), ..Adjustment::default() };
    }
}

/// The part of `walls` that is inside a nudge's fence, or else the part that is nearest to the fence.
pub(super) fn fenced(walls: Rect, Nudge { mut fence, .. }: Nudge, target: DVec2, view: &View) -> Rect {
    if fence == Rect::EVERYTHING {
        return walls;
    }
    let size = view.projection.size();
    let reach = KEPT_WITHIN * if view.rotation() == 0.0 { size * 0.5 } else { DVec2::splat(size.min_element() * 0.35) };
    fence.min = per_axis(|axis| fence.min[axis].min(fence.max[axis]).min(target[axis] + reach[axis]));
    fence.max = per_axis(|axis| fence.max[axis].max(target[axis] - reach[axis]));
    Rect { min: walls.clamp(fence.min), max: walls.clamp(fence.max) }
}
