//! Core's outlines, drawn with Bevy's gizmos.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_gizmos::{AppGizmoBuilder, config::GizmoConfigGroup, gizmos::Gizmos};
use multiplane_core::{self as engine, View, gizmo::DebugFigure, gizmo::DebugShape};

use crate::{
    MultiplaneSystems,
    bevy_prelude::*,
    camera::{AllZones, CameraRig, Shot},
    mirror::Mirror,
    motion::GridState,
    stage::SharedStage,
};

/// Outlines each camera's zones, bounds, rail and shots, the cells of grids, and the seams of a world that wraps.
#[derive(Clone, Copy, Debug, Default)]
pub struct MultiplaneGizmosPlugin;

/// The group of the plugin's gizmos. Turn the gizmos off or restyle them in Bevy's `GizmoConfigStore`.
#[derive(Debug, Default, Reflect, GizmoConfigGroup)]
#[reflect(Default, Debug)]
pub struct MultiplaneGizmos;

impl Plugin for MultiplaneGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<MultiplaneGizmos>().add_systems(PostUpdate, draw.after(MultiplaneSystems::Parallax));
    }
}

fn draw(
    mut gizmos: Gizmos<MultiplaneGizmos>,
    cameras: Query<(Entity, &CameraRig, &Camera)>,
    shots: Query<(Entity, &Shot, &CameraRig)>,
    grids: Query<(&GridState, &GlobalTransform)>,
    zones: Res<AllZones>,
    mut stage: ResMut<SharedStage>,
    mut shapes: Local<Vec<DebugShape>>,
) {
    if !gizmos.config.enabled {
        return;
    }
    for (entity, rig, _) in cameras.iter().filter(|(.., camera)| camera.is_active) {
        let stage = &mut stage.0;
        let state = &*rig.state;
        state.screen.apply(stage, &mut engine::Camera::default());
        let view = stage.view(&state.camera);

        let mut outlines = engine::Gizmos::new(stage, &state.camera, &mut shapes);
        let own_shots = shots.iter().filter(|(_, shot, _)| shot.director == entity);
        own_shots.for_each(|(.., shot)| outlines.add_shot(&shot.state.camera));
        let live = rig.live_shot().and_then(|shot| shots.get(shot).ok()).map(|(.., shot)| &*shot.state);
        for owner in live.into_iter().chain([state]) {
            let camera = owner.own_shot.as_ref().map_or(&owner.camera, |own| &own.camera);
            let mut outlines = outlines.for_shot(camera);
            outlines.add(camera);
            outlines.add(&owner.behaviors);
            outlines.add(&owner.sequence);
        }
        outlines.add(&zones.index);
        outlines.add(&stage.wrap);
        shapes.drain(..).for_each(|shape| draw_shape(&mut gizmos, &shape, Vec2::ZERO, &view));

        for (grid, pose) in &grids {
            engine::Gizmos::new(stage, &state.camera, &mut shapes).add(&grid.0);
            shapes.drain(..).for_each(|shape| draw_shape(&mut gizmos, &shape, pose.translation().truncate(), &view));
        }
    }
}

fn draw_shape(gizmos: &mut Gizmos<MultiplaneGizmos>, shape: &DebugShape, origin: Vec2, view: &View) {
    /// The least size of an outline on screen, so that a point or a zone with no height still shows.
    const SMALLEST_PIXELS: f64 = 10.0;
    let engine::Color { r, g, b, a } = shape.kind.color();
    let color = Color::srgba_u8(r, g, b, a);
    let smallest = (SMALLEST_PIXELS / view.pixels_per_unit()) as f32;
    let at = |point: [f64; 2]| Vec2::from_core(point) + origin;
    match shape.figure {
        DebugFigure::Line([from, to]) => gizmos.line_2d(at(from), at(to), color),
        DebugFigure::Circle(center, radius) => {
            gizmos.circle_2d(at(center), (radius as f32).max(smallest / 2.0), color).resolution(48);
        }
        DebugFigure::Rect(rect) => {
            // An endless side is cut off out of sight.
            let far = Rect::from_core(view.visible()).inflate(view.size()[0] as f32);
            let end = |point: [f64; 2], far: Vec2| Vec2::select(at(point).is_finite_mask(), at(point), far);
            let outline = Rect::from_corners(end(rect.min, far.min), end(rect.max, far.max));
            let least = if rect.size().contains(&f64::INFINITY) { 0.0 } else { smallest };
            gizmos.rect_2d(outline.center(), outline.size().max(Vec2::splat(least)), color);
        }
        _ => {}
    }
}
