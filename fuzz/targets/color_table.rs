#![no_main]

use multiplane_core::{Camera, Color, Grade, Lens, hecs::World};
use multiplane_formats::load_color_table;
use multiplane_fuzz::{MAIN, Parts, draw, stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(table) = load_color_table(MAIN, &Parts(bytes)) else { return };
    let (mut world, mut stage) = (World::new(), stage());
    stage.background = Color::rgb(255, bytes.len() as u8, 0);
    let grade = Grade::default().with_table(stage.color_tables.add(table));
    world.spawn((Camera::default().with_lens(Lens::default().with_grade(grade)),));
    draw(&world, &stage);
});
