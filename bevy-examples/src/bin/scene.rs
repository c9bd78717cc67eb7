//! A demo scene behind a Bevy hero: `scene [FILE] [--check]`. The arrows walk, and saving the scene's file reloads it.
//!
//! With `--check`, the hero walks by itself, and the program then compares its window with the picture of Multiplane's
//! own renderer. If `SCREENSHOT` names a PNG file, the window is also saved there, as for the README's picture.

use std::path::PathBuf;

use bevy::{
    camera::ScalingMode,
    image::{ImageLoaderSettings, ImageSampler},
    prelude::*,
    render::{
        renderer::{RenderDevice, RenderQueue},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use bevy_multiplane::prelude::*;
use multiplane_bevy_examples::{self as art, ASSETS, reference};

const HERO_SIZE: f32 = 96.0;
/// With `--check`, the frames for which the hero walks. The game is then paused, and Bevy gets as long again to settle.
const WALK_FRAMES: u32 = 20;

#[derive(Component)]
struct Hero;

#[derive(Resource)]
struct Arguments {
    scene: String,
    checks: bool,
}

fn main() -> AppExit {
    let checks = std::env::args().any(|argument| argument == "--check");
    let file =
        std::env::args().skip(1).find(|argument| argument != "--check").and_then(|file| std::path::absolute(file).ok());
    let file = file.unwrap_or_else(|| PathBuf::from(ASSETS).join("winter.toml"));
    let [folder, scene] = [file.parent().map(|folder| folder.as_os_str()), file.file_name()]
        .map(|part| part.unwrap_or_default().to_string_lossy().into_owned());
    App::new()
        .register_asset_source(
            "hero",
            bevy::asset::io::AssetSourceBuilder::platform_default(&format!("{ASSETS}/platformer"), None),
        )
        .add_plugins((DefaultPlugins.set(AssetPlugin { file_path: folder, ..default() }), MultiplanePlugin))
        .insert_resource(Arguments { scene, checks })
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, take_screenshot.run_if(move || checks)))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, arguments: Res<Arguments>) {
    let crisp = |settings: &mut ImageLoaderSettings| settings.sampler = ImageSampler::nearest();
    let image = assets.load_builder().with_settings(crisp).load("hero://hero.png");
    let sprite = Sprite { image, custom_size: Some(Vec2::splat(HERO_SIZE)), ..default() };
    let hero = commands.spawn((Hero, sprite, Transform::from_xyz(0.0, -102.0, 0.0))).id();

    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 720.0 };
    let projection = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    let follow = Follow { offset: Vec2::new(0.0, 102.0), ..Follow::eased(0.3) };
    commands.spawn((Camera2d, projection, follow, Target(hero), Backdrop::new(assets.load(&arguments.scene))));
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    arguments: Res<Arguments>,
    hero: Single<(&mut Transform, &mut Sprite), With<Hero>>,
) {
    let (mut transform, mut sprite) = hero.into_inner();
    let right = keys.pressed(KeyCode::ArrowRight) || arguments.checks;
    let direction = f32::from(right) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    transform.translation.x += 260.0 * direction * time.delta_secs();
    let stride = (time.elapsed_secs() * 12.0) as u32 % 6;
    sprite.rect = Some(if direction == 0.0 { art::hero_frame(0, 0) } else { art::hero_frame(stride, 1) });
    sprite.flip_x = direction < 0.0 || direction == 0.0 && sprite.flip_x;
}

fn take_screenshot(
    mut commands: Commands,
    _: Single<&CameraFrame>,
    mut time: ResMut<Time<Virtual>>,
    mut frames: Local<u32>,
) {
    *frames += 1;
    if *frames == WALK_FRAMES {
        time.pause();
    } else if *frames == 2 * WALK_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(compare);
    }
}

/// Requires the window to show the hero, and to match Multiplane's renderer everywhere else.
fn compare(
    shot: On<ScreenshotCaptured>,
    camera: Single<(&Camera, &GlobalTransform, &CameraFrame)>,
    hero: Single<&GlobalTransform, With<Hero>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let (camera, pose, CameraFrame { frame, .. }) = *camera;
    let window = shot.image.clone().try_into_dynamic()?.into_rgba8();
    if let Some(file) = std::env::var_os("SCREENSHOT") {
        window.save(file)?;
    }
    let differences = reference::differences(&window, &reference::pixels(&device, &queue, frame)?);

    let reach = Vec3::splat(HERO_SIZE / 2.0 + 2.0);
    let corner = |side: f32| camera.world_to_viewport(pose, hero.translation() + side * reach);
    let scale = camera.target_scaling_factor().unwrap_or(1.0);
    let hero_box = Rect::from_corners(corner(-1.0)? * scale, corner(1.0)? * scale);
    let place = |index: u32| UVec2::new(index % window.width(), index / window.width()).as_vec2();
    let of_hero = differences.iter().filter(|&&index| hero_box.contains(place(index as u32))).count();
    let wrong = differences.len() - of_hero;
    println!("{of_hero} pixels show the hero, and {wrong} others differ from Multiplane's renderer");
    exit.write(if of_hero > 500 && wrong == 0 { AppExit::Success } else { AppExit::error() });
    Ok(())
}
