//! Plays layered art, by loading the scene that `multiplane new` would write for the art.

use std::{
    io,
    path::{Path, PathBuf},
};

use multiplane_core::{Stage, hecs::World};
use multiplane_formats::{Files, Problem, read_art};

use crate::{Loader, Scene, load_scene};

/// A file source that serves the generated scene text under the empty path, and passes other paths on to `files`.
struct WithScene<'a> {
    files: &'a dyn Files,
    text: String,
}

impl Files for WithScene<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.as_os_str().is_empty() { Ok(self.text.clone().into()) } else { self.files.read(path) }
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        self.files.resolve(path)
    }
}

/// Loads layered art as a scene. Only the art's warnings go to the loader, since the scene's warnings repeat them.
pub fn load(path: &Path, loader: &Loader<'_>, world: &mut World, stage: &mut Stage) -> Result<Scene, Problem> {
    let art = read_art(path, loader)?;
    loader.add_warnings(&art.warnings);
    let files = WithScene { files: loader, text: art.scene_text(&path.to_string_lossy()) };
    load_scene("", &files, world, stage).map_err(|mut problem| {
        problem.file = path.into();
        problem.line = None;
        problem
    })
}
