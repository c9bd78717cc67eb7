//! Turns a folder of layers, or a layered file, into a parallax scene.

mod aseprite_layers;
mod camera_move;
mod compose;
mod data;
mod decoding;
mod depth;
mod document;
mod edges;
mod folder;
mod layer;
mod open_raster;
mod order;
mod part;
mod photoshop;
mod planes;
mod raster;
mod scene_text;
mod thumbnail;

use std::path::Path;

pub use self::{
    camera_move::{CameraMove, TurningPoint},
    data::Art,
    depth::{DepthMap, cut_by_depth},
};
use self::{
    data::{Plane, PlaneSprite, Source},
    decoding::Decoding,
    edges::Edges,
    layer::{ArtLayer, Clipping, Content, Knockout, Mode, Overlay},
    raster::{Area, Mask, Raster},
};
pub(crate) use self::{
    document::{Document, is_layered},
    folder::is_image,
    raster::Picture,
};
use crate::{Files, Problem, files::unreadable, problem::Warnings, texel_budget::TexelBudget};

/// Reads layered art from a folder of images, or from an OpenRaster, Photoshop or Aseprite file. `docs/art.md` explains
/// how the layers become parallax planes.
///
/// ```no_run
/// let art = multiplane_formats::read_art("art/forest.ora", &multiplane_formats::Disk)?;
/// std::fs::write("forest.toml", art.scene_text("art/forest.ora"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_art(path: impl AsRef<Path>, files: &dyn Files) -> Result<Art, Problem> {
    let path = path.as_ref();
    let mut art = match files.list_folder(path) {
        Ok(names) if !names.is_empty() || files.read(path).is_err() => folder::read(path, &names, files)?,
        _ => read_file(path, files)?,
    };
    let mut warnings = Warnings::default();
    art.warnings.drain(..).for_each(|warning| warnings.add(warning));
    art.warnings = warnings.into_list(path);
    Ok(art)
}

fn read_file(path: &Path, files: &dyn Files) -> Result<Art, Problem> {
    let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
    if folder::is_image(path) && !is_layered(&bytes) {
        return Err(Problem::new(
            path,
            "one picture has no layers; give the folder that holds the layers, or a depth map with --depth",
        ));
    }
    let read = Document::parse(&bytes, &mut TexelBudget::default()).and_then(planes::of);
    let (art, warnings) = read.map_err(|fault| Problem::new(path, fault))?;
    if art.planes.is_empty() {
        return Err(Problem::new(path, warnings.first().map_or("none of its layers has any pixels", String::as_str)));
    }
    Ok(Art { warnings: warnings.iter().map(|cause| Problem::new(path, cause)).collect(), ..art })
}
