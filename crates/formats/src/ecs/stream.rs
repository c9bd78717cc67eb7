//! Streams levels into a hecs world.

use multiplane_core::{
    Camera, ReadTransform, Rect, Stage, Target, Transform,
    hecs::{Component, World},
    world_transform,
};

use super::{Map, map};
use crate::{LevelEvent, Problem, Streamer, map::stream::Host};

/// A host that spawns levels with the transform `T`.
fn in_world<T: Component + From<Transform>>(world: &mut World) -> Host<&mut World, Map> {
    let add = |level, world: &mut &mut World| map::spawn_with_zones::<T>(level, world);
    Host { world, add, remove: |level, world| map::despawn(&level.entities, world) }
}

impl Streamer<Map> {
    /// Spawns and despawns levels for the world's cameras. Their entities have the transform `T`.
    ///
    /// Call it every frame, after the cameras have moved. A camera's [`Target`] counts as in view too, so after a
    /// teleport, one more call puts the ground under it before physics runs.
    pub fn update<T: ReadTransform + From<Transform>>(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
    ) -> Vec<LevelEvent> {
        let mut views = Vec::new();
        for (camera, target) in &mut world.query::<(&Camera, Option<&Target>)>() {
            views.push(stage.view(camera).visible());
            let target = target.and_then(|target| world_transform::<T>(world, target.0));
            views.extend(target.map(|target| Rect::new(target.position, target.position)));
        }
        self.update_in(in_world::<T>(world), &views, stage)
    }

    /// Reads all the files again, for live reloading. After an error, the levels are as they were. Damage to a loaded
    /// level that was whole counts as an error.
    ///
    /// Each loaded level is unloaded, and then loaded under its new index if it is still there.
    pub fn reload<T: Component + From<Transform>>(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
    ) -> Result<Vec<LevelEvent>, Problem> {
        self.reload_in(in_world::<T>(world), stage)
    }

    /// Despawns all its levels, and takes their layers and images off the stage.
    pub fn unload(mut self, world: &mut World, stage: &mut Stage) {
        self.clear(&mut in_world::<Transform>(world), stage);
    }
}
