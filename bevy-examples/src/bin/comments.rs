//! Comments fly over a scrolling sky. Space pauses the game, and them with it.

use bevy::{color::palettes::css, prelude::*};
use bevy_multiplane::prelude::*;
use multiplane_bevy_examples as art;

const REMARKS: [&str; 7] = [
    "first!",
    "those mountains are moving too",
    "I could watch this all day",
    "wait for the ruins",
    "o/",
    "is it always sunset here?",
    "nobody overlaps, how polite",
];

fn main() {
    App::new()
        .add_plugins((art::plugins(), MultiplanePlugin))
        .add_systems(Startup, (art::spawn_sky, spawn))
        .add_systems(Update, (chat, pause))
        .run();
}

fn spawn(mut commands: Commands) {
    let scroll = ForcedScroll { velocity: Vec2::new(40.0, 0.0), ..default() };
    commands.spawn((art::camera(), scroll, Comments { coverage: 0.7, ..default() }));
}

fn chat(mut feed: Single<&mut CommentFeed>, time: Res<Time>, mut sent: Local<usize>) {
    while (*sent as f32) < time.elapsed_secs() * 6.0 {
        let color = [css::WHITE, css::WHITE, css::GOLD, css::WHITE, css::AQUAMARINE][*sent % 5];
        let mode = if *sent % 19 == 18 { CommentMode::Top } else { CommentMode::Scroll };
        feed.send(Comment::new(REMARKS[*sent * 3 % REMARKS.len()]).with_mode(mode).tinted(color));
        *sent += 1;
    }
}

fn pause(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    if keys.just_pressed(KeyCode::Space) {
        time.toggle();
    }
}
