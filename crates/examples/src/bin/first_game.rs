//! A square that the arrow keys move.

use multiplane::{app::Error, prelude::*};

fn main() -> Result<(), Error> {
    let mut game = HecsGame::new();
    let square = Sprite::solid(Color::rgb(255, 138, 61), [48.0, 48.0]);
    let hero = game.world.spawn((Transform::default(), square));
    game.world.spawn((Camera::default(),));

    game.on_step(move |world, _stage, context| {
        let input = context.input();
        let direction = input.axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
        let mut transform = world.get::<&mut Transform>(hero).unwrap();
        transform.position[0] += 300.0 * direction * context.dt();
    });
    App::new(Settings::new("My game"))?.run(game)
}
