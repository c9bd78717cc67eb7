//! Image files, each decoded once.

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
    tone::{ToneCurve, narrowed},
};
use crate::{Files, problem::Fault, texel_budget::TexelBudget};

pub(crate) type ImageTable = HashMap<ImageKey, Image>;

/// Where an image comes from, and what is done to its pixels after decoding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageKey {
    path: PathBuf,
    /// A hash of its bytes, if it is inside the file at `path`.
    embedded: Option<u64>,
    /// Whether it is turned as its EXIF data asks, and converted from its gamma.
    follows_metadata: bool,
    /// Pixels of this colour become transparent.
    transparent: Option<Color>,
}

/// The images of one load. Decoding needs no stage: a new image is a placeholder until it is installed.
#[derive(Debug, Default)]
pub(crate) struct Images {
    /// Those that this load has asked for.
    used: ImageTable,
    /// Those that the stage has from other levels, which need no decoding.
    stored: ImageTable,
    /// Each with its placeholder.
    decoded: Vec<(ImageKey, Image, RgbaImage)>,
    /// Gives out the placeholders.
    placeholders: Textures,
    budget: TexelBudget,
    /// Takes the place of every image, in a load that only measures a map or lists its files.
    stand_in: Option<Image>,
}

impl Images {
    pub fn among(stored: ImageTable) -> Self {
        Self { stored, ..Self::default() }
    }

    /// It reads nothing. Every image is as large as can be, so that any tile is inside it.
    pub fn unread() -> Self {
        let largest = Textures::default().add_external([Image::SIDE_LIMIT; 2]).ok();
        Self { stand_in: largest.map(|(image, _)| image), ..Self::default() }
    }

    /// Those that this load has asked for.
    pub fn table(&self) -> &ImageTable {
        &self.used
    }

    /// Puts an image straight on a stage. A photograph is turned upright, as its EXIF data asks. The error names it.
    pub fn load(&mut self, files: &dyn Files, path: &Path, textures: &mut Textures) -> Result<Image, Fault> {
        let key = ImageKey { path: path.into(), embedded: None, follows_metadata: true, transparent: None };
        self.get(key.clone(), |budget| StoredImage::read(files, path, budget)).map_err(|fault| named(fault, path))?;
        self.install(textures, &ImageTable::new()).map_err(|error| named(error.to_string().into(), path))?;
        Ok(self.used[&key])
    }

    /// As map editors show it: EXIF data and gamma are ignored, and pixels of one colour can be transparent.
    pub fn of_map(&mut self, files: &dyn Files, path: &Path, transparent: Option<Color>) -> Result<Image, Fault> {
        let key = ImageKey { path: path.into(), embedded: None, follows_metadata: false, transparent };
        self.get(key, |budget| StoredImage::read(files, path, budget)).map_err(|fault| named(fault, path))
    }

    /// As [`of_map`](Self::of_map), for the bytes of an image file inside the file at `path`.
    pub fn embedded(&mut self, bytes: &[u8], path: &Path, transparent: Option<Color>) -> Result<Image, Fault> {
        let embedded = Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes));
        let key = ImageKey { path: path.into(), embedded, follows_metadata: false, transparent };
        let image = self.get(key, |budget| StoredImage::decode(bytes, budget));
        image.map_err(|fault| fault.reworded(|cause| format!("cannot read its embedded image: {cause}")))
    }

    /// A transparent image, under a name that no file has.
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
        // An upright image in sRGB is the same either way, so a scene and its map can share it.
        if is_plain {
            self.used.insert(ImageKey { follows_metadata: !key.follows_metadata, ..key.clone() }, image);
        }
        self.used.insert(key.clone(), image);
        self.decoded.push((key, image, pixels));
        Ok(image)
    }

    /// Adds what has been decoded, unless it is among `stored` by now, and returns each placeholder with its image. An
    /// error adds nothing.
    pub fn install(&mut self, textures: &mut Textures, stored: &ImageTable) -> Result<Vec<(Image, Image)>, ImageError> {
        let (mut swapped, mut added) = (Vec::new(), Vec::new());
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
