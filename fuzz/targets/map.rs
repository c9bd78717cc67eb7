#![no_main]

use multiplane_core::{Camera, Transform, hecs::World, update};
use multiplane_formats::{MapOptions, load_map};
use multiplane_fuzz::{MAIN, Parts, draw, stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut world, mut stage) = (World::new(), stage());
    stage.y_up = bytes.len() % 2 == 1;
    let Ok(map) = load_map(MAIN, &Parts(bytes), MapOptions::default(), &mut world, &mut stage) else {
        return assert!(world.is_empty());
    };
    world.spawn((Camera::at(map.extent.center()), map.camera_bounds(&world)));
    update::<Transform>(&mut world, &mut stage, 0.01);
    draw(&world, &stage);
});
