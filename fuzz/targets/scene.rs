#![no_main]

use multiplane_core::hecs::World;
use multiplane_fuzz::{MAIN, Parts, draw, stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut world, mut stage) = (World::new(), stage());
    let Ok(mut scene) = multiplane_player::load_scene(MAIN, &Parts(bytes), &mut world, &mut stage) else {
        return assert!(world.is_empty());
    };
    for dt in [0.0, 0.02, 0.1] {
        scene.advance(&mut world, &mut stage, dt);
        scene.deliver_comments(&mut world, &stage, |comment, _| comment.with_size([9.0; 2]));
        scene.walk_to(&mut world, &stage, 1, [40.0, 30.0]);
    }
    draw(&world, &stage);
});
