//! A new game: a hero that keys, a gamepad or a finger moves, and a camera that follows.

use multiplane::{app::Error, prelude::*};

fn main() -> Result<(), Error> {
    let mut game = HecsGame::new();
    game.stage.background = Color::rgb(36, 28, 68);
    let hero = game.world.spawn((Transform::default(), Sprite::solid(Color::rgb(255, 138, 61), [32.0, 48.0])));
    game.world.spawn((Camera::default(), Follow::eased(0.25), Target(hero)));
    game.world.spawn((Transform::at([0.0, -80.0]), Label::new("Start")));

    game.on_step(move |world, _stage, context| {
        if let Ok(mut transform) = world.get::<&mut Transform>(hero) {
            transform.move_by(context.input().direction().map(|side| side * 300.0 * context.dt()));
        }
    });
    let mut typesetter = Typesetter::new(Fonts::latin());
    game.on_frame(move |world, stage, _context| typesetter.update::<Transform>(world, stage));
    App::new(Settings::new("My game").with_touch_controls(TouchControls::default().with_stick(true)))?.run(game)
}
