//! What the fuzz targets share.

use std::{io, path::Path};

use multiplane_core::{Frame, Stage, Textures, Transform, extract, hecs::World};
use multiplane_formats::Files;
use multiplane_raster::Rasterizer;

/// The name of the file that a target opens.
pub const MAIN: &str = "main";

/// One input as several files. A line of `@@@` parts them: the first is [`MAIN`], and a name that starts with a digit
/// gets the part of that number. Any other name gets a small picture.
pub struct Parts<'a>(pub &'a [u8]);

impl Files for Parts<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        const PARTING: &[u8] = b"\n@@@\n";
        let name = path.to_string_lossy();
        let number = if name == MAIN { Some(0) } else { name.chars().next().and_then(|first| first.to_digit(10)) };
        let Some(number) = number else {
            return multiplane_assets::file("art/marker.png").map(Vec::from).ok_or(io::ErrorKind::NotFound.into());
        };
        let end_of = |rest: &[u8]| rest.windows(PARTING.len()).position(|window| window == PARTING);
        let rest = (0..number).try_fold(self.0, |rest, _| Some(&rest[end_of(rest)? + PARTING.len()..]));
        rest.map(|rest| rest[..end_of(rest).unwrap_or(rest.len())].to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// A small screen and small pages, so that each run is quick.
pub fn stage() -> Stage {
    let mut stage = Stage::new([48, 32]);
    (stage.textures, stage.debug_overlay) = (Textures::with_page_size(128), true);
    stage
}

/// Draws the world, and checks that nothing but finite numbers reach a renderer.
pub fn draw(world: &World, stage: &Stage) {
    let mut frame = Frame::default();
    extract::<Transform>(world, stage, &mut frame);
    assert!(frame.passes.iter().all(|pass| pass.transform.as_flattened().iter().all(|number| number.is_finite())));
    Rasterizer::default().render(&frame, &mut Vec::new()).expect("a frame names only textures that it has");
}
