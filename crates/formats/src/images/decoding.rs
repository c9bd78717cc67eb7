//! Turns the bytes of one image file into pixels.

use std::{io::Cursor, path::Path};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage, metadata::Orientation};

use super::ToneCurve;
use crate::{
    Files,
    aseprite::{self, Aseprite},
    problem::Fault,
    texel_budget::{TexelBudget, check_declared_size},
};

/// An image's pixels as the file stores them, with the EXIF orientation and the tone curve that are still to be
/// applied.
pub(crate) struct StoredImage {
    pub pixels: DynamicImage,
    pub orientation: Orientation,
    pub tone: Option<ToneCurve>,
}

impl From<RgbaImage> for StoredImage {
    fn from(pixels: RgbaImage) -> Self {
        Self { pixels: pixels.into(), orientation: Orientation::NoTransforms, tone: None }
    }
}

impl StoredImage {
    /// Reads and decodes an image file. The error message does not include the path.
    pub fn read(files: &dyn Files, path: &Path, budget: &mut TexelBudget) -> Result<Self, Fault> {
        Self::decode(&files.read(path).map_err(|error| Fault::unreadable(&error))?, budget)
    }

    pub fn decode(bytes: &[u8], budget: &mut TexelBudget) -> Result<Self, Fault> {
        if aseprite::is_aseprite(bytes) {
            let file = Aseprite::parse(bytes)?;
            return Ok(file.flatten(0..file.layers.len(), budget)?.into());
        }
        Self::decode_flat(bytes, budget)
    }

    /// As [`decode`](Self::decode), but does not accept Aseprite files.
    pub fn decode_flat(bytes: &[u8], budget: &mut TexelBudget) -> Result<Self, Fault> {
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format.ok_or(if cfg!(feature = "more-images") {
            "it is not a PNG, JPEG, GIF, BMP, WebP or Aseprite file"
        } else {
            "it is not a PNG or Aseprite file, and other images need multiplane-formats' feature `more-images`"
        })?;
        let damaged = |error: image::ImageError| format!("it is damaged or cut off ({})", error.to_string().trim());
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let size = decoder.dimensions().into();
        TexelBudget::default().spend_on_image(size)?;
        check_declared_size(size, bytes.len())?;
        budget.spend(size)?;

        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        // The PNG standard says that an ICC profile overrides the gAMA chunk.
        let tone = match decoder.icc_profile().ok().flatten() {
            Some(profile) => ToneCurve::of_profile(&profile),
            None if format == ImageFormat::Png => png_gamma(bytes).and_then(ToneCurve::of_gamma),
            None => None,
        };
        Ok(Self { pixels: DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation, tone })
    }

    /// Converts the pixels to sRGB, and ignores the EXIF orientation.
    pub fn into_srgb(self) -> RgbaImage {
        match self.tone {
            Some(tone) => tone.applied_to(self.pixels),
            None => self.pixels.into_rgba8(),
        }
    }

    /// Converts the pixels to sRGB, and applies the EXIF orientation.
    pub fn into_upright(mut self) -> RgbaImage {
        self.pixels.apply_orientation(self.orientation);
        self.into_srgb()
    }
}

/// Reads a PNG's gAMA chunk. The `image` crate's `gamma_value` never finds the chunk, since that method reads a field
/// that only the encoder sets.
fn png_gamma(bytes: &[u8]) -> Option<f32> {
    Some(png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().gamma()?.into_value())
}
