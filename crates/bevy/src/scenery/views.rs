//! What each 2D camera sees, whether a rig or the game moves that camera.

use std::cmp::Reverse;

use bevy_camera::{Camera2d, RenderTarget};
use multiplane_core as engine;

use super::placements::CameraView;
use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Screen},
    mirror::Mirror,
    poses::{angle_of, position_of, scale_of},
    scenery::Placements,
    stage::SharedStage,
};

pub(crate) fn find_views(
    cameras: Query<
        (Entity, &Camera, &Projection, &GlobalTransform, Option<&RenderLayers>, Option<&CameraRig>),
        With<Camera2d>,
    >,
    rigs: Query<&CameraRig>,
    targets: Query<(&Camera, &RenderTarget)>,
    mut stage: ResMut<SharedStage>,
    mut placements: ResMut<Placements>,
    mut unrigged: Local<EntityHashMap<(engine::Camera, Screen)>>,
) {
    unrigged.retain(|&entity, _| cameras.contains(entity) && !rigs.contains(entity));
    placements.views.clear();
    for (entity, camera, projection, pose, layers, rig) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let mut laps = DVec2::ZERO;
        let view = rig.and_then(|rig| rig.state.view).unwrap_or_else(|| {
            let (core, screen) = unrigged.entry(entity).or_default();
            let pose = pose.affine();
            screen.resize(camera);
            screen.project(Some(projection), scale_of(&pose) * Screen::scale_of(Some(projection)));
            screen.apply(&mut stage.0, core);
            core.position = (position_of(&pose) + screen.center_offset(1.0, angle_of(&pose))).to_core();
            laps = DVec2::from(core.position) - DVec2::from(stage.0.wrap.wrap(core.position));
            core.rotation = angle_of(&pose).into();
            // A step counts the laps of a world that wraps.
            engine::CameraRig::new(core).step(None, &stage.0, 0.0);
            stage.0.view(core)
        });
        let live_shot = rig.and_then(|rig| rigs.get(rig.live_shot()?).ok());
        placements.views.push(CameraView {
            camera: entity,
            view,
            laps,
            layers: layers.cloned().unwrap_or_default(),
            followed: rig.and_then(|rig| rig.state.followed),
            snaps: rig.iter().chain(&live_shot).any(|rig| rig.state.behaviors.snap.is_some()),
        });
    }
    // The main camera is the largest of those that draw to a window, so a minimap never is.
    let rank = |(camera, target): (&Camera, &RenderTarget)| {
        let area = camera.physical_viewport_size().map(|size| size.as_u64vec2().element_product());
        (!matches!(target, RenderTarget::Window(_)), Reverse(area), camera.order)
    };
    placements.views.sort_by_key(|view| (targets.get(view.camera).ok().map(rank), view.camera));
}
