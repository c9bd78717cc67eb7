//! Image files, each decoded once.

use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use multiplane_core::{Image, ImageError, Textures};

use crate::{Files, files::unreadable};

/// The most texels in all the images of one load: 1 GiB of them.
const TEXEL_LIMIT: u64 = 1 << 28;

#[derive(Debug, Default)]
pub(crate) struct Images {
    loaded: HashMap<PathBuf, Image>,
    texels: u64,
}

impl Images {
    /// The error is a cause that names the image.
    pub fn load(&mut self, files: &dyn Files, path: &Path, textures: &mut Textures) -> Result<Image, String> {
        if let Some(&image) = self.loaded.get(path) {
            return Ok(image);
        }
        let image = (files.read(path).map_err(|error| unreadable(&error)))
            .and_then(|bytes| self.decode(&bytes))
            .and_then(|pixels| textures.add(pixels.dimensions().into(), &pixels).map_err(|error| error.to_string()))
            .map_err(|cause| format!("cannot read the image \"{}\": {cause}", path.display()))?;
        self.loaded.insert(path.into(), image);
        Ok(image)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<RgbaImage, String> {
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format.ok_or("it is not a PNG, JPEG, GIF, BMP or WebP file")?;
        let damaged = |error: image::ImageError| format!("it is damaged or cut off ({})", error.to_string().trim());
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        self.spend(decoder.dimensions().into())?;
        let orientation = decoder.orientation().ok();
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
        Ok(image.into_rgba8())
    }

    /// Called with the size in the header, so that an absurd one is refused before anything is allocated.
    fn spend(&mut self, size @ [width, height]: [u32; 2]) -> Result<(), String> {
        if width.max(height) > Image::SIDE_LIMIT {
            return Err(ImageError::Size(size).to_string());
        }
        self.texels += u64::from(width) * u64::from(height);
        if self.texels > TEXEL_LIMIT {
            return Err(format!("at {width} x {height}, it takes the images past {TEXEL_LIMIT} pixels in all"));
        }
        Ok(())
    }
}
