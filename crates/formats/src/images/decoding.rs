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

/// An image's pixels as the file has them, and what its metadata asks a viewer to do with them.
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
    /// Reads and decodes a file. The error does not name the file.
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

    /// As [`decode`](Self::decode), for a format that has no layers.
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
        // The PNG standard has a profile take the place of the gAMA chunk.
        let tone = match decoder.icc_profile().ok().flatten() {
            Some(profile) => ToneCurve::of_profile(&profile),
            None if format == ImageFormat::Png => png_gamma(bytes).and_then(ToneCurve::of_gamma),
            None => None,
        };
        Ok(Self { pixels: DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation, tone })
    }

    /// The pixels in sRGB, as they are stored: not turned by their EXIF data.
    pub fn into_srgb(self) -> RgbaImage {
        match self.tone {
            Some(tone) => tone.applied_to(self.pixels),
            None => self.pixels.into_rgba8(),
        }
    }

    /// The pixels in sRGB, turned as their EXIF data asks.
    pub fn into_upright(mut self) -> RgbaImage {
        self.pixels.apply_orientation(self.orientation);
        self.into_srgb()
    }
}

/// The `image` crate's own `gamma_value` finds no gAMA chunk, since it reads a field that only the encoder uses.
fn png_gamma(bytes: &[u8]) -> Option<f32> {
    Some(png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().gamma()?.into_value())
}
