//! Turns a camera's position into the view that is shown. The phases are bounds, a group's members, a sequence, shake
//! and pixel snapping.

use glam::DVec2;

use crate::{
    camera::{Bounds, Camera, CameraRig, Scaling, SequencePose, Shake, View},
    math::{Rect, bisect, clamp},
    scene::LookMix,
    stage::Stage,
};

impl Bounds {
    /// Moves the camera the least distance that brings its view inside the bounds.
    pub fn confine(&self, camera: &mut Camera, stage: &Stage) {
        let view = stage.view(camera);
        camera.move_to(self.place(&view, camera.pose(stage.wrap).unwrapped.into()).0.into(), stage.wrap);
    }
}

impl CameraRig<'_> {
    pub(crate) fn finish(&mut self, stage: &Stage) {
        let nudge = self.present_nudge();
        self.adjust_by(&nudge, stage);
        self.camera.settle(stage.wrap);
        self.camera.state.bounds = self.bounds.as_ref().map(|bounds| bounds.rect());
        self.apply_bounds(stage);
        self.show_members(stage);
        if self.camera.state.following.is_none() && nudge.offset != [0.0; 2] {
            self.show(stage.view(self.camera).unwrapped + DVec2::from(nudge.offset), true, stage);
        }
        let trauma = self.apply_sequence(stage);
        self.apply_shake(trauma, stage);
        self.camera.adjustment.grids = self.camera.state.shot_grids;
        self.apply_snap(stage);
    }

    fn apply_bounds(&mut self, stage: &Stage) {
        let Some(bounds) = &self.bounds else { return };
        self.camera.adjustment.zoom *= bounds.zoom_needed(&stage.view(self.camera));
        let view = stage.view(self.camera);
        let shown = bounds.shown(&view, view.unwrapped, self.target_in_view(&view, view.unwrapped));
        // In a polygon, a camera that follows may pass through walls while its view goes round them. If the walls
        // stopped the camera too, the camera could be trapped behind one.
        if !bounds.is_polygon() || self.camera.state.following.is_none() {
            self.camera.move_to(bounds.place(&view, view.unwrapped).0.into(), stage.wrap);
        }
        self.camera.adjustment.offset = shown - DVec2::from(self.camera.pose(stage.wrap).unwrapped);
    }

    /// Zooms the view out where a group's eased zoom would lose a member. The easing goes on underneath.
    fn show_members(&mut self, stage: &Stage) {
        if self.is_on_rail_or_scrolling() {
            return;
        }
        let Some(group) = &mut self.group else { return };
        let eased = stage.view(self.camera);
        let factor = group.zoom_to_show_members(self.camera.zoom, &eased);
        if factor == 1.0 {
            return;
        }
        let members = group.extent(&eased);
        self.camera.adjustment.zoom *= factor;
        let Some(bounds) = &self.bounds else { return };
        self.camera.adjustment.zoom *= bounds.zoom_needed(&stage.view(self.camera));
        let view = stage.view(self.camera);
        let center = if bounds.is_polygon() {
            let position = DVec2::from(self.camera.pose(stage.wrap).unwrapped);
            bounds.shown(&view, position, self.target_in_view(&view, position))
        } else {
            // The view moves no farther than it has grown, so there is no jump when the growth begins.
            let growth = view.projection.half_extent() - eased.projection.half_extent();
            let placed = bounds.centers_opened_to(&members, &view).clamp(view.unwrapped.into());
            Rect::around(view.unwrapped, growth).clamp(placed).into()
        };
        self.camera.adjustment.offset += center - view.unwrapped;
    }

    /// Moves the view to a centre, or as near as the bounds allow.
    fn show(&mut self, center: DVec2, is_bounded: bool, stage: &Stage) {
        let bounds = self.bounds.as_ref().filter(|_| is_bounded);
        self.camera.adjustment.zoom *= bounds.map_or(1.0, |bounds| bounds.zoom_needed(&stage.view(self.camera)));
        let view = stage.view(self.camera);
        self.camera.adjustment.offset += bounds.map_or(center, |bounds| bounds.place(&view, center).0) - view.unwrapped;
    }

    /// Shows what the sequence asks for, and returns the trauma that the sequence adds.
    fn apply_sequence(&mut self, stage: &Stage) -> f64 {
        self.camera.state.climate.sequence = LookMix::default();
        let Some(sequence) = &self.sequence else { return 0.0 };
        let view = stage.view(self.camera);
        let is_bounded = !sequence.free;
        let nearness = view.lens.focus.map_or(1.0, |focus| 1.0 / focus.depth);
        let own =
            SequencePose { center: view.unwrapped, zoom: view.zoom(), nearness, trauma: 0.0, look: LookMix::default() };

        // A goal is moved inside the bounds first, so that the view eases into a wall. Where the wall stops the view
        // depends on the zoom.
        let zoom = sequence.pose(own, stage.wrap, |center| center).zoom;
        let zoomed = View::with_zoom_factor(stage, self.camera, zoom / own.zoom);
        let bounds = self.bounds.as_ref().filter(|_| is_bounded);
        let shown =
            sequence.pose(own, stage.wrap, |center| bounds.map_or(center, |bounds| bounds.place(&zoomed, center).0));
        self.camera.state.climate.sequence = shown.look;
        self.camera.adjustment.focus = (shown.nearness != own.nearness).then(|| 1.0 / shown.nearness.max(0.0));
        if (shown.center, shown.zoom) != (own.center, own.zoom) {
            self.camera.adjustment.zoom *= shown.zoom / own.zoom;
            self.show(shown.center, is_bounded, stage);
        }
        shown.trauma
    }

    fn apply_shake(&mut self, sequence_trauma: f64, stage: &Stage) {
        let Some(shake) = self.shake.as_deref().copied().or_else(|| (sequence_trauma > 0.0).then(Shake::default))
        else {
            return;
        };
        let view = stage.view(self.camera);
        let strength = clamp(stage.shake_strength, 0.0, 10.0) * stage.motion_scale();
        let (mut offset, mut roll) = shake.jolt(&view);
        if let Some(sequence) = self.sequence.as_ref().filter(|_| sequence_trauma > 0.0) {
            let (more_offset, more_roll) = shake.at(sequence_trauma, sequence.time).jolt(&view);
            offset += more_offset;
            roll += more_roll;
        }
        let roll = if self.shows_pixel_art() && shake.roll.is_none() { 0.0 } else { roll };
        let jolt = (offset * strength, roll * strength);
        let (offset, roll) = match &self.bounds {
            Some(bounds) if !shake.free && !self.is_freed_by_sequence() && jolt != (DVec2::ZERO, 0.0) => {
                jolt_within(jolt, bounds, &view)
            }
            _ => jolt,
        };
        self.camera.adjustment.offset += offset;
        self.camera.adjustment.roll += roll;
    }

    fn apply_snap(&mut self, stage: &Stage) {
        let is_freed = self.is_freed_by_sequence();
        let Some(snap) = &mut self.snap else { return };
        let view = stage.view(self.camera);
        let shakes_freely = self.shake.as_ref().is_some_and(|shake| shake.free && shake.jolt(&view).0 != DVec2::ZERO);
        let bounds = if shakes_freely || is_freed { None } else { self.bounds.as_deref() };
        let walls = bounds.map_or(Rect::EVERYTHING, |bounds| bounds.centers(&view, view.unwrapped));
        let target = self.camera.state.target.or(self.camera.state.shot_target);
        let (mut center, grids) = snap.snap(&view, target, &walls);
        if let Some(polygon) = bounds.filter(|bounds| bounds.is_polygon()) {
            center = on_grid_inside(center, grids.scroll, polygon, &view);
        }
        self.camera.adjustment.offset += center - view.unwrapped;
        self.camera.adjustment.grids = Some(grids);
    }

    /// Whether a sequence may have taken the view outside the bounds.
    fn is_freed_by_sequence(&self) -> bool {
        self.sequence.as_ref().is_some_and(|sequence| sequence.free && sequence.holds_the_view())
    }

    fn shows_pixel_art(&self) -> bool {
        let state = &self.camera.state;
        let snaps = self.snap.is_some() || state.shot_grids.is_some() || state.director_snaps;
        snaps || matches!(self.camera.scaling, Scaling::Integer(_))
    }
}

