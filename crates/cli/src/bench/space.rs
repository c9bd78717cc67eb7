//! The workloads of particles and floors, written against the public API as a game would be.

use anyhow::{Result, bail};
use multiplane_core::{hecs::World, *};

use super::workloads::*;

/// Builds the workload with this name, and returns the function that plays and extracts a frame.
pub fn spawn(name: &str, count: usize) -> Result<impl FnMut(usize, &mut Frame) -> Result<()> + use<>> {
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let disc = stage.textures.add([16, 16], &texture())?;
    let size = f64::from(SWARM_SIZE);
    let count = count as f64;
    let tints = [0, 3, 5, 6].map(|layer| Color::from(tint(layer)));
    match name {
        // As in the swarm, every particle is in view and four pixels wide.
        "weather" => {
            let weather = Weather::default().with_count(count * 1e6 / f64::from(WIDTH * HEIGHT)).with_depth([1.0; 2]);
            let weather = weather.with_shape(disc).with_size(size).with_color(tints).with_sway([20.0; 2]);
            world.spawn((weather.with_velocity([-60.0, 60.0]).with_speed_variation(1.0),))
        }
        "emitter" => {
            let fountain = Emitter::default().with_rate(count / 2.0).with_life(2.0).with_start(-2.0).with_shape(disc);
            let fountain = fountain.with_position([0.0, 340.0]).with_velocity([0.0, -700.0]).with_gravity([0.0, 700.0]);
            world.spawn((fountain.with_size(size).with_color(tints).with_spread(0.9).with_speed_variation(0.3),))
        }
        "floor" | "lake" => {
            let trunk = Sprite::new(disc).with_size([40.0, 300.0]).with_anchor([0.5, 1.0]);
            let mut rng = Rng::seeded();
            for _ in 0..count as usize {
                let [x, depth] = [rng.unit() * 8000.0 - 4000.0, 1.0 + rng.unit() * 7.0].map(f64::from);
                world.spawn((Transform::at([x, 130.0]), trunk, Depth(depth)));
            }
            let image = stage.textures.add([128, 128], &sheet())?;
            let floor = Floor::new(130.0, [0.0, f64::INFINITY]);
            let lake = floor.with_color(tints[0]).with_water(Water::default().with_ripple(3.0));
            world.spawn((if name == "lake" { lake } else { floor.with_image(image) },))
        }
        _ => bail!("there is no workload {name}"),
    };
    let camera = world.spawn((Camera::default(),));
    let pan = if name == "emitter" { 0.0 } else { PAN };
    Ok(move |number, frame: &mut Frame| {
        world.get::<&mut Camera>(camera)?.position[0] = (number as f32 * pan).into();
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    })
}
