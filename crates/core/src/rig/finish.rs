//! From a camera's position to the view that is shown: bounds, then shake, then snapping.

use glam::DVec2;

use super::CameraRig;
use crate::{Bounds, Rect, Scaling, Stage, View, camera::Adjustment, geometry::clamp};

impl CameraRig<'_> {
    pub(super) fn finish(&mut self, stage: &Stage) {
        self.camera.adjustment = Adjustment::default();
        self.camera.settle(stage.wrap);
        self.camera.motion.bounds = self.bounds.as_ref().map(|bounds| bounds.rect());
        if let Some(bounds) = &self.bounds {
            self.camera.adjustment.zoom = bounds.zoom_needed(&stage.view(self.camera));
            let view = stage.view(self.camera);
            let shown = bounds.shown(&view, view.unwrapped, self.target_in_view(&view, view.unwrapped));
            // A camera that follows keeps its own way through a polygon, or a wall could trap it behind its target.
            if !bounds.is_polygon() || self.camera.motion.pursuit.is_none() {
                self.camera.move_to(bounds.place(&view, view.unwrapped).0.into(), stage.wrap);
            }
            self.camera.adjustment.offset = shown - DVec2::from(self.camera.pose(stage.wrap).unwrapped);
        }

        if let Some(shake) = &self.shake {
            let (view, strength) = (stage.view(self.camera), clamp(stage.shake_strength, 0.0, 10.0));
            let (offset, roll) = shake.jolt(&view);
            let roll = if self.shows_pixel_art() && shake.has_default_roll() { 0.0 } else { roll };
            let jolt = (offset * strength, roll * strength);
            let walls = self.bounds.as_deref().filter(|_| !shake.free && jolt != (DVec2::ZERO, 0.0));
            let (offset, roll) = walls.map_or(jolt, |bounds| contained(jolt, bounds, &view));
            (self.camera.adjustment.offset, self.camera.adjustment.roll) =
                (self.camera.adjustment.offset + offset, roll);
        }

        let (target_of_shot, grids_of_shot) = self.camera.motion.of_shot;
        self.camera.adjustment.grids = grids_of_shot;
        if let Some(snap) = &mut self.snap {
            let (view, target) = (stage.view(self.camera), self.camera.motion.target.or(target_of_shot));
            let is_free = self.shake.as_ref().is_some_and(|shake| shake.free && shake.jolt(&view).0 != DVec2::ZERO);
            let walls = self
                .bounds
                .as_ref()
                .filter(|_| !is_free)
                .map_or(Rect::EVERYTHING, |bounds| bounds.centers(&view, view.unwrapped));
            let (mut center, grids) = snap.snap(&view, target, &walls);
            if let Some(polygon) = self.bounds.as_deref().filter(|bounds| bounds.is_polygon() && !is_free) {
                center = on_grid_inside(center, grids.scroll, polygon, &view);
            }
            self.camera.adjustment.offset += center - view.unwrapped;
            self.camera.adjustment.grids = Some(grids);
        }
    }

    fn shows_pixel_art(&self) -> bool {
        let motion = &self.camera.motion;
        let snaps = self.snap.is_some() || motion.of_shot.1.is_some() || motion.director_snaps;
        snaps || matches!(self.camera.scaling, Scaling::Integer(_))
    }
}

/// As much of a jolt as keeps the view inside. It slides along a wall, and turns only as far as there is room to.
fn contained((offset, roll): (DVec2, f64), bounds: &Bounds, view: &View) -> (DVec2, f64) {
    const HALVINGS: u32 = 16;
    let (rest, fitted) = bounds.place(view, view.unwrapped);
    if rest.distance(view.unwrapped) > view.size()[1] * 1e-4 {
        // It is gliding through a gap that it does not fit.
        return (offset, 0.0);
    }
    let attempt = |part: f64| {
        let mut turned = *view;
        turned.projection.rotation += roll * part;
        let (center, fits) = bounds.place(&turned, rest + offset);
        let reach = (offset.length() + (roll * part).abs() * view.projection.size().length()) * 1.5;
        ((fits || !fitted) && center.distance(rest) <= reach + 1e-9).then_some((center - rest, roll * part))
    };
    let whole = attempt(if fitted { 1.0 } else { 0.0 });
    whole.unwrap_or_else(|| {
        let (mut best, mut part, mut step) = (attempt(0.0).unwrap_or_default(), 0.0, 0.5);
        for _ in 0..HALVINGS * u32::from(fitted) {
            if let Some(allowed) = attempt(part + step) {
                (best, part) = (allowed, part + step);
            }
            step *= 0.5;
        }
        best
    })
}

/// Snapping can take a view that touches an edge just over it. This is the nearest point of the grid that does not.
fn on_grid_inside(snapped: DVec2, step: f64, bounds: &Bounds, view: &View) -> DVec2 {
    const FARTHEST_STEPS: i32 = 3;
    let is_inside = |center: &DVec2| bounds.polygon_holds(view, *center);
    if is_inside(&snapped) || !is_inside(&view.unwrapped) {
        return snapped;
    }
    let steps = -FARTHEST_STEPS..=FARTHEST_STEPS;
    let around =
        steps.clone().flat_map(|y| steps.clone().map(move |x| snapped + DVec2::new(x.into(), y.into()) * step));
    let away = |center: DVec2| center.distance_squared(view.unwrapped);
    let nearer = |best: Option<DVec2>, center: DVec2| {
        Some(center).filter(|&center| best.is_none_or(|best| away(center) < away(best))).filter(is_inside).or(best)
    };
    around.fold(None, nearer).unwrap_or(snapped)
}
