//! Plays a scene: moves its sprites, lets players steer them, fires its events and feeds its comments.
//!
//! Everything here works from the public data of [`SceneData`], so a host with another ECS can do the same.

mod comments;
mod control;
mod event;
mod load;
mod looping;
mod motion;
mod route;
mod scatter;

use multiplane_core::{
    Camera, CameraEvent, Key, Stage, Transform,
    hecs::{Entity, World},
    update,
};
use multiplane_formats::{CommentIntake, Map, Problem, SceneData};

pub(crate) use self::event::Replays;
use self::event::ScheduledEvent;
pub use self::{
    comments::CommentSource,
    load::{load_scene, load_scene_as},
};

/// The maximum number of substeps in one call of [`Scene::advance`], however long the step is.
const MAX_SUBSTEPS: u32 = 4096;

/// A scene that has been spawned into a hecs world, and can be played. See [`load_scene`].
#[derive(Debug, Default)]
pub struct Scene {
    /// The filter, time offset and name setting for the comments that [`deliver_comments`](Self::deliver_comments)
    /// sends.
    pub comment_intake: CommentIntake,
    /// The file's data, without the parts that have moved into the world or into the fields below.
    data: SceneData,
    /// The entity for each of the scene's keys, indexed by the key's number.
    entities: Vec<Entity>,
    cameras: Vec<Entity>,
    map: Option<Map>,
    events: Vec<ScheduledEvent>,
    camera_events: Vec<(Entity, CameraEvent)>,
}

impl Scene {
    /// Despawns the scene's entities, and removes the layers and images of the scene and its map from the stage.
    ///
    /// The settings that the scene gave the stage and the standard layers stay, since other content may rely on them.
    pub fn unload(self, world: &mut World, stage: &mut Stage) {
        for entity in self.entities {
            // The host may have despawned the entity already.
            let _ = world.despawn(entity);
        }
        self.data.unload(stage);
    }

    /// All the scene's entities.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// The entities that each table of this name made, in the file's order. The names are those of
    /// [`SceneData::table_keys`].
    pub fn entities_of_tables(&self, name: &str) -> impl Iterator<Item = &[Entity]> {
        self.data.table_keys.iter().filter(move |(own, _)| *own == name).map(|(_, keys)| &self.entities[keys.clone()])
    }

    /// The scene's caption: one line of text that describes the scene.
    pub fn caption(&self) -> Option<&str> {
        self.data.caption.as_deref()
    }

    /// The scene's cameras, in the file's order. There is at least one camera.
    pub fn cameras(&self) -> &[Entity] {
        &self.cameras
    }

    /// The scene's named sprites, in the file's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, Entity)> {
        self.data.names.iter().map(|(name, key)| (name.as_str(), self.entities[key.0 as usize]))
    }

    /// Finds the entity of the sprite with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.find_in(&self.data.names, name)
    }

    /// Finds the entity of the `[[zone]]` with this name. Camera events identify a scene's zone by this entity, and a
    /// map's zone by the entity of the map object.
    pub fn find_zone(&self, name: &str) -> Option<Entity> {
        self.find_in(&self.data.zone_names, name)
    }

    fn find_in(&self, names: &[(String, Key)], name: &str) -> Option<Entity> {
        names.iter().find(|(other, _)| other == name).map(|(_, key)| self.entities[key.0 as usize])
    }

    /// The map that the scene includes.
    pub fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    /// Problems in the files that did not stop the scene from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.data.warnings
    }

    /// Plays the scene for `dt` seconds: moves its sprites, and runs [`update`]. Call it once with 0 to place the camera.
    ///
    /// A new substep starts wherever a sprite turns or an event is due, so the camera's path does not depend on the
    /// frame rate.
    pub fn advance(&mut self, world: &mut World, stage: &mut Stage, dt: f64) {
        let mut left = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        self.camera_events.clear();
        for substeps_left in (1..=MAX_SUBSTEPS).rev() {
            let until_turn = motion::straight_for(world, stage).min(event::until_replay(world));
            let until_change = self.events.iter().map(|event| event.seconds_left(stage)).fold(until_turn, f64::min);
            let substep = if substeps_left == 1 { left } else { until_change.min(left) };
            control::apply(world, stage, self.data.walkable.as_ref(), substep);
            motion::apply(world, stage, substep);
            self.update(world, stage, substep);
            event::replay_sequences(world);
            scatter::refill_recycled_cells(world, stage);
            event::shake_on_landing(world);
            let mut any_fired = false;
            for event in &mut self.events {
                any_fired |= event.fire_if_due(world, stage, &self.entities);
            }
            if any_fired {
                self.update(world, stage, 0.0);
            }
            left -= substep;
            if left <= 0.0 {
                break;
            }
        }
    }

    fn update(&mut self, world: &mut World, stage: &mut Stage, dt: f64) {
        update::<Transform>(world, stage, dt);
        for (entity, camera) in world.query_mut::<(Entity, &Camera)>() {
            self.camera_events.extend(camera.events().map(|event| (entity, event)));
        }
    }

    /// The events of every camera and shot, from all the substeps of the last [`advance`](Self::advance).
    pub fn camera_events(&self) -> &[(Entity, CameraEvent)] {
        &self.camera_events
    }

    /// Steers the sprites that have a `control` with this `player` number. Steering ends a sprite's scripted motion.
    ///
    /// `direction` is as on screen, with y down, from -1 to 1. The direction holds until the next call. Returns
    /// whether the player has any sprites.
    pub fn steer(&mut self, world: &mut World, stage: &Stage, player: u32, direction: [f64; 2]) -> bool {
        control::steer(world, player, [direction[0], if stage.y_up { -direction[1] } else { direction[1] }])
    }

    /// For live reloading: moves each steered sprite to its position in the world of the earlier load, and cuts the
    /// cameras to those sprites.
    pub fn resume_from(&mut self, earlier: &World, world: &mut World, stage: &mut Stage) {
        if control::carry_over(earlier, world) {
            for camera in world.query_mut::<&mut Camera>() {
                camera.cut();
            }
            self.advance(world, stage, 0.0);
        }
    }

    /// Sends a player's sprites toward a world point, round any blocked cells.
    pub fn walk_to(&mut self, world: &mut World, stage: &Stage, player: u32, point: [f64; 2]) {
        control::walk_to(world, stage, self.data.walkable.as_ref(), player, point);
    }
}
