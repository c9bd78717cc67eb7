//! Two runners pass each other round a world that wraps. Each half of the window has its own parallax.

use bevy::{camera::Viewport, prelude::*};
use bevy_multiplane::prelude::*;
use multiplane_bevy_examples as art;

#[derive(Component)]
struct Runner {
    speed: f32,
}

fn main() {
    App::new()
        .add_plugins((art::plugins(), MultiplanePlugin))
        .insert_resource(MultiplaneSettings { wrap: Vec2::new(960.0, 0.0), ..default() })
        .add_systems(Startup, (art::spawn_sky, spawn))
        .add_systems(FixedUpdate, run)
        .add_systems(Update, share_the_window)
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((art::ground(&assets), Transform::from_xyz(0.0, -84.0, 0.0), Repeat::X));
    for (order, speed, color) in [(0, 90.0, Color::WHITE), (1, -60.0, Color::srgb(0.5, 0.8, 1.0))] {
        let sprite = Sprite { color, flip_x: speed < 0.0, ..art::hero(&assets) };
        let runner = commands.spawn((Runner { speed }, sprite, Transform::from_xyz(0.0, -48.0, 1.0), Wraps)).id();
        let follow = Follow { offset: Vec2::new(0.0, 48.0), look_ahead: Vec2::new(1.0, 0.0), ..Follow::sprung(0.25) };
        commands.spawn((art::camera(), Camera { order, ..default() }, follow, Target(runner)));
    }
}

fn run(mut runners: Query<(&Runner, &mut Transform, &mut Sprite)>, time: Res<Time>) {
    for (runner, mut transform, mut sprite) in &mut runners {
        transform.translation.x += runner.speed * time.delta_secs();
        sprite.rect = Some(art::hero_frame((time.elapsed_secs() * 12.0) as u32 % 6, 1));
    }
}

fn share_the_window(window: Single<&Window, Changed<Window>>, mut cameras: Query<&mut Camera>) {
    let physical_size = (window.physical_size() / UVec2::new(1, 2)).max(UVec2::ONE);
    for mut camera in &mut cameras {
        let physical_position = UVec2::new(0, physical_size.y * camera.order as u32);
        camera.viewport = Some(Viewport { physical_position, physical_size, ..default() });
    }
}
