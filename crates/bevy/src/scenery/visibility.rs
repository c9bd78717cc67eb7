//! Shows each camera only what has been placed for that camera. Filtering the visible entities leaves all render layers
//! free for the game.

use bevy_camera::visibility::VisibleEntities;

use crate::{bevy_prelude::*, scenery::Placements};

/// The one camera that may see an entity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OnlyFor(pub Entity);

/// Decides whether an entity stands where a camera should see it.
#[derive(SystemParam)]
pub(crate) struct Sight<'w, 's> {
    owners: Query<'w, 's, &'static OnlyFor>,
    placements: Res<'w, Placements>,
}

impl Sight<'_, '_> {
    pub fn is_for(&self, camera: Entity, entity: Entity) -> bool {
        match self.owners.get(entity) {
            Ok(owner) => owner.0 == camera,
            Err(_) => !self.placements.hidden.contains_key(&(camera, entity)),
        }
    }
}

pub(crate) fn hide_from_other_cameras(mut cameras: Query<(Entity, &Camera, &mut VisibleEntities)>, sight: Sight) {
    if sight.placements.hidden.is_empty() && cameras.iter().filter(|(_, camera, _)| camera.is_active).count() < 2 {
        return;
    }
    for (camera, _, mut visible) in cameras.iter_mut().filter(|(_, camera, _)| camera.is_active) {
        for entities in visible.entities.values_mut() {
            entities.retain(|&entity| sight.is_for(camera, entity));
        }
    }
}
