//! The pixels of a sheet's frames, each kept once.

use std::collections::HashMap;

use image::RgbaImage;
use multiplane_core::{Image, Textures};

use crate::{problem::Fault, texel_budget::TexelBudget};

/// Each distinct picture, with its number in the order of arrival.
#[derive(Default)]
pub(super) struct Pictures(HashMap<RgbaImage, usize>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Picture {
    /// `None` for a blank.
    number: Option<usize>,
    size: [u32; 2],
}

impl Picture {
    /// A blank of the same size.
    pub fn blank(self) -> Self {
        Self { number: None, ..self }
    }
}

impl Pictures {
    pub fn add(&mut self, pixels: RgbaImage) -> Picture {
        let (next, size) = (self.0.len(), pixels.dimensions().into());
        Picture { number: Some(*self.0.entry(pixels).or_insert(next)), size }
    }

    /// An image for each frame, or none at all. Frames share one if they have the same picture and the same group.
    pub fn into_images(self, frames: &[(Picture, usize)], textures: &mut Textures) -> Result<Vec<Image>, Fault> {
        let (mut places, mut distinct, mut budget) = (HashMap::new(), Vec::new(), TexelBudget::default());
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
