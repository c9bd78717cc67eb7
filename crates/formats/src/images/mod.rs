//! Loads image files through a cache, so that each file is decoded once.

mod decoding;
mod tone;

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::{Path, PathBuf},
};

use image::{RgbaImage, metadata::Orientation};
use multiplane_core::{Color, Image, ImageError, Textures};

pub(crate) use self::{
    decoding::StoredImage,
    tone::{ToneCurve, to_8_bits},
};
use crate::{Files, problem::Fault, texel_budget::TexelBudget};

pub(crate) type ImageTable = HashMap<ImageKey, Image>;

/// The cache key of an image: the image's source, and the processing that is applied after decoding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageKey {
    path: PathBuf,
    /// The hash of the image's bytes, if the image is embedded in the file at `path`.
    embedded: Option<u64>,
    /// Whether the image's EXIF orientation and gamma are applied.
    follows_metadata: bool,
    /// Pixels of this colour become transparent.
    transparent: Option<Color>,
}

/// The image cache of one load. Decoding needs no stage, since a new image is only a placeholder handle until
/// [`install`](Self::install) adds the pixels to a stage's textures.
#[derive(Debug, Default)]
pub(crate) struct Images {
    /// The images that this load has requested.
    used: ImageTable,
    /// The images that other levels have already put on the stage, which need no decoding.
    stored: ImageTable,
    /// The decoded images that are not installed yet, each with its key and its placeholder handle.
    decoded: Vec<(ImageKey, Image, RgbaImage)>,
    /// A scratch texture store, which allocates the placeholder handles.
    placeholders: Textures,
    budget: TexelBudget,
    /// The image that is returned for every request, in a load that only measures a map or lists the map's files.
    stand_in: Option<Image>,
}

impl Images {
    pub fn among(stored: ImageTable) -> Self {
        Self { stored, ..Self::default() }
    }

    /// Creates a cache that reads no files. Every image has the maximum size, so that any tile fits inside the image.
    pub fn unread() -> Self {
        let largest = Textures::default().add_external([Image::SIDE_LIMIT; 2]).ok();
        Self { stand_in: largest.map(|(image, _)| image), ..Self::default() }
    }

    /// The images that this load has requested.
    pub fn table(&self) -> &ImageTable {
        &self.used
    }

    /// Loads an image directly into `textures`, with the EXIF orientation and gamma applied. An error includes the
    /// path.
    pub fn load(&mut self, files: &dyn Files, path: &Path, textures: &mut Textures) -> Result<Image, Fault> {
        let key = ImageKey { path: path.into(), embedded: None, follows_metadata: true, transparent: None };
        self.get(key.clone(), |budget| StoredImage::read(files, path, budget)).map_err(|fault| named(fault, path))?;
        self.install(textures, &ImageTable::new()).map_err(|error| named(error.to_string().into(), path))?;
        Ok(self.used[&key])
    }

    /// Loads an image as map editors show it: EXIF data and gamma are ignored, and `transparent` is a colour key.
    pub fn of_map(&mut self, files: &dyn Files, path: &Path, transparent: Option<Color>) -> Result<Image, Fault> {
        let key = ImageKey { path: path.into(), embedded: None, follows_metadata: false, transparent };
        self.get(key, |budget| StoredImage::read(files, path, budget)).map_err(|fault| named(fault, path))
    }

    /// As [`of_map`](Self::of_map), for image bytes that are embedded in the file at `path`.
    pub fn embedded(&mut self, bytes: &[u8], path: &Path, transparent: Option<Color>) -> Result<Image, Fault> {
        let embedded = Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes));
        let key = ImageKey { path: path.into(), embedded, follows_metadata: false, transparent };
        let image = self.get(key, |budget| StoredImage::decode(bytes, budget));
        image.map_err(|fault| fault.reworded(|cause| format!("cannot read its embedded image: {cause}")))
    }

    /// Creates a transparent image. `name` is the image's cache key, and must not be the path of a real file.
    pub fn blank(&mut self, name: &str, [width, height]: [u32; 2]) -> Result<Image, Fault> {
        let key = ImageKey { path: name.into(), embedded: None, follows_metadata: false, transparent: None };
        self.get(key, |_| Ok(RgbaImage::new(width, height).into()))
    }

    fn get(
        &mut self,
        key: ImageKey,
        decode: impl FnOnce(&mut TexelBudget) -> Result<StoredImage, Fault>,
    ) -> Result<Image, Fault> {
        if let Some(&image) = self.used.get(&key).or(self.stored.get(&key)).or(self.stand_in.as_ref()) {
            self.used.insert(key, image);
            return Ok(image);
        }
        let stored = decode(self.budget.for_scenery())?;
        let is_plain = stored.orientation == Orientation::NoTransforms && stored.tone.is_none();
        let mut pixels = if key.follows_metadata { stored.into_upright() } else { stored.pixels.into_rgba8() };
        if let Some(transparent) = key.transparent {
            for pixel in pixels.pixels_mut().filter(|pixel| Color::from(pixel.0) == transparent) {
                pixel.0 = [0; 4];
            }
        }
        let (image, _) =
            self.placeholders.add_external(pixels.dimensions().into()).map_err(|error| error.to_string())?;
        // An upright sRGB image is the same with or without its metadata, so a scene and its map can share one copy.
        if is_plain {
            self.used.insert(ImageKey { follows_metadata: !key.follows_metadata, ..key.clone() }, image);
        }
        self.used.insert(key.clone(), image);
        self.decoded.push((key, image, pixels));
        Ok(image)
    }

    /// Adds the decoded images to `textures`, except images that `stored` already has. Returns each placeholder paired
    /// with the real image. After an error, `textures` keeps none of the new images.
    pub fn install(&mut self, textures: &mut Textures, stored: &ImageTable) -> Result<Vec<(Image, Image)>, ImageError> {
        let mut swapped = Vec::new();
        let mut added = Vec::new();
        for (key, placeholder, pixels) in self.decoded.drain(..) {
            let image = match stored.get(&key).filter(|image| image.size() == placeholder.size()) {
                Some(&image) => image,
                None => {
                    let image = textures.add(placeholder.size(), &pixels);
                    let image = image.inspect_err(|_| added.drain(..).for_each(|image| textures.remove(image)))?;
                    added.push(image);
                    image
                }
            };
            for key in [ImageKey { follows_metadata: !key.follows_metadata, ..key.clone() }, key] {
                self.used.entry(key).and_modify(|used| *used = if *used == placeholder { image } else { *used });
            }
            swapped.push((placeholder, image));
        }
        Ok(swapped)
    }
}

fn named(fault: Fault, path: &Path) -> Fault {
    fault.reworded(|cause| format!("cannot read the image \"{}\": {cause}", path.display()))
}
