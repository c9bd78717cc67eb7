//! A sheet as it is being read. Nothing reaches the stage until all of it has been.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use image::RgbaImage;
use multiplane_core::Textures;

use super::{
    Sheet, SheetFrame, Slice,
    clips::{self, Clips},
    warnings::Warnings,
};
use crate::{Problem, fault::Fault, texel_budget::TexelBudget};

/// Seconds, as in a new Aseprite file.
const DEFAULT_DURATION: f64 = 0.1;
/// The most slices and keys of slices in a sheet.
const SLICE_LIMIT: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Draft {
    pub frames: Vec<DraftFrame>,
    pub clips: Clips,
    pub warnings: Warnings,
    pub files: Vec<PathBuf>,
    pub budget: TexelBudget,
    /// Each distinct picture, with its number in the order of arrival.
    pictures: HashMap<RgbaImage, usize>,
    slices: Vec<Slice>,
    slices_and_keys: usize,
}

#[derive(Default)]
pub(super) struct DraftFrame {
    pub name: String,
    /// `None` if it is damaged.
    pub picture: Option<Picture>,
    /// 0 if the file does not say.
    pub milliseconds: f64,
    pub anchor: Option<[f32; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Picture {
    number: usize,
    size: [u32; 2],
}

impl Draft {
    pub fn new(file: &Path) -> Self {
        Self { files: vec![file.into()], ..Self::default() }
    }

    /// The pixels must have been counted against the budget, and have a size that an image can have.
    pub fn add_picture(&mut self, pixels: RgbaImage) -> Picture {
        let (next, size) = (self.pictures.len(), pixels.dimensions().into());
        Picture { number: *self.pictures.entry(pixels).or_insert(next), size }
    }

    pub fn add_slice(&mut self, mut slice: Slice) -> Result<(), Fault> {
        self.slices_and_keys += 1 + slice.keys.len();
        if self.slices_and_keys > SLICE_LIMIT {
            return Err(Fault::Limit(format!("there are more than {SLICE_LIMIT} slices and keys of slices")));
        }
        slice.keys.sort_by_key(|key| key.frame);
        self.slices.push(slice);
        Ok(())
    }

    pub fn finish(mut self, file: &Path, textures: &mut Textures) -> Result<Sheet, Problem> {
        let Some(first) = self.frames.iter().find_map(|frame| frame.picture) else {
            return Err(self.warnings.first_lost_frame.unwrap_or_else(|| Problem::new(file, "it has no frames")));
        };
        let numbers = self.picture_numbers(first.size).map_err(|fault| Problem::new(file, fault))?;

        let mut pictures: Vec<_> = self.pictures.into_iter().collect();
        pictures.sort_unstable_by_key(|&(_, number)| number);
        let added = pictures.into_iter().map(|(pixels, _)| textures.add(pixels.dimensions().into(), &pixels));
        let images = added.collect::<Result<Vec<_>, _>>().map_err(|error| Problem::new(file, error))?;

        let finish = |(frame, number): (DraftFrame, usize)| SheetFrame {
            name: frame.name,
            image: images[number],
            duration: if frame.milliseconds > 0.0 { frame.milliseconds / 1000.0 } else { DEFAULT_DURATION },
            anchor: frame.anchor,
        };
        let frames: Vec<_> = self.frames.into_iter().zip(numbers).map(finish).collect();
        Ok(Sheet {
            clips: self.clips.into_animations(&frames),
            animation: clips::animation(&frames),
            frames,
            slices: self.slices,
            warnings: self.warnings.into_list(file),
            files: self.files,
            file: file.into(),
            images,
        })
    }

    /// The picture of each frame. A damaged frame gets a blank as large as the frame before it, or `size` at the start,
    /// so that a sprite made from it can still show the rest of its clip.
    fn picture_numbers(&mut self, mut size: [u32; 2]) -> Result<Vec<usize>, Fault> {
        let mut blanks = HashMap::new();
        let mut numbers = Vec::new();
        for index in 0..self.frames.len() {
            let picture = match self.frames[index].picture.or_else(|| blanks.get(&size).copied()) {
                Some(picture) => picture,
                None => {
                    self.budget.spend(size)?;
                    *blanks.entry(size).or_insert(self.add_picture(RgbaImage::new(size[0], size[1])))
                }
            };
            size = picture.size;
            numbers.push(picture.number);
        }
        Ok(numbers)
    }
}