/// As much of a shake's offset and roll as keeps the view inside the bounds. The view slides along a wall, and turns
/// only as far as there is room.
fn jolt_within((offset, roll): (DVec2, f64), bounds: &Bounds, view: &View) -> (DVec2, f64) {
    const SEARCH_STEPS: u32 = 16;
    let (rest, fitted) = bounds.place(view, view.unwrapped);
    if rest.distance(view.unwrapped) > view.size()[1] * 1e-4 {
        // The view is gliding through a gap that it does not fit.
        return (offset, 0.0);
    }
    let attempt = |part: f64| {
        let mut turned = *view;
        turned.projection.rotation += roll * part;
        let (center, fits) = bounds.place(&turned, rest + offset);
        let reach = (offset.length() + (roll * part).abs() * view.projection.size().length()) * 1.5;
        ((fits || !fitted) && center.distance(rest) <= reach + 1e-9).then_some((center - rest, roll * part))
    };
    if !fitted {
        return attempt(0.0).unwrap_or_default();
    }
    let partial = || bisect(SEARCH_STEPS, attempt).map(|(_, jolt)| jolt);
    attempt(1.0).or_else(partial).or_else(|| attempt(0.0)).unwrap_or_default()
}

/// Snapping can take a view that touches a polygon's edge just over that edge. Returns the nearest point of the grid at
/// which the view is inside.
fn on_grid_inside(snapped: DVec2, step: f64, bounds: &Bounds, view: &View) -> DVec2 {
    const FARTHEST_STEPS: i32 = 3;
    let is_inside = |center: &DVec2| bounds.polygon_holds(view, *center);
    if is_inside(&snapped) || !is_inside(&view.unwrapped) {
        return snapped;
    }
    let steps = -FARTHEST_STEPS..=FARTHEST_STEPS;
    let around =
        steps.clone().flat_map(|y| steps.clone().map(move |x| snapped + DVec2::new(x.into(), y.into()) * step));
    let distance = |center: &DVec2| center.distance_squared(view.unwrapped);
    around.filter(is_inside).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(snapped)
}
