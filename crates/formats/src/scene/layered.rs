//! Loads a sprite's image from a layered art file: the flattened image, or the layer or group that `image_layer` names.

use std::path::Path;

use multiplane_core::Image;

use super::{Reader, Value, reader::LayeredFiles};
use crate::{
    art::{Document, Picture},
    problem::{Fault, Problem, Result, unknown},
};

/// Whether a file is OpenRaster, Photoshop or Krita, which the plain image loader cannot read. The plain loader does
/// read Aseprite files.
pub(super) fn is_needed_for(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["ora", "psd", "psb", "kra"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Returns an image and its anchor. A layer's image is trimmed, and the anchor keeps the layer at its position on the
/// canvas.
pub(super) fn load(
    reader: &mut Reader<'_>,
    path: &Path,
    file: Value<'_>,
    layer: Option<Value<'_>>,
) -> Result<(Image, [f32; 2])> {
    let LayeredFiles { documents, images, decoded, composed } = &mut reader.layered;
    let name = layer.map(Value::text).transpose()?;
    if let Some(&known) = images.get(&(path.into(), name.map(String::from))) {
        return Ok(known);
    }
    let failed = |fault: Fault| file.problem(format!("cannot read the image \"{}\": {fault}", path.display()));
    if !documents.contains_key(path) {
        let bytes = reader.files.read(path).map_err(|error| failed(Fault::unreadable(&error)))?;
        let document = Document::parse(&bytes, decoded).map_err(failed)?;
        reader.scene.warnings.extend(document.warnings.iter().map(|cause| Problem::new(path, cause)));
        documents.insert(path.into(), document);
    }
    let document = &documents[path];
    let picture = match layer.zip(name) {
        Some((layer, name)) => document
            .picture_named(name, composed)
            .ok_or_else(|| layer.problem(unknown("layer", name, document.names())))?,
        None => document.flatten(composed).map(|pixels| Picture { corner: [0; 2], pixels }),
    };
    let Picture { corner, pixels } = picture.map_err(failed)?;
    let image = reader.stage.textures.add(pixels.dimensions().into(), &pixels).map_err(|error| file.problem(error))?;
    let anchor =
        [0, 1].map(|axis| (document.size[axis] as f32 / 2.0 - corner[axis] as f32) / image.size()[axis] as f32);
    images.insert((path.into(), name.map(String::from)), (image, anchor));
    Ok((image, anchor))
}
