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
        if scale.is_normal() && state.written.is_some_and(|written| scale != written.scale) {
            *unzoomed_scale = scale;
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
        let is_carried = state.followed.is_none() && state.live_shot.is_none();
        let last = if is_carried { written.global } else { poses.of_parent(entity) * written.local.compute_affine() };
        let moved = position_of(&pose).as_dvec2() - position_of(&last).as_dvec2();
        let own = state.own_camera();
        own.position = (DVec2::from(own.position) + moved).into();
        own.rotation += f64::from(angle_of(&pose) - angle_of(&last));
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
            && let Projection::Orthographic(own) = &mut **projection
        {
            own.scale = scale;
            apply_projection(camera.into_inner(), projection, state.screen.logical_size());
        }
        let scale = Screen::scale_of(projection.as_deref());
        state.written = Some(WrittenPose { local: *transform, global: parent * transform.compute_affine(), scale });
    }
}

/// Recomputes a camera's matrix for a viewport of this logical size. Bevy has applied this frame's projection already,
/// so a change would otherwise lag by a frame.
pub(super) fn apply_projection(camera: &mut Camera, projection: &mut Projection, size: Vec2) {
    projection.update(size.x, size.y);
    camera.computed.clip_from_view = match &camera.sub_camera_view {
        Some(part) => projection.get_clip_from_view_for_sub(part),
        None => projection.get_clip_from_view(),
    };
}
