//! The workloads that add one feature to a y-sorted, interpolated crowd. Each has as many quads as `plain`, so its time
//! over that of `plain` is the cost of the feature.

use anyhow::Result;
use multiplane_core::{
    Blend, Camera, Color, Flash, Frame, LayerId, Parent, Rect, Sprite, Stage, Transform, extract, hecs::World, present,
    tick,
};
use multiplane_text::{Fonts, Label, Typesetter};

use super::workloads::*;
use crate::cli::Workload;

/// The number of digits in each label.
const DIGITS: usize = 3;

struct Walks;

/// Spawns `count` sprites, or labels with that many digits in all. Returns the function that advances them by one
/// frame and extracts that frame.
pub fn spawn(workload: Workload, count: usize) -> Result<impl FnMut(usize, &mut Frame) -> Result<()>> {
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let mut typesetter = Typesetter::new(Fonts::embedded());
    let mut random = Rng::seeded();
    let disc = Sprite::new(stage.textures.add([16, 16], &texture())?);
    stage.layers[LayerId::ACTOR].y_sort = true;
    world.spawn((Camera::default(),));
    if workload == Workload::Minimap {
        world.spawn((Camera::default().with_zoom(0.25).with_viewport(Rect::new([0.75, 0.0], [1.0, 0.25])),));
    }
    let shadow = disc.with_size([16.0, 6.0]).with_color(Color::rgba(0, 0, 0, 96)).with_z(-1.0);
    let child = match workload {
        Workload::Children | Workload::Horde => Some(shadow),
        Workload::Shadows => Some(shadow.with_blend(Blend::Multiply)),
        _ => None,
    };
    let quads_each = if workload == Workload::Labels { DIGITS } else { 1 + usize::from(child.is_some()) };
    for index in 0..count / quads_each {
        let transform = Transform::at([WIDTH, HEIGHT].map(|side| f64::from((random.unit() - 0.5) * (side - 40.0))));
        let entity = match workload {
            Workload::Labels => world.spawn((transform, Walks, Label::new(""))),
            _ => world.spawn((transform, Walks, disc)),
        };
        if let Some(child) = child {
            world.spawn((Transform::at([0.0, 6.0]), child, Parent::new(entity)));
        }
        if matches!(workload, Workload::Flashes | Workload::Horde) {
            // One flash in ten lasts for the whole run, and the others have ended.
            world.insert_one(entity, Flash::new(Color::WHITE, if index % 10 == 0 { 0.0 } else { -2e6 }, 1e6))?;
        }
    }
    Ok(move |number: usize, frame: &mut Frame| {
        let step = if number % 32 < 16 { 0.5 } else { -0.5 };
        for (index, transform) in world.query_mut::<&mut Transform>().with::<&Walks>().into_iter().enumerate() {
            transform.position[index % 2] += step;
        }
        for (index, label) in world.query_mut::<&mut Label>().into_iter().enumerate() {
            label.set_text(&(100 + (index * 31 + number * 17) % 900).to_string());
        }
        tick::<Transform>(&mut world, &mut stage);
        present::<Transform>(&mut world, &mut stage, 1.0 / 60.0, 0.5);
        typesetter.update::<Transform>(&mut world, &mut stage);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    })
}
