//! Plays layered art, through the scene that `multiplane new` would write for it.

use std::{
    io,
    path::{Path, PathBuf},
};

use multiplane_core::{Stage, hecs::World};
use multiplane_formats::{Files, Problem, read_art};

use crate::{Loader, Scene, load_scene};

/// The files, and the scene under an empty path, from which the art's own path leads to it.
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

/// The art's warnings go to the loader. The scene's only repeat some of them.
pub fn load(path: &Path, loader: &Loader<'_>, world: &mut World, stage: &mut Stage) -> Result<Scene, Problem> {
    let art = read_art(path, loader)?;
    loader.add_warnings(&art.warnings);
    let files = WithScene { files: loader, text: art.scene_text(&path.to_string_lossy()) };
    load_scene("", &files, world, stage).map_err(|mut problem| {
        (problem.file, problem.line) = (path.into(), None);
        problem
    })
}
