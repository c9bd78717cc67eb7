//! Plays layered art, by loading the scene that `multiplane new` would write for the art.

use std::{
    io,
    path::{Path, PathBuf},
};

use multiplane_core::{Stage, hecs::World};
use multiplane_formats::{Art, CameraMove, Files, Problem, cut_by_depth, read_art};

use crate::{Loader, Options, Scene, load_scene};

/// A file source that serves the scene of some art under the empty path, and passes other paths on to `files`.
#[derive(Debug)]
pub struct ArtScene<'a> {
    /// The art.
    pub art: Art,
    /// The path by which the scene names the art. Planes that were cut from a picture are served in this folder.
    pub source: PathBuf,
    files: &'a Loader<'a>,
}

impl<'a> ArtScene<'a> {
    /// Reads layered art, or a picture with [`Options::depth`], and applies [`Options::camera_move`]. The art's
    /// warnings go to the loader.
    pub fn read(path: &Path, options: &Options, loader: &'a Loader<'a>) -> Result<Self, Problem> {
        let (mut art, source) = match &options.depth {
            Some(depth) => (cut_by_depth(path, depth, loader)?, Path::new("planes")),
            None => (read_art(path, loader)?, path),
        };
        art.camera_move = options.camera_move.unwrap_or(art.camera_move);
        loader.add_warnings(&art.warnings);
        Ok(Self { art, source: source.into(), files: loader })
    }

    fn cut_plane(&self, path: &Path) -> Option<&[u8]> {
        self.art.cut_planes.iter().find(|(name, _)| self.source.join(name) == path).map(|(_, file)| &file[..])
    }
}

impl Files for ArtScene<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.as_os_str().is_empty() {
            return Ok(self.art.scene_text(&self.source.to_string_lossy()).into());
        }
        self.cut_plane(path).map_or_else(|| self.files.read(path), |file| Ok(file.into()))
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        if self.cut_plane(&path).is_some() { path } else { self.files.resolve(path) }
    }
}

/// Loads art as a scene, and returns the scene with its camera's move. The scene's warnings are not reported, since
/// they repeat the art's.
pub fn load(
    path: &Path,
    options: &Options,
    loader: &Loader<'_>,
    world: &mut World,
    stage: &mut Stage,
) -> Result<(Scene, CameraMove), Problem> {
    let files = ArtScene::read(path, options, loader)?;
    let scene = load_scene("", &files, world, stage).map_err(|mut problem| {
        problem.file = path.into();
        problem.line = None;
        problem
    })?;
    Ok((scene, files.art.camera_move))
}
