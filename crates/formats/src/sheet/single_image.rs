use std::path::Path;

use multiplane_core::{Image, Stage};

use crate::{Files, Problem, images::StoredImage, texel_budget::TexelBudget};

/// Adds a PNG, JPEG, GIF, BMP, WebP or Aseprite file to the stage as one image. Of several frames, it takes the first.
///
/// A photograph is turned upright, as its EXIF data asks. Each call reads the file and adds the image anew, and
/// [`Textures::remove`](multiplane_core::Textures::remove) frees it. The stage is unchanged after an error.
pub fn load_image(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<Image, Problem> {
    let path = path.as_ref();
    let stored = StoredImage::read(files, path, &mut TexelBudget::default());
    let pixels = stored.map_err(|fault| Problem::new(path, fault))?.into_upright();
    stage.textures.add(pixels.dimensions().into(), &pixels).map_err(|error| Problem::new(path, error))
}
