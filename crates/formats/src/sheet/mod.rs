//! Sprite sheets from Aseprite and TexturePacker, and single images. `docs/sprites.md` says what is supported.

mod aseprite;
mod clips;
mod data;
mod draft;
mod json;
mod numbered;
mod pictures;
mod single_image;
mod slice;

use std::path::Path;

use multiplane_core::Stage;

use self::draft::Draft;
pub use self::{
    data::{Sheet, SheetFrame},
    single_image::load_image,
    slice::{Slice, SliceKey},
};
use crate::{Files, Problem, aseprite::is_aseprite, files::unreadable};

/// Loads an Aseprite file, or a JSON sheet from Aseprite or TexturePacker. The format is detected from the content.
///
/// Each distinct frame is added to the stage as an image. The stage is unchanged after an error. A damaged frame, tag
/// or slice does not stop the load, and is reported in [`Sheet::warnings`]. Nothing is cached: each call reads the
/// files and adds the images again.
///
/// | In the file | In the sheet |
/// |---|---|
/// | Frames, as a hash or an array; trimmed, rotated or on several pages | [`Sheet::frames`], each upright and at its full size |
/// | An Aseprite tag | A clip that plays forward, in reverse or ping-pong. With a repeat count the clip plays that often and ends, and otherwise it loops. |
/// | Each of TexturePacker's `animations` | A looping clip |
/// | No tags and no animations | Frames named like `run_01.png` make the clip `run`. An Aseprite file is one clip, named after the file. |
/// | An Aseprite slice | An entry of [`Sheet::slices`] |
///
/// ```no_run
/// use multiplane_core::Stage;
/// use multiplane_formats::{Disk, load_sheet};
///
/// let mut stage = Stage::new([1280, 720]);
/// let sheet = load_sheet("hero.aseprite", &Disk, &mut stage)?;
/// let sprite = sheet.sprite("idle")?;
/// let mut animation = sheet.clip("idle")?.clone();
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
