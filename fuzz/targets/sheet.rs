#![no_main]

use multiplane_core::{Camera, Transform, hecs::World};
use multiplane_formats::load_sheet;
use multiplane_fuzz::{MAIN, Parts, draw, stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut world, mut stage) = (World::new(), stage());
    let Ok(sheet) = load_sheet(MAIN, &Parts(bytes), &mut stage) else { return };
    stage.time = bytes.len() as f64 / 7.0;
    for (name, clip) in sheet.clips() {
        let sprite = sheet.sprite(name).expect("every clip has a sprite");
        for slice in &sheet.slices {
            sheet.slice_rect(&slice.name, &sprite, clip, &stage).expect("the slice is the sheet's own");
        }
        world.spawn((Transform::default(), sprite, clip.clone()));
    }
    world.spawn((Camera::default(),));
    draw(&world, &stage);
    sheet.unload(&mut stage);
});
