//! Sound with kira. Space rings a bell, which is heard from the side of the screen that it is on.

use std::f32::consts::TAU;

use kira::{AudioManager, DefaultBackend, sound::static_sound::StaticSoundData};
use multiplane::prelude::*;

/// A second of a dying tone. To play a file, turn on kira's feature for its format, and call
/// `StaticSoundData::from_file`.
fn bell_sound() -> StaticSoundData {
    const RATE: u32 = 44_100;
    let sample = |index: u32| {
        let time = index as f32 / RATE as f32;
        kira::Frame::from_mono(0.3 * (660.0 * TAU * time).sin() * (-6.0 * time).exp())
    };
    StaticSoundData {
        sample_rate: RATE,
        frames: (0..RATE).map(sample).collect(),
        settings: Default::default(),
        slice: None,
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut audio = AudioManager::<DefaultBackend>::new(Default::default())?;
    let sound = bell_sound();
    let mut game = HecsGame::new();
    let bell = game.world.spawn((Transform::default(), Sprite::solid(Color::rgb(255, 200, 60), [48.0; 2])));
    let camera = game.world.spawn((Camera::default(),));

    game.on_step(move |world, stage, context| {
        let position = [500.0 * stage.time.sin(), 0.0];
        let _ = world.insert_one(bell, Transform::at(position));
        if context.input().pressed(KeyCode::Space)
            && let Ok(view) = world.get::<&Camera>(camera).map(|camera| stage.view(&camera))
        {
            let side = 2.0 * view.world_to_screen(position)[0] / f64::from(stage.screen_size[0]) - 1.0;
            if audio.play(sound.panning(side.clamp(-1.0, 1.0) as f32)).is_ok() {
                let _ = world.insert_one(bell, Flash::new(Color::WHITE, stage.time, 0.3));
            }
        }
    });
    Ok(App::new(Settings::new("Sound"))?.run(game)?)
}
