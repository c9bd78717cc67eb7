//! Image files, each decoded once.

use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageReader, metadata::Orientation};
use multiplane_core::{Color, Image, Textures};

use crate::{
    Files,
    aseprite::{self, Aseprite},
    fault::Fault,
    texel_budget::TexelBudget,
};

#[derive(Debug, Default)]
pub(crate) struct Images {
    loaded: HashMap<(PathBuf, DecodeOptions), Image>,
    budget: TexelBudget,
}

/// What is done to a file's pixels after decoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct DecodeOptions {
    follows_exif: bool,
    /// Pixels of this colour become transparent.
    key: Option<Color>,
}

impl Images {
    /// A photograph is turned upright, as its EXIF data asks. The error names the image.
    pub fn load(&mut self, files: &dyn Files, path: &Path, textures: &mut Textures) -> Result<Image, Fault> {
        self.load_with(files, path, DecodeOptions { follows_exif: true, key: None }, textures)
    }

    /// As map editors show it: EXIF data is ignored, and pixels of the colour `key` are transparent.
    pub fn load_for_map(
        &mut self,
        files: &dyn Files,
        path: &Path,
        key: Option<Color>,
        textures: &mut Textures,
    ) -> Result<Image, Fault> {
        self.load_with(files, path, DecodeOptions { follows_exif: false, key }, textures)
    }

    fn load_with(
        &mut self,
        files: &dyn Files,
        path: &Path,
        options: DecodeOptions,
        textures: &mut Textures,
    ) -> Result<Image, Fault> {
        if let Some(&image) = self.loaded.get(&(path.into(), options)) {
            return Ok(image);
        }
        let named =
            |fault: Fault| fault.reworded(|cause| format!("cannot read the image \"{}\": {cause}", path.display()));
        let (mut decoded, orientation) = decode_file(files, path, &mut self.budget).map_err(named)?;
        if options.follows_exif {
            decoded.apply_orientation(orientation);
        }
        let mut pixels = decoded.into_rgba8();
        if let Some(key) = options.key {
            for pixel in pixels.pixels_mut().filter(|pixel| Color::from(pixel.0) == key) {
                pixel.0 = [0; 4];
            }
        }
        let image =
            textures.add(pixels.dimensions().into(), &pixels).map_err(|error| named(error.to_string().into()))?;

        self.loaded.insert((path.into(), options), image);
        // An upright image is the same either way, so a scene and its map can share it.
        if orientation == Orientation::NoTransforms {
            self.loaded.insert((path.into(), DecodeOptions { follows_exif: !options.follows_exif, ..options }), image);
        }
        Ok(image)
    }
}

/// The error does not name the file.
pub(crate) fn decode_file(
    files: &dyn Files,
    path: &Path,
    budget: &mut TexelBudget,
) -> Result<(DynamicImage, Orientation), Fault> {
    decode(&files.read(path).map_err(|error| Fault::unreadable(&error))?, budget)
}

/// The pixels as they are stored, and how their EXIF data asks for them to be turned.
pub(crate) fn decode(bytes: &[u8], budget: &mut TexelBudget) -> Result<(DynamicImage, Orientation), Fault> {
    if aseprite::is_aseprite(bytes) {
        let file = Aseprite::parse(bytes)?;
        return Ok((file.flatten(0..file.layers.len(), budget)?.into(), Orientation::NoTransforms));
    }
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or("it is not a PNG, JPEG, GIF, BMP, WebP or Aseprite file")?;
    let damaged = |error: image::ImageError| format!("it is damaged or cut off ({})", error.to_string().trim());
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    budget.spend_on_image(decoder.dimensions().into())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation))
}
