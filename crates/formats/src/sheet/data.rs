//! A sprite sheet that has been loaded.

use std::{collections::BTreeMap, path::PathBuf};

use multiplane_core::{Animation, Image, Rect, Sprite, Stage};

use super::Slice;
use crate::{Problem, problem::unknown};

/// The frames, clips and slices of a sprite sheet. See [`load_sheet`](crate::load_sheet).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sheet {
    /// The sheet's frames, of which there is at least one. A damaged frame keeps its index, and is blank.
    pub frames: Vec<SheetFrame>,
    /// Aseprite's named rectangles, in the file's order.
    pub slices: Vec<Slice>,
    /// Problems in the files that did not stop the sheet from loading, such as damaged parts that were left out.
    pub warnings: Vec<Problem>,
    /// Every file that was read or looked for, the sheet's own first. Watch these files for live reloading.
    pub files: Vec<PathBuf>,
    pub(super) file: PathBuf,
    pub(super) clips: BTreeMap<String, Clip>,
    /// The image of each frame as it was loaded, since the host is free to edit `frames`.
    pub(super) images: Vec<Image>,
}

/// One frame of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SheetFrame {
    /// The frame's name in a JSON sheet. The frames of an Aseprite file are named by their number, from `"0"`.
    pub name: String,
    /// The frame's image, with any rotation and trimming from packing undone. Frames with the same pixels may share an
    /// image.
    pub image: Image,
    /// How long the frame shows, in seconds. The default is 0.1.
    pub duration: f64,
    /// TexturePacker's pivot, in fractions of the image from its top left, like [`Sprite::anchor`].
    pub anchor: Option<[f32; 2]>,
}

#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub animation: Animation,
    /// The image of the clip's first frame.
    pub image: Image,
    /// The anchor of the clip's first frame.
    pub anchor: Option<[f32; 2]>,
}

impl Sheet {
    /// Returns the clip with this name. Every call returns the same clip, so the result can be passed to
    /// [`Animation::play`] on every step without restarting the animation.
    ///
    /// To override the playback mode in the file, use `.clone().with_playback(..)`.
    pub fn clip(&self, name: &str) -> Result<&Animation, Problem> {
        self.clips.get(name).map(|clip| &clip.animation).ok_or_else(|| {
            let hint = if self.clips.is_empty() { "; the sheet has no clips" } else { "" };
            Problem::new(&self.file, unknown("clip", name, self.clips().map(|(name, _)| name)) + hint)
        })
    }

    /// The sheet's clips, sorted by name.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Animation)> {
        self.clips.iter().map(|(name, clip)| (name.as_str(), &clip.animation))
    }

    /// Makes a sprite from the first frame with this name, or else from the first frame of the clip with this name.
    ///
    /// The sprite has that frame's size and anchor, and keeps them while animated. The search is linear in the frames.
    pub fn sprite(&self, name: &str) -> Result<Sprite, Problem> {
        let frame = self.frames.iter().find(|frame| frame.name == name).map(|frame| (frame.image, frame.anchor));
        let found = frame.or_else(|| self.clips.get(name).map(|clip| (clip.image, clip.anchor)));
        let (image, anchor) = found.ok_or_else(|| {
            let names = self.frames.iter().map(|frame| &frame.name).chain(self.clips.keys());
            Problem::new(&self.file, unknown("frame or clip", name, names.map(String::as_str)))
        })?;
        let sprite = Sprite::new(image);
        Ok(anchor.map_or(sprite, |anchor| sprite.with_anchor(anchor)))
    }

    /// Returns a slice's rectangle on the frame that `animation` shows at the stage's time, or `None` if that frame
    /// does not have the slice.
    ///
    /// The rectangle is in world units from the sprite's anchor, which is the sprite's centre by default, and y points
    /// as it does on the stage. The sprite's flips and transform are not applied, since a child entity inherits those
    /// from its parent. An unknown name is an error. The search is linear in the frames and the slices.
    pub fn slice_rect(
        &self,
        name: &str,
        sprite: &Sprite,
        animation: &Animation,
        stage: &Stage,
    ) -> Result<Option<Rect>, Problem> {
        let mut named = self.slices.iter().filter(|slice| slice.name == name).peekable();
        if named.peek().is_none() {
            let names = self.slices.iter().map(|slice| slice.name.as_str());
            let hint = if self.slices.is_empty() { "; the sheet has no slices" } else { "" };
            return Err(Problem::new(&self.file, unknown("slice", name, names) + hint));
        }
        Ok(animation.frame_at(stage.time).and_then(|shown| {
            let frame = self.images.iter().position(|&image| image == shown)?;
            Some(named.find_map(|slice| slice.key_at(frame))?.on_sprite(sprite, shown.size(), stage.y_up))
        }))
    }

    /// Frees all the sheet's images. Sprites and animations that still use the images draw nothing.
    pub fn unload(self, stage: &mut Stage) {
        for image in self.images {
            stage.textures.remove(image);
        }
    }
}
