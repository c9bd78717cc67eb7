//! Reports settings that cannot work, once for each kind of mistake.

use bevy_camera::visibility::VisibilityClass;

use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Follow, Group, Shot, Target, Zone, Zoning},
    scenery::{Copyable, Repeat},
};

/// Frames between two checks. A mistake counts only if two checks in a row find it, since a game may spawn the other
/// half of a setting a little later.
const CHECK_INTERVAL: u32 = 60;

#[derive(Resource, Debug, Default)]
pub(crate) struct Warnings {
    reported: Vec<&'static str>,
    /// What the last check found.
    suspects: Vec<(Entity, &'static str)>,
    frames: u32,
}

impl Warnings {
    /// Logs a mistake, unless one with the same text has been logged.
    pub fn once(&mut self, subject: impl std::fmt::Display, mistake: &'static str) {
        if !self.reported.contains(&mistake) {
            self.reported.push(mistake);
            log::warn!("{subject}: {mistake}");
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Checks<'w, 's> {
    zones: Query<'w, 's, Entity, With<Zone>>,
    zonings: Query<'w, 's, (), With<Zoning>>,
    aimless: Query<'w, 's, Entity, (With<Follow>, Without<Target>, Without<Group>)>,
    shots: Query<'w, 's, (Entity, &'static Shot)>,
    cameras: Query<'w, 's, (Entity, &'static Projection, Has<CameraRig>), With<Camera>>,
    repeats: Query<'w, 's, Entity, With<Repeat>>,
    children: Query<'w, 's, &'static Children>,
    drawn: Query<'w, 's, &'static VisibilityClass>,
    copyable: Query<'w, 's, (), Copyable>,
}

impl Checks<'_, '_> {
    fn mistakes(&self) -> Vec<(Entity, &'static str)> {
        let is_unwatched = self.zonings.is_empty() && !self.cameras.is_empty();
        let lone_zone = self.zones.iter().find(|_| is_unwatched);
        let stray_shot = self.shots.iter().find(|(_, shot)| !self.cameras.contains(shot.director));
        let is_flat = |projection: &Projection| matches!(projection, Projection::Orthographic(_));
        let deep_camera = self.cameras.iter().find(|&(_, projection, has_rig)| has_rig && !is_flat(projection));
        let family = |root: Entity| [root].into_iter().chain(self.children.iter_descendants(root).take(1 << 16));
        let is_drawn = |entity: Entity| self.drawn.get(entity).is_ok_and(|class| !class.is_empty());
        let single = self.repeats.iter().flat_map(family).find(|&own| is_drawn(own) && !self.copyable.contains(own));
        let found = [
            (lone_zone, "this Zone does nothing, because no camera has Zoning"),
            (self.aimless.iter().next(), "this Follow does nothing while its entity has no Target or Group"),
            (
                stray_shot.map(|(entity, _)| entity),
                "this Shot cannot be shown, because the entity that it names is despawned or is not a Camera",
            ),
            (deep_camera.map(|(entity, ..)| entity), "this camera's rig needs an orthographic projection"),
            (single, "this entity cannot be repeated; Repeat copies a Sprite, a Mesh2d, a Text2d or a TilemapChunk"),
        ];
        found.into_iter().filter_map(|(entity, mistake)| Some((entity?, mistake))).collect()
    }
}

pub(crate) fn check_settings(checks: Checks, mut warnings: ResMut<Warnings>) {
    warnings.frames = (warnings.frames + 1) % CHECK_INTERVAL;
    if warnings.frames == 0 {
        let found = checks.mistakes();
        let earlier = std::mem::replace(&mut warnings.suspects, found.clone());
        for (entity, mistake) in found.into_iter().filter(|mistake| earlier.contains(mistake)) {
            warnings.once(entity, mistake);
        }
    }
}
