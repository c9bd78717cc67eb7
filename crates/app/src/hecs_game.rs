use std::{fmt, marker::PhantomData};

use multiplane_core::{
    Camera, Frame, MistakeFinder, Pace, Stage, Transform, WriteTransform, extract, hecs::World, present, tick,
};

use crate::{Context, Game};

type System = Box<dyn FnMut(&mut World, &mut Stage, &mut Context)>;

/// A [`Game`] that owns a hecs world and a stage, and calls `tick`, `present` and `extract` for you.
///
/// `T` is the component that holds your entities' positions. While the world has no `Camera`, the origin is shown.
pub struct HecsGame<T = Transform> {
    /// The hecs world that holds your entities.
    pub world: World,
    /// The stage that holds your layers and images. The stage's screen size follows the window.
    pub stage: Stage,
    /// Whether to log a warning for each mistake that would otherwise be silent: an entity with a transform type other
    /// than `T`, a still sprite that was edited without `touch`, or a label that is never typeset. The default is true
    /// in debug builds only.
    pub report_mistakes: bool,
    mistakes: MistakeFinder,
    step_systems: Vec<System>,
    frame_systems: Vec<System>,
    transform: PhantomData<T>,
}

impl HecsGame {
    /// An empty game that uses core's [`Transform`]. For your own type, call `HecsGame::<YourType>::default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<T> Default for HecsGame<T> {
    fn default() -> Self {
        Self {
            world: World::new(),
            stage: Stage::new([1280, 720]),
            report_mistakes: cfg!(debug_assertions),
            mistakes: MistakeFinder::default(),
            step_systems: Vec::new(),
            frame_systems: Vec::new(),
            transform: PhantomData,
        }
    }
}

impl<T> HecsGame<T> {
    /// Adds a system that runs in each fixed step, after the systems added earlier. Move your entities here. No step
    /// runs during a pause.
    pub fn on_step(&mut self, system: impl FnMut(&mut World, &mut Stage, &mut Context) + 'static) {
        self.step_systems.push(Box::new(system));
    }

    /// Adds a system that runs in each frame, after the cameras have moved and before drawing. Update text and menus
    /// here.
    pub fn on_frame(&mut self, system: impl FnMut(&mut World, &mut Stage, &mut Context) + 'static) {
        self.frame_systems.push(Box::new(system));
    }
}

impl<T: WriteTransform> Game for HecsGame<T> {
    fn step(&mut self, context: &mut Context) {
        context.fit(&mut self.stage);
        for system in &mut self.step_systems {
            system(&mut self.world, &mut self.stage, context);
        }
        tick::<T>(&mut self.world, &mut self.stage);
    }

    fn frame(&mut self, context: &mut Context, frame: &mut Frame) {
        context.fit(&mut self.stage);
        present::<T>(&mut self.world, &mut self.stage, context.dt(), context.alpha());
        for system in &mut self.frame_systems {
            system(&mut self.world, &mut self.stage, context);
        }
        if self.report_mistakes {
            for mistake in self.mistakes.check::<T>(&self.world, &self.stage) {
                log::warn!("{mistake}");
            }
        }
        // The spare camera is there only for the extraction, so the game's own queries never find it.
        let spare =
            (self.world.query_mut::<&Camera>().into_iter().len() == 0).then(|| self.world.spawn((Camera::default(),)));
        extract::<T>(&self.world, &self.stage, frame);
        spare.map(|camera| self.world.despawn(camera));
    }

    fn pace(&self) -> Pace {
        self.stage.pace
    }
}

impl<T> fmt::Debug for HecsGame<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HecsGame").field("entities", &self.world.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use multiplane_core::{Color, Sprite, Target};

    use super::*;

    #[test]
    fn a_frame_shows_things_between_their_last_two_steps() {
        let mut game = HecsGame::new();
        let hero = game.world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [8.0; 2])));
        let camera = game.world.spawn((Camera::default(), Target(hero)));
        game.on_step(move |world, _, context| {
            world.get::<&mut Transform>(hero).unwrap().position[0] += 40.0 * context.dt();
        });
        game.on_frame(move |world, _, context| {
            context.set_title(world.get::<&Camera>(camera).unwrap().position[0].to_string());
        });

        let mut context = Context::new(&crate::Settings::new("").with_step(0.25));
        let mut frame = Frame::default();
        context.screen_size = [320, 200];
        context.play(&mut game, 0.625, &mut frame);
        // Two steps put the hero at 10 and then at 20, and half of the third step has passed.
        assert_eq!(context.title, "15");
        assert_eq!((frame.size, frame.flatten().count()), ([320, 200], 1));
    }
}
