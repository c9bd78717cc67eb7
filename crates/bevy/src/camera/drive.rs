//! Copies a camera's pose between its rig and Bevy's `Transform` and `Projection`.

use super::rig::WrittenPose;
use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Screen},
    mirror::Mirror,
    poses::{Poses, angle_of, position_of, scale_of},
};

pub(crate) fn read_cameras(
    mut cameras: Query<(Entity, &mut CameraRig, Option<&Camera>, Option<&Projection>)>,
    poses: Poses,
) {
    for (entity, mut rig, camera, projection) in &mut cameras {
        let CameraRig { unzoomed_scale, own_rotation, state } = rig.bypass_change_detection();
        let Some(pose) = poses.of(entity) else { continue };
        let scale = Screen::scale_of(projection);
        let unzoomed_scale = unzoomed_scale.get_or_insert(scale);
        let rescaled = *unzoomed_scale * state.written.map_or(1.0, |written| scale / written.scale);
        if rescaled.is_normal() {
            *unzoomed_scale = rescaled;
        }
        if let Some(camera) = camera {
            state.screen.resize(camera);
        }
        state.screen.project(projection, scale_of(&pose) * *unzoomed_scale);

        let Some(written) = state.written else {
            let center = position_of(&pose) + state.screen.center_offset(1.0, angle_of(&pose));
            state.camera.position = center.to_core();
            state.camera.rotation = own_rotation.unwrap_or(angle_of(&pose)).into();
            continue;
        };
        // A parent carries a camera along, unless the camera has something of its own to follow.
        let is_carried = state.followed.is_none() && state.director.live().is_none();
        let last = if is_carried { written.global } else { poses.of_parent(entity) * written.local.compute_affine() };
        let moved = position_of(&pose).as_dvec2() - position_of(&last).as_dvec2();
        state.camera.position = (DVec2::from(state.camera.position) + moved).into();
        state.camera.rotation += f64::from(angle_of(&pose) - angle_of(&last));
    }
}

pub(crate) fn write_cameras(
    mut cameras: Query<(Entity, &mut CameraRig, Option<&mut Camera>, Option<&mut Projection>)>,
    mut poses: Poses,
) {
    for (entity, mut rig, camera, mut projection) in &mut cameras {
        let CameraRig { unzoomed_scale, own_rotation, state } = rig.bypass_change_detection();
        let Some(view) = state.view else { continue };
        let parent = poses.of_parent(entity);
        let Ok(mut transform) = poses.transforms.get_mut(entity) else { continue };
        let zoom = view.zoom() as f32;
        let rotation = view.rotation() as f32;
        *own_rotation = Some(state.camera.rotation as f32);

        let position = Vec2::from_core(view.center()) - state.screen.center_offset(zoom, rotation);
        let in_parent = parent.inverse().transform_point3(position.extend(parent.translation.z)).truncate();
        let local = Transform {
            translation: in_parent.extend(transform.translation.z),
            rotation: Quat::from_rotation_z((rotation - angle_of(&parent)) * parent.matrix3.determinant().signum()),
            scale: transform.scale,
        };
        if local.is_finite() {
            transform.set_if_neq(local);
        }
        let scale = unzoomed_scale.unwrap_or(1.0) / zoom;
        if let Some((camera, projection)) = camera.zip(projection.as_mut())
            && matches!(&**projection, Projection::Orthographic(own) if own.scale != scale)
        {
            rescale(camera.into_inner(), projection, scale, &state.screen);
        }
        let scale = Screen::scale_of(projection.as_deref());
        state.written = Some(WrittenPose { local: *transform, global: parent * transform.compute_affine(), scale });
    }
}

/// Sets the projection's scale and recomputes the camera's matrix. Bevy has applied this frame's projection already, so
/// the zoom would otherwise lag by a frame.
fn rescale(camera: &mut Camera, projection: &mut Projection, scale: f32, screen: &Screen) {
    if let Projection::Orthographic(projection) = projection {
        projection.scale = scale;
    }
    projection.update(screen.logical_size().x, screen.logical_size().y);
    camera.computed.clip_from_view = match &camera.sub_camera_view {
        Some(part) => projection.get_clip_from_view_for_sub(part),
        None => projection.get_clip_from_view(),
    };
}
