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

/// Reads layered art from a folder of images, or from an OpenRaster, Photoshop or Aseprite file. Each image, or each
/// layer or group at the top of the file, becomes one parallax plane. `docs/art.md` is the guide.
///
/// ```no_run
/// let art = multiplane_formats::read_art("art/forest.ora", &multiplane_formats::Disk)?;
/// std::fs::write("forest.toml", art.scene_text("art/forest.ora"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # A folder
///
/// The layers are the folder's images, or those of its folder `layers`. The first of these that applies gives the
/// layers' order:
///
/// 1. A flattened preview, among the layers or beside their folder. The order that best matches the preview is used,
///    for up to 40 layers.
/// 2. A word for distance in every name, such as `sky`, `back`, `far`, `middle`, `near` or `front`.
/// 3. Names that first differ in a number. `2.png` is behind `10.png`, unless the sky has the highest number.
/// 4. Any words for distance that the names have. Among the other layers, those that cover more go behind. This case
///    gives a warning.
///
/// One opaque image goes to the back and fills the height. An image that is 99% opaque counts as opaque. Among several,
/// the backdrop is one that has the other layers' size, or has `sky`, `background` or `bg` in its name, and then the
/// tallest. Another opaque image is hidden, with a warning, if it would cover three quarters of the height. Images
/// named `logo` or `icon` are hidden too. A layer that hardly shows gets a warning.
///
/// An image that is less tall than the rest stands at the bottom. Each image repeats by its own width.
///
/// # Tiling
///
/// A layer tiles if the change in colour from its right edge to its left edge is no larger than the usual changes
/// inside the layer. If a layer that does not tile has to repeat, every other copy is mirrored. A sky that does not
/// tile stands still while the camera runs. The command renders portrait art that does not tile in the art's own
/// shape, unless a size is given.
///
/// # A layered file
///
/// If one group or artboard holds everything, its members are the planes. Whatever lies outside the canvas is cut off.
/// A damaged layer is left out, and the other layers load.
///
/// | Format | What is read |
/// |---|---|
/// | OpenRaster | Stacks, isolated or not; inherited alpha; erasing layers |
/// | Photoshop | RGB and grayscale of 8 or 16 bits, in any compression; artboards; masks, with density and feather; clipping; fill opacity; knockout; colour overlays; fill layers of one colour |
/// | Aseprite | The first frame, with tilemaps |
///
/// Photoshop's other layer effects, its adjustment layers and "blend if" are ignored with a warning.
///
/// A layer takes memory only where it has paint, and a plane takes the box around its paint. A group whose layers lie
/// far apart becomes one sprite for each layer.
///
/// # Blend modes
///
/// Within a plane, every blend mode is drawn as the editor draws it. Planes slide over each other, so a layer that
/// blends with other planes is handled by its mode:
///
/// | Mode | What becomes of the layer |
/// |---|---|
/// | Normal, multiply, screen, addition | The layer is a plane of its own. |
/// | Overlay, soft light, hue and the other modes | The layer is painted on the planes behind it and scrolls with them, with a warning. |
/// | Addition at less than full opacity, over a backdrop so bright that the sum clips | The layer is painted on the planes behind it too. At full opacity with less fill, it stays a plane. |
/// | Erasing, knockout, inherited alpha | The layer cuts or paints the planes behind it, and the result scrolls with them. |
///
/// # Differences from the editor's picture
///
/// - MyPaint's Pigment mode is drawn as normal. Opaque paint looks the same, but translucent colours mix as light does.
/// - Dissolve and unknown modes are drawn as normal, with a warning. Such a layer is left out if it would hide more
///   than a quarter of the canvas.
/// - A pass-through group that is masked, is clipped or holds a knockout does not blend with other planes, and gets a
///   warning.
/// - The edges of Photoshop's text are a little darker, because Photoshop blends text with a gamma of its own.
/// - A shape or a vector mask is drawn from the pixels that Photoshop saves for it. The layer gets a warning if the
///   file has no such pixels, or if the shape's outline is feathered.
///
/// # Gamma
///
/// An image or a Photoshop file is converted to sRGB if its mid-grey is more than 8 levels from that of sRGB, as it is
/// in linear light. The curve comes from the PNG `gAMA` chunk or from the RGB colour profile. Other files keep their
/// stored levels, so pixel art keeps its exact palette. A profile's gamut is never converted.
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
