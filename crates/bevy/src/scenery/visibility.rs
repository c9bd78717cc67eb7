//! Shows each camera only what has been placed for that camera. Filtering the visible entities leaves all render layers
//! free for the game.

use bevy_camera::visibility::VisibleEntities;

use crate::{bevy_prelude::*, scenery::Placements};

/// The one camera that may see an entity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OnlyFor(pub Entity);

pub(crate) fn hide_from_other_cameras(
    mut cameras: Query<(Entity, &Camera, &mut VisibleEntities)>,
    owners: Query<&OnlyFor>,
    placements: Res<Placements>,
) {
    if placements.hidden.is_empty() && cameras.iter().filter(|(_, camera, _)| camera.is_active).count() < 2 {
        return;
    }
    for (camera, _, mut visible) in cameras.iter_mut().filter(|(_, camera, _)| camera.is_active) {
        for entities in visible.entities.values_mut() {
            entities.retain(|&entity| {
                owners
                    .get(entity)
                    .map_or_else(|_| !placements.hidden.contains(&(camera, entity)), |owner| owner.0 == camera)
            });
        }
    }
}
