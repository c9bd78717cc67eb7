//! Deduplicates the pixels of a sheet's frames.

use std::collections::HashMap;

use image::RgbaImage;
use multiplane_core::{Image, Textures};

use crate::{problem::Fault, texel_budget::TexelBudget};

/// The distinct pixel buffers of a sheet, each mapped to a number in the order of insertion.
#[derive(Default)]
pub(super) struct Pictures(HashMap<RgbaImage, usize>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Picture {
    /// The number of the pixel buffer in [`Pictures`], or `None` for a transparent picture.
    number: Option<usize>,
    size: [u32; 2],
}

impl Picture {
    /// A transparent picture of the same size.
    pub fn blank(self) -> Self {
        Self { number: None, ..self }
    }
}

impl Pictures {
    pub fn add(&mut self, pixels: RgbaImage) -> Picture {
        let next = self.0.len();
        let size = pixels.dimensions().into();
        Picture { number: Some(*self.0.entry(pixels).or_insert(next)), size }
    }

    /// Adds the images to `textures`, and returns one for each frame. Frames with the same picture and group share an
    /// image. After an error, no image has been added.
    pub fn into_images(self, frames: &[(Picture, usize)], textures: &mut Textures) -> Result<Vec<Image>, Fault> {
        let mut places = HashMap::new();
        let mut distinct = Vec::new();
        let mut budget = TexelBudget::default();
        for frame @ (picture, _) in frames {
            if !places.contains_key(frame) {
                budget.spend(picture.size)?;
                places.insert(frame, distinct.len());
                distinct.push(picture);
            }
        }
        let pixels: HashMap<_, _> = self.0.iter().map(|(pixels, &number)| (number, pixels)).collect();
        let mut images = Vec::new();
        for &Picture { number, size } in distinct {
            let added = match number {
                Some(number) => textures.add(size, pixels[&number]),
                None => textures.add(size, &RgbaImage::new(size[0], size[1])),
            };
            match added {
                Ok(image) => images.push(image),
                Err(error) => {
                    images.into_iter().for_each(|image| textures.remove(image));
                    return Err(Fault::Limit(error.to_string()));
                }
            }
        }
        Ok(frames.iter().map(|frame| images[places[frame]]).collect())
    }
}
