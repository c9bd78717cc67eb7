//! Integer scaling for pixel art.

use bevy_camera::{ScalingMode, Viewport};
use multiplane_core as engine;

use super::drive::apply_projection;
use crate::{bevy_prelude::*, stage::SharedStage};

/// Shows exactly this many pixels of art, at the largest whole scale that fits the window, with a letterbox around them.
///
/// The plugin sets the camera's viewport and its projection's scaling mode, and removes the viewport when you remove
/// this component. Add [`PixelSnap`](crate::PixelSnap) and `Msaa::Off` too.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct IntegerScaling(pub UVec2);

pub(crate) fn scale_by_integers(
    mut cameras: Query<(&mut Camera, &mut Projection, Option<&IntegerScaling>)>,
    mut removed: RemovedComponents<IntegerScaling>,
    mut stage: ResMut<SharedStage>,
) {
    let mut released = cameras.iter_many_mut(removed.read());
    while let Some((mut camera, ..)) = released.fetch_next() {
        camera.viewport = None;
    }
    for (mut camera, mut projection, scaling) in &mut cameras {
        let Some((&IntegerScaling(art), window)) = scaling.zip(camera.physical_target_size()) else { continue };
        let model = engine::Camera::default().with_scaling(engine::Scaling::Integer(art.into()));
        stage.0.screen_size = window.into();
        let letterbox = stage.0.view(&model).viewport();
        let wanted = [letterbox.origin, letterbox.size].map(UVec2::from);
        let Vec2 { x: width, y: height } = art.as_vec2();
        let Projection::Orthographic(own) = &*projection else { continue };
        let is_set = matches!(own.scaling_mode, ScalingMode::Fixed { width: x, height: y } if [x, y] == [width, height])
            && camera.viewport.as_ref().is_some_and(|own| [own.physical_position, own.physical_size] == wanted);
        if is_set || wanted[1].min(art).min_element() == 0 {
            continue;
        }
        camera.viewport =
            Some(Viewport { physical_position: wanted[0], physical_size: wanted[1], ..Default::default() });
        if let Projection::Orthographic(own) = &mut *projection {
            own.scaling_mode = ScalingMode::Fixed { width, height };
        }
        apply_projection(&mut camera, &mut projection, art.as_vec2());
    }
}
