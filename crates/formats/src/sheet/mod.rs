//! Sprite sheets from Aseprite and TexturePacker, and single images. `docs/sprites.md` says what is supported.

mod aseprite;
mod clips;
mod draft;
mod json;
mod numbered;
mod pictures;
mod single_image;
mod slice;
mod warnings;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::{Animation, Image, Rect, Sprite, Stage};
pub use single_image::load_image;
pub use slice::{Slice, SliceKey};

use self::{clips::Clip, draft::Draft};
use crate::{Files, Problem, aseprite::is_aseprite, files::unreadable, problem::unknown};

/// The frames, clips and slices of a sprite sheet. See [`load_sheet`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sheet {
    /// There is at least one. A damaged frame keeps its place, and is blank.
    pub frames: Vec<SheetFrame>,
    /// Aseprite's named rectangles, in the file's order.
    pub slices: Vec<Slice>,
    /// What was odd in the files, or was damaged and left out.
    pub warnings: Vec<Problem>,
    /// Every file that was read or looked for, the sheet's own first. Watch these to reload it.
    pub files: Vec<PathBuf>,
    file: PathBuf,
    clips: BTreeMap<String, Clip>,
    /// The image of each frame as it was loaded, since the host is free to edit `frames`.
    images: Vec<Image>,
}

/// One picture of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SheetFrame {
    /// Its name in a JSON sheet. The frames of an Aseprite file are named by their number, from `"0"`.
    pub name: String,
    /// Upright and at its full size, however it was packed. Frames with the same pixels may share one.
    pub image: Image,
    /// How many seconds it shows for: 0.1 unless the file says.
    pub duration: f64,
    /// TexturePacker's pivot, in fractions of the image from its top left, as [`Sprite::anchor`] is.
    pub anchor: Option<[f32; 2]>,
}

/// Loads an Aseprite file, or a JSON sheet from Aseprite or TexturePacker. The content tells which it is.
///
/// It adds each distinct frame to the stage as an image, and the stage is unchanged after an error. A damaged frame, tag
/// or slice costs only itself, and is named in [`Sheet::warnings`]. Each call reads the files and adds the images anew.
///
/// ```no_run
/// use multiplane_core::Stage;
/// use multiplane_formats::{Disk, load_sheet};
///
/// let mut stage = Stage::new([1280, 720]);
/// let sheet = load_sheet("hero.aseprite", &Disk, &mut stage)?;
/// let (sprite, mut animation) = (sheet.sprite("idle")?, sheet.clip("idle")?.clone());
///
/// animation.play(sheet.clip("run")?, stage.time);
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn load_sheet(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<Sheet, Problem> {
    let path = path.as_ref();
    let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
    let mut draft = Draft::new(path);
    if is_aseprite(&bytes) {
        aseprite::read(path, &bytes, &mut draft)?;
    } else {
        json::read(path, &bytes, files, &mut draft)?;
    }
    draft.finish(path, &mut stage.textures)
}

impl Sheet {
    /// The clip with this name. It is the same one each time, so [`Animation::play`] can be given it on every step.
    ///
    /// To play it another way than the file says, use `.clone().with_playback(..)`.
    pub fn clip(&self, name: &str) -> Result<&Animation, Problem> {
        self.clips.get(name).map(|clip| &clip.animation).ok_or_else(|| {
            let hint = if self.clips.is_empty() { "; the sheet has no clips" } else { "" };
            Problem::new(&self.file, unknown("clip", name, self.clips().map(|(name, _)| name)) + hint)
        })
    }

    /// Its clips, sorted by name.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Animation)> {
        self.clips.iter().map(|(name, clip)| (name.as_str(), &clip.animation))
    }

    /// A sprite of the first frame with this name, or else of the frame on which the clip with this name starts.
    ///
    /// It has that frame's size and anchor, and keeps them while it is animated. This searches the frames in turn.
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

    /// Where a slice is on the frame that `animation` shows at the stage's time, or `None` if it is not on that frame.
    ///
    /// The rectangle is in world units from the sprite's anchor, which is its centre by default, and y points as it does
    /// on the stage. The sprite's flips and transform are left out, since a child takes those from its parent. An unknown
    /// name is an error. This searches the frames and the slices in turn.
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

    /// Frees all its images. Sprites and animations that still name them show nothing.
    pub fn unload(self, stage: &mut Stage) {
        for image in self.images {
            stage.textures.remove(image);
        }
    }
}
