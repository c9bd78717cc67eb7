//! Tells a game's systems where a camera sees an entity.

use crate::{bevy_prelude::*, scenery::Placements};

/// Where each camera saw each entity in the last frame that was drawn, with parallax, repetition and drift.
///
/// In `Update`, a `GlobalTransform` has no parallax. Use this parameter to aim at a distant bird, or to put a label on it.
///
/// ```
/// # use bevy_camera::Camera; use bevy_ecs::prelude::*; use bevy_multiplane::prelude::*;
/// # #[derive(Component)] struct Bird;
/// fn find_bird(seen: Seen, camera: Single<Entity, With<Camera>>, bird: Single<Entity, With<Bird>>) {
///     if let Some(position) = seen.position(*camera, *bird) {
///         println!("the bird is drawn at {position}");
///     }
/// }
/// ```
#[derive(SystemParam, Debug)]
pub struct Seen<'w, 's> {
    placements: Res<'w, Placements>,
    poses: Query<'w, 's, &'static GlobalTransform>,
}

impl Seen<'_, '_> {
    /// The world pose at which a camera sees an entity, even out of view. Of a repeated entity, this is the copy nearest
    /// to the view's centre. Returns `None` unless the camera is an active `Camera2d` and the entity has a pose.
    pub fn transform(&self, camera: Entity, entity: Entity) -> Option<GlobalTransform> {
        let Placements { views, hidden, moves, .. } = &*self.placements;
        let real = self.poses.get(entity).ok().filter(|_| views.iter().any(|view| view.camera == camera))?;
        Some(hidden.get(&(camera, entity)).copied().or_else(|| moves.shown(entity)).unwrap_or(*real))
    }

    /// The position of [`transform`](Self::transform).
    pub fn position(&self, camera: Entity, entity: Entity) -> Option<Vec2> {
        self.transform(camera, entity).map(|pose| pose.translation().truncate())
    }
}
