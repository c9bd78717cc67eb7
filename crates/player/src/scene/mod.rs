//! Plays a scene: moves its sprites, lets players steer them, fires its events and feeds its comments.
//!
//! This is a small game, not a file format. It lives here because [`Scene::advance`] and the methods beside it are public API of
//! this crate, and the player crate depends on this one: moving it there would break them or make a dependency cycle.

mod comments;
mod control;
mod event;
mod looping;
mod motion;
mod route;
mod scatter;

use multiplane_core::{
    Camera, CameraEvent, Comment, CommentSettings, Stage, Transform,
    hecs::{Entity, World},
    update,
};

pub use self::comments::CommentSource;
pub(super) use self::{
    control::Controller,
    event::{Replays, ScheduledEvent, ShakesOnLanding},
    motion::{Motion, Named},
    scatter::Scattered,
};
use super::Scene;

/// However long a step is, it is cut into no more parts than this.
const MAX_PARTS: u32 = 4096;

impl Scene {
    /// Plays the scene for `dt` seconds: moves its sprites, and runs [`update`]. Call it once with 0 to place the camera.
    ///
    /// The step is cut wherever a sprite turns or an event is due, so the camera's path does not depend on the frame rate.
    pub fn advance(&mut self, world: &mut World, stage: &mut Stage, dt: f64) {
        let mut left = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        self.camera_events.clear();
        for parts in (1..=MAX_PARTS).rev() {
            let until_change = self
                .events
                .iter()
                .map(|event| event.seconds_left(stage))
                .fold(motion::straight_for(world, stage).min(event::until_replay(world)), f64::min);
            let part = if parts == 1 { left } else { until_change.min(left) };
            control::apply(world, self.walkable.as_ref(), part);
            motion::apply(world, stage, part);
            self.update(world, stage, part);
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
            left -= part;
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

    /// What happened to each camera or shot in the last [`advance`](Self::advance), which may step them several times.
    pub fn camera_events(&self) -> &[(Entity, CameraEvent)] {
        &self.camera_events
    }

    /// The seconds after which each of its looping paths, closed rails and repeating sequences comes round.
    pub fn laps(&self, world: &World) -> Vec<f64> {
        looping::laps(world)
    }

    /// Changes the pace of its sprites, animations and [laps](Self::laps) as little as it can, so that each is as it
    /// was after `seconds`. A sprite that neither walks a loop nor crosses a layer that repeats is left as it is.
    pub fn fit_to_loop(&mut self, world: &mut World, stage: &Stage, seconds: f64) {
        if seconds > 0.0 && seconds.is_finite() {
            looping::fit(world, stage, seconds);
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
        comments::deliver(world, stage, &self.comment_intake, &mut measure);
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
            for camera in world.query_mut::<&mut Camera>() {
                camera.cut();
            }
            self.advance(world, stage, 0.0);
        }
    }

    /// Sends a player's sprites toward a world point, round any blocked cells.
    pub fn walk_to(&mut self, world: &mut World, stage: &Stage, player: u32, point: [f64; 2]) {
        control::walk_to(world, stage, self.walkable.as_ref(), player, point);
    }
}
