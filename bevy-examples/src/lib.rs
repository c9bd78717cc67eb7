//! The window and the art that the examples share.

pub mod headless;
pub mod reference;

#[cfg(doctest)]
#[doc = include_str!("../../crates/bevy/README.md")]
struct ReadmeRecipes;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_multiplane::prelude::*;

/// The repository's demo scenes and art.
pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

pub fn plugins() -> impl PluginGroup {
    let assets = AssetPlugin { file_path: format!("{ASSETS}/platformer"), ..default() };
    DefaultPlugins.set(assets).set(ImagePlugin::default_nearest())
}

/// A camera that shows 180 of the art's pixels from top to bottom. Multisampling would blur the joins between them.
pub fn camera() -> impl Bundle {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 180.0 };
    (
        Camera2d,
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }),
        Msaa::Off,
    )
}

pub fn spawn_sky(mut commands: Commands, assets: Res<AssetServer>) {
    let clouds = Parallax { autoscroll: Vec2::new(-3.0, 0.0), ..Parallax::splat(0.05) };
    let layers = [
        ("sky.png", 0.0, Parallax::splat(0.0)),
        ("clouds.png", 32.0, clouds),
        ("mountains.png", -44.0, Parallax::splat(0.1)),
        ("hills.png", -66.0, Parallax::new(0.25, 0.2)),
        ("forest.png", -84.0, Parallax::new(0.5, 0.35)),
    ];
    for ((image, y, parallax), z) in layers.into_iter().zip(-10..) {
        commands.spawn((
            Sprite::from_image(assets.load(image)),
            Transform::from_xyz(0.0, y, z as f32),
            parallax,
            Repeat::X,
        ));
    }
}

/// A frame of the hero, 24 pixels square. The first row stands, and the second runs.
pub fn hero_frame(column: u32, row: u32) -> Rect {
    let corner = UVec2::new(column, row).as_vec2() * 24.0;
    Rect::from_corners(corner, corner + 24.0)
}

pub fn hero(assets: &AssetServer) -> Sprite {
    Sprite { rect: Some(hero_frame(0, 0)), ..Sprite::from_image(assets.load("hero.png")) }
}

/// Turf on rock, 48 pixels square.
pub fn ground(assets: &AssetServer) -> Sprite {
    Sprite { rect: Some(Rect::new(16.0, 0.0, 64.0, 48.0)), ..Sprite::from_image(assets.load("tiles.png")) }
}
