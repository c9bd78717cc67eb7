//! The scene file. `docs/scene-file.md` is its reference.

mod behaviours;
mod camera;
mod comments;
mod control;
mod event;
mod layer;
mod loader;
mod motion;
mod placement;
mod sprite;
mod town;
mod value;

use std::path::Path;

use multiplane_core::{
    Camera, Comment, CommentSettings, Stage, Transform,
    hecs::{Entity, World},
    update,
};

use self::{event::Event, loader::Loader, town::Town};
use crate::{Files, Map, Problem};

/// Reads a scene file into a world and a stage. After an error, both are as they were.
///
/// Its entities have core's own [`Transform`].
pub fn load_scene(
    path: impl AsRef<Path>,
    files: &dyn Files,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Scene, Problem> {
    let mut loader = Loader::new(path.as_ref(), files, world, stage.clone());
    loader.load()?;
    *stage = loader.stage;
    Ok(Scene { entities: loader.spawner.finish(), ..loader.scene })
}

/// What a scene file spawned, and the simple motion that it describes.
#[derive(Debug, Default)]
pub struct Scene {
    entities: Vec<Entity>,
    cameras: Vec<Entity>,
    names: Vec<(String, Entity)>,
    warnings: Vec<Problem>,
    town: Option<Town>,
    map: Option<Map>,
    events: Vec<Event>,
}

/// However long a step is, it is cut into no more parts than this.
const MOST_PARTS: u32 = 4096;

impl Scene {
    /// All its entities.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// Its cameras, in the file's order. There is at least one.
    pub fn cameras(&self) -> &[Entity] {
        &self.cameras
    }

    /// Its named sprites, in the file's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = (&str, Entity)> {
        self.names.iter().map(|(name, entity)| (name.as_str(), *entity))
    }

    /// The sprite with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.names().find(|&(other, _)| other == name).map(|(_, entity)| entity)
    }

    /// The map that it includes.
    pub fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    /// What was odd in the files, but did not stop them loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Plays the scene for `dt` seconds: moves its sprites, and runs [`update`]. Call it once with 0 to place the camera.
    ///
    /// The step is cut wherever a sprite turns or an event is due, so the camera's path does not depend on the frame rate.
    pub fn advance(&mut self, world: &mut World, stage: &mut Stage, dt: f64) {
        let mut left = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        for parts in (1..=MOST_PARTS).rev() {
            let calm =
                self.events.iter().map(|event| event.wait(stage)).fold(motion::straight_for(world, stage), f64::min);
            let part = if parts == 1 { left } else { calm.min(left) };
            control::apply(world, self.town.as_ref(), part);
            motion::apply(world, stage, part);
            update::<Transform>(world, stage, part);
            placement::restock(world, stage);
            event::shake_on_landing(world);
            if self.events.iter_mut().fold(false, |any, event| event.fire(world, stage) | any) {
                update::<Transform>(world, stage, 0.0);
            }
            left -= part;
            if left <= 0.0 {
                break;
            }
        }
    }

    /// Gives the scene's comment displays what has come due from their files and feeds. Call it after each `advance`.
    ///
    /// `measure` fills in a comment's size, as the text crate's `Typesetter::measured` does.
    pub fn deliver_comments(
        &mut self,
        world: &mut World,
        stage: &Stage,
        mut measure: impl FnMut(Comment, &CommentSettings) -> Comment,
    ) {
        comments::deliver(world, stage, &mut measure);
    }

    /// Steers the sprites that have a `control` with this `player` number, which ends their own motion.
    ///
    /// `direction` is as on screen, with y down, from -1 to 1. It holds until the next call. Returns whether there
    /// are any such sprites.
    pub fn steer(&mut self, world: &mut World, stage: &Stage, player: u32, direction: [f64; 2]) -> bool {
        control::steer(world, player, [direction[0], if stage.y_up { -direction[1] } else { direction[1] }])
    }

    /// Puts the sprites that players have steered where they were in the world of an earlier load, as live reloading
    /// needs, and cuts the cameras to them.
    pub fn resume_from(&mut self, earlier: &World, world: &mut World, stage: &mut Stage) {
        if control::carry_over(earlier, world) {
            world.query_mut::<&mut Camera>().into_iter().for_each(Camera::cut);
            self.advance(world, stage, 0.0);
        }
    }

    /// Sends a player's sprites toward a world point, round any blocked cells.
    pub fn walk_to(&mut self, world: &mut World, stage: &Stage, player: u32, point: [f64; 2]) {
        control::walk_to(world, stage, self.town.as_ref(), player, point);
    }
}
