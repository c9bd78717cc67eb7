//! Gives a Tiled map's solid outline to rapier2d. A crate slides over the joins between tiles, and a ball rolls
//! down a slope.

use multiplane::{
    Stage,
    formats::{Disk, MapOptions, Problem, read_map, solid_outline},
};
use rapier2d::prelude::*;

const MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/platformer/meadow.tmx");

fn main() -> Result<(), Problem> {
    let mut stage = Stage::new([1280, 720]);
    let map = read_map(MAP, &Disk, MapOptions::default(), &mut stage)?;

    // The physics uses the map's pixel coordinates, with y down. One 16-pixel tile counts as a metre.
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.length_unit = 16.0;
    physics.gravity = Vector::new(0.0, 9.81 * 16.0);

    for layer in map.editor_layers.iter().filter(|layer| layer.class == "solid") {
        for item in &map.items[layer.items.clone()] {
            let Some(tiles) = &item.tiles else { continue };
            // Shapes with a class, such as `one_way` and `thorns`, need colliders of their own.
            let placed = tiles.placed(&item.transform, stage.y_up);
            for corners in solid_outline(&placed, |_, shape| shape.is_some_and(|shape| shape.class.is_empty())) {
                let count = corners.len() as u32;
                let points = corners.iter().map(|&[x, y]| Vector::new(x as f32, y as f32)).collect();
                let edges = (0..count).map(|index| [index, (index + 1) % count]).collect();
                physics.insert_collider(ColliderBuilder::oriented_polyline(points, Some(edges)).friction(0.0), None);
                println!("a loop of {count} corners");
            }
        }
    }

    let body = |x, y| RigidBodyBuilder::dynamic().translation(Vector::new(x, y));
    let sliding = body(50.0, 234.0).linvel(Vector::new(90.0, 0.0));
    let (crate_, _) = physics.insert(sliding, ColliderBuilder::cuboid(6.0, 6.0).friction(0.0));
    let (ball, _) = physics.insert(body(280.0, 210.3), ColliderBuilder::ball(4.0).friction(0.0));
    for _ in 0..60 {
        physics.step();
    }
    for (name, handle) in [("crate", crate_), ("ball", ball)] {
        let at = physics.bodies[handle].translation();
        let velocity = physics.bodies[handle].linvel();
        println!("{name} at {:.0}, {:.0} moving at {:.0}", at.x, at.y, velocity.x);
    }
    Ok(())
}
