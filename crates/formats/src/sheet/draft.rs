//! A sprite sheet that is being read. Nothing is added to the stage until the whole sheet has been read.

use std::path::{Path, PathBuf};

use multiplane_core::Textures;

use super::{
    Sheet, SheetFrame, Slice,
    clips::Clips,
    pictures::{Picture, Pictures},
};
use crate::{
    problem::{Fault, Problem, Warnings},
    texel_budget::TexelBudget,
};

/// The duration in seconds of a frame that gives none. A new Aseprite file has the same default.
const DEFAULT_DURATION: f64 = 0.1;
/// The maximum number of slices plus slice keys in a sheet.
const SLICE_LIMIT: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Draft {
    pub frames: Vec<DraftFrame>,
    pub clips: Clips,
    pub warnings: Warnings,
    pub files: Vec<PathBuf>,
    pub budget: TexelBudget,
    pub pictures: Pictures,
    /// The number of atlas pages (images of packed frames) that have been read or looked for.
    pub page_count: usize,
    /// The total size of the JSON files that have been read, in bytes.
    pub json_bytes: usize,
    slices: Vec<Slice>,
    slices_and_keys: usize,
}

pub(super) struct DraftFrame {
    pub name: String,
    /// The frame's pixels, or `None` if the frame is damaged.
    pub picture: Option<Picture>,
    /// The frame's duration, or 0 if the file gives none.
    pub milliseconds: f64,
    pub anchor: Option<[f32; 2]>,
}

impl Draft {
    pub fn new(file: &Path) -> Self {
        Self { files: vec![file.into()], ..Self::default() }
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

    pub fn finish(self, file: &Path, textures: &mut Textures) -> Result<Sheet, Problem> {
        let Some(first) = self.frames.iter().find_map(|frame| frame.picture) else {
            return Err(self.warnings.first_damage.unwrap_or_else(|| Problem::new(file, "it has no frames")));
        };
        let pictures = self.pictures_and_groups(first);
        let images = self.pictures.into_images(&pictures, textures).map_err(|fault| Problem::new(file, fault))?;
        let finish = |(frame, &image): (DraftFrame, _)| SheetFrame {
            name: frame.name,
            image,
            duration: if frame.milliseconds > 0.0 { frame.milliseconds / 1000.0 } else { DEFAULT_DURATION },
            anchor: frame.anchor,
        };
        let frames: Vec<_> = self.frames.into_iter().zip(&images).map(finish).collect();
        Ok(Sheet {
            clips: self.clips.finish(&frames),
            frames,
            slices: self.slices,
            warnings: self.warnings.into_list(file),
            files: self.files,
            file: file.into(),
            images,
        })
    }

    /// Returns each frame's picture and group number. A damaged frame gets a blank picture as large as its neighbour,
    /// so that a sprite made from the damaged frame can show the rest of its clip.
    ///
    /// Slices are looked up by the image that an animation shows, so frames with different slices must not share an
    /// image. A new group of frames, with its own images, therefore starts at each slice key.
    fn pictures_and_groups(&self, mut last: Picture) -> Vec<(Picture, usize)> {
        let mut starts: Vec<_> = self.slices.iter().flat_map(|slice| &slice.keys).map(|key| key.frame).collect();
        starts.sort_unstable();
        let describe = |(index, frame): (usize, &DraftFrame)| {
            last = frame.picture.unwrap_or(last.blank());
            (last, starts.partition_point(|&start| start <= index))
        };
        self.frames.iter().enumerate().map(describe).collect()
    }
}
