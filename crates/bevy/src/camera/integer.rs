//! Integer scaling for pixel art.

use bevy_camera::{OrthographicProjection, ScalingMode, Viewport};
use bevy_math::URect;
use multiplane_core as engine;

use super::drive::apply_projection;
use crate::{bevy_prelude::*, stage::SharedStage};

/// Shows this many world units at the largest whole scale that fits, with a letterbox around them.
///
/// The plugin shrinks the camera's viewport to that size, inside any viewport that you set, and replaces the
/// projection's scaling mode. Removing this component restores both. Add [`PixelSnap`](crate::PixelSnap) and
/// `Msaa::Off` too.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct IntegerScaling(pub UVec2);

/// What the game had set before integer scaling replaced it.
pub(crate) struct Replaced {
    viewport: Option<Viewport>,
    scaling_mode: ScalingMode,
    /// The viewport that the plugin last set. Any other viewport is the game's doing.
    written: Option<URect>,
}

pub(crate) fn scale_by_integers(
    mut cameras: Query<(Entity, &mut Camera, &mut Projection, Option<&IntegerScaling>)>,
    mut stage: ResMut<SharedStage>,
    mut replaced: Local<EntityHashMap<Replaced>>,
) {
    replaced.retain(|&entity, _| cameras.contains(entity));
    for (entity, mut camera, mut projection, scaling) in &mut cameras {
        let Projection::Orthographic(OrthographicProjection { scaling_mode, .. }) = *projection else { continue };
        let Some(window) = camera.physical_target_size() else { continue };
        let area = camera.viewport.as_ref().and(camera.physical_viewport_rect());
        if let Some(own) = replaced.get_mut(&entity).filter(|own| !is_written(own, area, window)) {
            own.viewport.clone_from(&camera.viewport);
        }
        let Some(&IntegerScaling(art)) = scaling.filter(|scaling| scaling.0.min_element() > 0) else {
            if let Some(own) = replaced.remove(&entity) {
                set(&mut camera, &mut projection, own.viewport, own.scaling_mode, window);
            }
            continue;
        };
        let remember = || Replaced { viewport: camera.viewport.clone(), scaling_mode, written: None };
        let own = replaced.entry(entity).or_insert_with(remember);
        let mut room = own.viewport.clone().unwrap_or(Viewport { physical_size: window, ..Default::default() });
        room.clamp_to_size(window);
        stage.0.screen_size = room.physical_size.into();
        let model = engine::Camera::default().with_scaling(engine::Scaling::Integer(art.into()));
        let letterbox = stage.0.view(&model).viewport();
        let physical_position = room.physical_position + UVec2::from(letterbox.origin);
        let wanted = URect::from_corners(physical_position, physical_position + UVec2::from(letterbox.size));
        let Vec2 { x: width, y: height } = art.as_vec2();
        let is_fixed = matches!(scaling_mode, ScalingMode::Fixed { width: x, height: y } if [x, y] == [width, height]);
        if !wanted.is_empty() && (area != Some(wanted) || !is_fixed) {
            let viewport = Viewport { physical_position, physical_size: wanted.size(), ..room };
            set(&mut camera, &mut projection, Some(viewport), ScalingMode::Fixed { width, height }, window);
        }
        own.written = camera.viewport.as_ref().and(camera.physical_viewport_rect());
    }
}

/// Whether `area` is the plugin's last viewport, which Bevy cuts down when a window shrinks.
fn is_written(own: &Replaced, area: Option<URect>, window: UVec2) -> bool {
    let clamped = |written: URect| {
        let mut viewport =
            Viewport { physical_position: written.min, physical_size: written.size(), ..Default::default() };
        viewport.clamp_to_size(window);
        URect::from_corners(viewport.physical_position, viewport.physical_position + viewport.physical_size)
    };
    area == own.written || area == own.written.map(clamped)
}

fn set(
    camera: &mut Camera,
    projection: &mut Projection,
    mut viewport: Option<Viewport>,
    mode: ScalingMode,
    window: UVec2,
) {
    viewport.iter_mut().for_each(|viewport| viewport.clamp_to_size(window));
    camera.viewport = viewport;
    if let Projection::Orthographic(own) = projection {
        own.scaling_mode = mode;
    }
    if let Some(size) = camera.logical_viewport_size().filter(|size| size.min_element() > 0.0) {
        apply_projection(camera, projection, size);
    }
}
