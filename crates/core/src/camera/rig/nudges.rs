//! Asks the behaviours for a nudge where each substep ends, and goes over to it during the next.
//!
//! So a nudge is the same straight line between the same moments, wherever frames happen to fall.

use glam::DVec2;

use super::step::{SUBSTEP, Slice};
use crate::{
    camera::{Adjustment, CameraRig, Moment, Nudge, View},
    math::{Rect, clamp, finite_or, per_axis},
    stage::Stage,
};

/// A fence gives way when the target is this far from the view's centre to its edge.
const KEPT_WITHIN: f64 = 0.9;

impl CameraRig<'_> {
    /// Moves on what the host gives once a frame.
    pub(super) fn advance_inputs(&mut self, slice: Slice, stage: &Stage) {
        self.vehicle.iter_mut().for_each(|vehicle| vehicle.advance(slice.target_part));
        self.split.iter_mut().for_each(|split| split.advance(slice.target_part, stage.wrap));
        self.camera.state.picked_ago = self.camera.state.picked_ago.map(|ago| ago + slice.seconds);
    }

    /// With no `dt`, it is a cut.
    pub(super) fn renew_nudge(&mut self, dt: Option<f64>, stage: &Stage) {
        let state = &mut self.camera.state;
        let (target, last) = (state.target, std::mem::replace(&mut state.last_nudged_target, state.target));
        if self.vehicle.is_none()
            && self.zoning.is_none()
            && self.split.is_none()
            && self.rail.is_none()
            && self.own_step.is_none()
        {
            state.nudges = [if dt.is_some() { state.nudges[1] } else { Nudge::default() }, Nudge::default()];
            return;
        }
        let moved = last.zip(target).map_or([0.0; 2], |(last, target)| stage.wrap.shortest(last.into(), target.into()));
        let velocity = moved.map(|side| dt.map_or(0.0, |dt| finite_or(side / dt, 0.0)));
        let view = stage.view(self.camera);
        let moment =
            Moment { view, target: target.map(Into::into), velocity, dt: dt.unwrap_or(0.0), is_cut: dt.is_none() };

        let mut nudge = Nudge::default();
        if let Some(zoning) = &mut self.zoning {
            zoning.nudge(&mut nudge, &moment, self.zones, self.camera, self.bounds.as_deref_mut());
        }
        self.rail.iter().for_each(|rail| rail.nudge(&mut nudge));
        self.vehicle.iter_mut().for_each(|vehicle| vehicle.nudge(&mut nudge, &moment));
        self.split.iter_mut().for_each(|split| split.nudge(&mut nudge, &moment));
        self.own_step.iter_mut().for_each(|step| step.step(&mut nudge, &moment));
        let (nudge, nudges) = (nudge.made_valid(), &mut self.camera.state.nudges);
        *nudges = [if moment.is_cut { nudge } else { nudges[1] }, nudge];
    }

    /// The nudge after this part of the present substep.
    pub(super) fn nudge_at(&self, phase: f64) -> Nudge {
        Nudge::between(&self.camera.state.nudges, clamp(phase, 0.0, 1.0))
    }

    pub(super) fn present_nudge(&self) -> Nudge {
        self.nudge_at(self.camera.state.substep_time / SUBSTEP)
    }

    /// Leaves the camera with a nudge's zoom and turn, and no other adjustment.
    pub(super) fn adjust_by(&mut self, nudge: &Nudge, stage: &Stage) {
        self.camera.adjustment =
            Adjustment { zoom: nudge.zoom, roll: nudge.rotation * stage.motion_scale(), ..Adjustment::default() };
    }
}

/// The part of `walls` that is inside a nudge's fence, or else nearest to it.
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
