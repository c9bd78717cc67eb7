use std::path::Path;

use multiplane_core::{Image, Stage};

use crate::{Files, Problem, images::StoredImage, texel_budget::TexelBudget};

/// Adds a PNG, JPEG, GIF, BMP, WebP or Aseprite file to the stage as one image. An animated file gives its first frame.
///
/// A photograph is rotated upright according to its EXIF data. Nothing is cached: each call reads the file and adds a
/// new image, which [`Textures::remove`](multiplane_core::Textures::remove) frees. The stage is unchanged after an
/// error.
pub fn load_image(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<Image, Problem> {
    let path = path.as_ref();
    let stored = StoredImage::read(files, path, &mut TexelBudget::default());
    let pixels = stored.map_err(|fault| Problem::new(path, fault))?.into_upright();
    stage.textures.add(pixels.dimensions().into(), &pixels).map_err(|error| Problem::new(path, error))
}
