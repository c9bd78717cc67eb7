//! Image files, each decoded once.

use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
};

use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use multiplane_core::{Color, Image, ImageError, Textures};

use crate::{Files, files::unreadable, problem::quoted};

/// The most texels in all the images of one load: 1 GiB of them.
const TEXEL_LIMIT: u64 = 1 << 28;

#[derive(Debug, Default)]
pub(crate) struct Images {
    loaded: HashMap<(PathBuf, Option<Color>), Image>,
    texels: u64,
}

impl Images {
    /// The error is a cause that names the image.
    pub fn load(&mut self, files: &dyn Files, path: &Path, textures: &mut Textures) -> Result<Image, String> {
        self.load_keyed(files, path, None, textures)
    }

    /// Pixels of the colour `key` become transparent.
    pub fn load_keyed(
        &mut self,
        files: &dyn Files,
        path: &Path,
        key: Option<Color>,
        textures: &mut Textures,
    ) -> Result<Image, String> {
        if let Some(&image) = self.loaded.get(&(path.into(), key)) {
            return Ok(image);
        }
        let add = |mut pixels: RgbaImage| {
            if let Some(key) = key {
                pixels.pixels_mut().filter(|pixel| Color::from(pixel.0) == key).for_each(|pixel| pixel.0 = [0; 4]);
            }
            textures.add(pixels.dimensions().into(), &pixels).map_err(|error| error.to_string())
        };
        let image = (files.read(path).map_err(|error| unreadable(&error)))
            .and_then(|bytes| {
                if bytes.get(4..6) == Some(&[0xe0, 0xa5]) { self.flatten_aseprite(&bytes) } else { self.decode(&bytes) }
            })
            .and_then(add)
            .map_err(|cause| format!("cannot read the image \"{}\": {cause}", path.display()))?;
        self.loaded.insert((path.into(), key), image);
        Ok(image)
    }

    /// Its first frame.
    fn flatten_aseprite(&mut self, bytes: &[u8]) -> Result<RgbaImage, String> {
        let damaged =
            |error: &dyn std::fmt::Display| format!("it is damaged or cut off ({})", quoted(&error.to_string()));
        let file = AsepriteFile::load(bytes).map_err(|error| damaged(&error))?;
        // Flattening panics on a cel that cannot be read, so each is tried first.
        for cel in &file.frames().first().ok_or("it has no frames")?.cels {
            self.spend([cel.size.0, cel.size.1].map(u32::from))?;
            let mut pixels = vec![0; usize::from(cel.size.0) * usize::from(cel.size.1) * 4];
            file.load_image(cel.image_index, &mut pixels).map_err(|error| damaged(&error))?;
        }
        let size = <[u16; 2]>::from(file.size()).map(u32::from);
        self.spend(size)?;
        let mut pixels = RgbaImage::new(size[0], size[1]);
        file.render_frame(0, &mut pixels, &LayerSelection::Visible).map_err(|error| damaged(&error))?;
        Ok(pixels)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<RgbaImage, String> {
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format.ok_or("it is not a PNG, JPEG, GIF, BMP, WebP or Aseprite file")?;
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
