//! The backdrop workloads, written against the public API as a game would be.

use anyhow::{Result, ensure};
use multiplane_core::{hecs::World, *};

use super::workloads::*;

const LAYER_LIMIT: usize = 64;
const LIGHTS_IN_VIEW: usize = 100;

/// Builds the layers and their lights, and returns the function that pans the camera and extracts a frame.
pub fn spawn(backdrop: Backdrop, lights: usize) -> Result<impl FnMut(usize, &mut Frame) -> Result<()>> {
    ensure!(backdrop.layers <= LAYER_LIMIT, "a backdrop can have at most {LAYER_LIMIT} layers");
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let size = [WIDTH, HEIGHT].map(f64::from);
    let mut layers = Vec::new();
    for index in 0..backdrop.layers {
        let layer = Layer::new(index.to_string()).with_parallax([backdrop.parallax(index).into(), 1.0]);
        let layer = stage.layers.add(layer.with_repeat([size[0], 0.0]))?;
        let image = stage.textures.add(backdrop.art, &backdrop.pixels(index))?;
        world.spawn((Transform::default(), Sprite::new(image).with_size(size).with_layer(layer)));
        layers.push(layer);
    }
    add_lights(&mut world, &layers, lights);
    let ambient = if lights > 0 { Color::rgb(50, 60, 100) } else { Color::WHITE };
    let camera = world.spawn((Camera::default().with_lens(Lens::default().with_ambient(ambient)),));
    Ok(move |number, frame: &mut Frame| {
        world.get::<&mut Camera>(camera)?.position[0] = (number as f32 * PAN).into();
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    })
}

/// The first lights repeat with the layers in front of the sky, so they stay in view. The others are far away.
fn add_lights(world: &mut World, layers: &[LayerId], count: usize) {
    let mut rng = Rng::seeded();
    let mut between = |least: f32, most: f32| f64::from(least + rng.unit() * (most - least));
    for number in 0..count {
        let position = [between(-WIDTH / 2.0, WIDTH / 2.0), between(-HEIGHT / 2.0, HEIGHT / 2.0)];
        let light =
            Light::new(tint(number % 8).into(), between(60.0, 200.0)).with_flicker(0.2).with_seed(number as u32);
        if number >= LIGHTS_IN_VIEW {
            world.spawn((Transform::at([position[0] + between(-1e6, -1e4), position[1]]), light));
            continue;
        }
        let layer = layers[1 + number % (layers.len() - 1)];
        let light = light.with_layer(layer).with_shadows(number % 10 == 0);
        world.spawn((Transform::at(position), light.with_reach(if number % 4 == 0 { 0.5 } else { 0.0 })));
        for _ in (0..4).filter(|_| light.shadows) {
            let place = Transform::at(position.map(|side| side + between(-100.0, 100.0)));
            world.spawn((place, Sprite::solid(Color::WHITE, [16.0; 2]).with_layer(layer), Occluder::SPRITE));
        }
    }
}
