//! Turns a folder of layers, or a layered file, into a parallax scene.

mod aseprite_layers;
mod compose;
mod decoding;
mod document;
mod folder;
mod layer;
mod open_raster;
mod part;
mod photoshop;
mod planes;
mod raster;
mod scene_text;

use std::path::Path;

use multiplane_core::Blend;

use self::{
    decoding::Decoding,
    layer::{ArtLayer, Clipping, Content, Knockout, Mode, Overlay},
    raster::{Area, Mask, Raster},
};
pub(crate) use self::{
    document::{Document, is_layered},
    raster::Picture,
};
use crate::{Files, Problem, files::unreadable, map::Warnings, texel_budget::TexelBudget};

/// Layered art, sorted into planes. See [`read_art`].
#[derive(Clone, Debug)]
pub struct Art {
    /// Where the scene differs from the editor's picture, and what was left out.
    pub warnings: Vec<Problem>,
    size: [u32; 2],
    is_pixel_art: bool,
    /// Whether a layer multiplies the background, and would not show on a dark one.
    needs_white_paper: bool,
    /// Back to front.
    planes: Vec<Plane>,
}

/// What scrolls as one.
#[derive(Clone, Debug)]
struct Plane {
    name: String,
    is_visible: bool,
    /// The distance after which it repeats.
    width: f64,
    sprites: Vec<PlaneSprite>,
}

#[derive(Clone, Debug)]
struct PlaneSprite {
    source: Source,
    opacity: f32,
    blend: Blend,
}

#[derive(Clone, Debug)]
enum Source {
    /// A layer or a group of the file, and any layers that are painted on it.
    Layer(String),
    /// An image in the folder.
    File { name: String, position: [f64; 2], scale: f64 },
}

/// Reads a folder of images, or an OpenRaster, Photoshop or Aseprite file. `docs/art.md` has the rules.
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
    let read = Document::parse(&bytes, &mut TexelBudget::default()).and_then(planes::of);
    let (art, warnings) = read.map_err(|fault| Problem::new(path, fault))?;
    if art.planes.is_empty() {
        return Err(Problem::new(path, warnings.first().map_or("none of its layers has any pixels", String::as_str)));
    }
    Ok(Art { warnings: warnings.iter().map(|cause| Problem::new(path, cause)).collect(), ..art })
}

impl Art {
    fn new(size: [u32; 2], is_pixel_art: bool) -> Self {
        Self { warnings: Vec::new(), size, is_pixel_art, needs_white_paper: false, planes: Vec::new() }
    }

    /// The width and height of its picture in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// A scene file that shows it, with comments. `source` is the path of the art from that file's folder.
    pub fn scene_text(&self, source: &str) -> String {
        scene_text::SceneText { art: self, source }.to_string()
    }
}
