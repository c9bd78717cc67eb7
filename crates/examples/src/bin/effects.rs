//! Heat haze, a round minimap, and a hero who stays visible behind a wall. The arrow keys move the hero.

use multiplane::{app::RendererChoice, prelude::*};

/// A white disc with a soft edge, as RGBA texels of 64 x 64.
fn disc(edge: f64) -> Vec<u8> {
    let texel = |index: i32| {
        let distance = (f64::from(index % 64) - 31.5).hypot(f64::from(index / 64) - 31.5);
        [255, 255, 255, ((32.0 - distance) / edge * 255.0) as u8]
    };
    (0..64 * 64).flat_map(texel).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = HecsGame::new();
    let HecsGame { world, stage, .. } = &mut game;
    stage.background = Color::rgb(225, 195, 140);
    let post = Sprite::solid(Color::rgb(150, 100, 70), [14.0, 260.0]).with_layer(LayerId::MAP);
    world.extend((-30..30).map(|number| (Transform::at([f64::from(number) * 45.0, 0.0]), post)));
    let hero = world.spawn((Transform::default(), Sprite::solid(Color::rgb(40, 110, 240), [32.0, 48.0])));
    world.spawn((Camera::default(), Follow::eased(0.3), Target(hero)));

    // The haze is a rectangle whose material reads the picture behind it.
    let haze =
        Material::new("haze", include_str!("../../../../assets/haze.wgsl")).with_parameters([[6.0, 0.0, 0.0, 0.0]]);
    let haze = Sprite::solid(Color::WHITE, [240.0, 360.0]).with_material(stage.materials.add(haze));
    world.spawn((Transform::at([-320.0, 0.0]), haze.with_layer(LayerId::EFFECT)));

    // A soft disc goes with the hero, and cuts a hole in the wall's layer.
    let holes = stage.layers.add(Layer::new("holes"))?;
    let walls =
        stage.layers.add_in_front_of(LayerId::ACTOR, Layer::new("walls").with_mask(LayerMask::Outside(holes)))?;
    world.spawn((Transform::at([40.0, 0.0]), Sprite::solid(Color::rgb(90, 80, 100), [320.0, 220.0]).with_layer(walls)));
    let hole = Sprite::new(stage.textures.add([64; 2], &disc(12.0))?).with_size([150.0; 2]).with_layer(holes);
    world.spawn((Transform::default(), hole, Parent::new(hero)));

    // A second camera draws into an image. A sprite on the HUD shows that image, inside a round mask.
    let round = stage.layers.add(Layer::new("round").with_screen_anchor([1.0, 0.0]))?;
    let hud = Layer::new("minimap").with_screen_anchor([1.0, 0.0]).with_mask(LayerMask::Inside(round));
    let hud = stage.layers.add_in_front_of(LayerId::TIP, hud)?;
    let image = stage.textures.add_target([180; 2])?;
    let overview = Camera::default().with_zoom(0.2).with_target(image).with_background(Color::rgb(30, 60, 50));
    let overview = overview.with_hidden_layers([LayerId::EFFECT]);
    world.spawn((overview, Follow::eased(0.0), Target(hero)));
    let corner = Transform::at([-110.0, 110.0]);
    world.spawn((corner, Sprite::new(image).with_layer(hud)));
    world
        .spawn((corner, Sprite::new(stage.textures.add([64; 2], &disc(1.0))?).with_size([180.0; 2]).with_layer(round)));

    game.on_step(move |world, _stage, context| {
        if let Ok(mut transform) = world.get::<&mut Transform>(hero) {
            transform.move_by(context.input().direction().map(|side| side * 240.0 * context.dt()));
        }
    });
    // Only the haze needs the GPU renderer.
    Ok(App::new(Settings::new("Effects").with_size([800, 600]).with_renderer(RendererChoice::Gpu))?.run(game)?)
}
