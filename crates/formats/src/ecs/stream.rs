//! Streams levels into a hecs world.

use multiplane_core::{
    Camera, ReadTransform, Rect, Stage, Target, Transform,
    hecs::{Component, World},
    world_transform,
};

use super::{Map, map};
use crate::{LevelEvent, Problem, Streamer, map::stream::Host};

/// Makes a streamer's [`Host`] that spawns levels into a hecs world, with the transform type `T`.
fn in_world<T: Component + From<Transform>>(world: &mut World) -> Host<&mut World, Map> {
    let add = |level, world: &mut &mut World| map::spawn_with_zones::<T>(level, world);
    Host { world, add, remove: |level, world| map::despawn(&level.entities, world) }
}

impl Streamer<Map> {
    /// Spawns the levels near the world's cameras, and despawns distant levels. New entities have the transform type
    /// `T`.
    ///
    /// Call this method every frame, after the cameras have moved. A camera's [`Target`] also counts as in view, so
    /// after a teleport, one more call loads the ground under the target before physics runs.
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

    /// Reads all the files again, for live reloading. After an error, the loaded levels are unchanged. New damage in a
    /// loaded level that had no damage before counts as an error.
    ///
    /// Every loaded level is unloaded, and then loaded again under its new index if the file still has that level.
    pub fn reload<T: Component + From<Transform>>(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
    ) -> Result<Vec<LevelEvent>, Problem> {
        self.reload_in(in_world::<T>(world), stage)
    }

    /// Despawns all the loaded levels, and removes the levels' layers and images from the stage.
    pub fn unload(mut self, world: &mut World, stage: &mut Stage) {
        self.clear(&mut in_world::<Transform>(world), stage);
    }
}
