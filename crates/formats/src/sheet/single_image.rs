use std::path::Path;

use multiplane_core::{Image, Stage};

use crate::{Files, Problem, images::decode_file, texel_budget::TexelBudget};

/// Adds a PNG, JPEG, GIF, BMP, WebP or Aseprite file to the stage as one image. Of several frames, it takes the first.
///
/// A photograph is turned upright, as its EXIF data asks. Each call reads the file and adds the image anew, and
/// [`Textures::remove`](multiplane_core::Textures::remove) frees it. The stage is unchanged after an error.
pub fn load_image(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<Image, Problem> {
    let path = path.as_ref();
    let (mut decoded, orientation) =
        decode_file(files, path, &mut TexelBudget::default()).map_err(|fault| Problem::new(path, fault))?;
    decoded.apply_orientation(orientation);
    let pixels = decoded.into_rgba8();
    stage.textures.add(pixels.dimensions().into(), &pixels).map_err(|error| Problem::new(path, error))
}
