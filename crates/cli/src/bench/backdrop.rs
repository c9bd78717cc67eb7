//! The backdrop workloads, written against the public API as a game would be.

use anyhow::{Result, ensure};
use multiplane_core::{Camera, Frame, Layer, Sprite, Stage, Transform, extract, hecs::World, update};

use super::workloads::*;

const LAYER_LIMIT: usize = 64;

/// Builds the layers, and returns the function that pans the camera for a frame number and extracts that frame.
pub fn spawn(backdrop: Backdrop) -> Result<impl FnMut(usize, &mut Frame) -> Result<()>> {
    ensure!(backdrop.layers <= LAYER_LIMIT, "a backdrop can have at most {LAYER_LIMIT} layers");
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let size = [WIDTH, HEIGHT].map(f64::from);
    for index in 0..backdrop.layers {
        let layer = Layer::new(index.to_string()).with_parallax([backdrop.parallax(index).into(), 1.0]);
        let layer = stage.layers.add(layer.with_repeat([size[0], 0.0]))?;
        let image = stage.textures.add(backdrop.art, &backdrop.pixels(index))?;
        world.spawn((Transform::default(), Sprite::new(image).with_size(size).with_layer(layer)));
    }
    let camera = world.spawn((Camera::default(),));
    Ok(move |number, frame: &mut Frame| {
        world.get::<&mut Camera>(camera)?.position[0] = (number as f32 * PAN).into();
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    })
}
