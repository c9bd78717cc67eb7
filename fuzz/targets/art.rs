#![no_main]

use std::{
    io::{Cursor, Write},
    path::Path,
};

use multiplane_core::{Camera, hecs::World};
use multiplane_formats::{Files, read_art};
use multiplane_fuzz::{MAIN, Parts, draw, stage};
use multiplane_player::load_scene;
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

/// Packs a list of layers as OpenRaster. A changed archive would only ever fail its checksum.
fn open_raster(stack: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("stack.xml", stack), ("a.png", &Parts(&[]).read("a.png".as_ref())?)] {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes =
        if bytes.starts_with(b"<") { open_raster(bytes).expect("it is written to memory") } else { bytes.into() };
    let Ok(art) = read_art(MAIN, &|_: &Path| Ok(bytes.clone())) else { return };
    let text = art.scene_text(MAIN);
    let files = |path: &Path| Ok(if path == "scene" { text.clone().into() } else { bytes.clone() });
    let (mut world, mut stage) = (World::new(), stage());
    if let Err(problem) = load_scene("scene", &files, &mut world, &mut stage) {
        panic!("art that opens must give a scene that loads: {problem}\n{text}");
    }
    world.spawn((Camera::default(),));
    draw(&world, &stage);
});
