//! Reads a sprite sheet from Aseprite's binary file format.

use std::path::Path;

use aseprite_loader::binary::chunks::slice::SliceKey as StoredKey;

use super::{Draft, Slice, SliceKey, draft::DraftFrame, slice::rect};
use crate::{
    aseprite::{StoredSlice, Timeline},
    problem::{Problem, Result},
};

pub(super) fn read(file: &Path, bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let in_file = |fault: String| Problem::new(file, fault);
    let mut timeline = Timeline::parse(bytes).map_err(|fault| in_file(fault.to_string()))?;
    let stored = timeline.stored_frame_count();
    let count = timeline.frame_count();
    if stored < count {
        let cause = format!("it is damaged or cut off after {stored} of its {count} frames, and the rest are blank");
        draft.warnings.add(Problem::new(file, cause));
    }
    for number in 0..count {
        let pixels = (number < stored).then(|| timeline.draw(number, &mut draft.budget)).transpose();
        let in_frame = |fault: String| Problem::new(file, format!("cannot read frame {number}: {fault}"));
        let picture = draft.warnings.warn_if_damaged(pixels, in_frame)?.flatten();
        let picture = picture.map(|pixels| draft.pictures.add(pixels));
        let milliseconds = timeline.milliseconds(number).into();
        draft.frames.push(DraftFrame { name: number.to_string(), picture, milliseconds, anchor: None });
    }
    for tag in timeline.tags() {
        let added = tag.and_then(|tag| draft.clips.add_tag(&tag, 0..count));
        draft.warnings.warn_if_invalid(added, in_file)?;
    }
    if timeline.tags().next().is_none() {
        // A file with no tags gets one looping clip named after the file, as Aseprite's JSON export of the file would.
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        draft.clips.add_loop(&name, (0..count).collect()).map_err(|fault| in_file(fault.to_string()))?;
    }
    for (index, stored) in timeline.slices().enumerate() {
        let stored = stored.ok_or_else(|| format!("slice {index} is left out: it is damaged or cut off").into());
        let added = stored.and_then(|stored| draft.add_slice(slice(stored)));
        draft.warnings.warn_if_invalid(added, in_file)?;
    }
    Ok(())
}

fn slice(StoredSlice { chunk, user_data }: StoredSlice<'_>) -> Slice {
    Slice { name: chunk.name.into(), user_data, keys: chunk.slice_keys.iter().map(key).collect() }
}

fn key(key: &StoredKey) -> SliceKey {
    // If one key of a slice has a nine-patch centre, Aseprite stores an empty centre in the other keys.
    let center = key.nine_patch.filter(|center| center.width > 0 && center.height > 0);
    SliceKey {
        frame: key.frame_number as usize,
        rect: rect([key.x, key.y], [key.width, key.height]),
        center: center.map(|center| rect([center.x, center.y], [center.width, center.height])),
        pivot: key.pivot.map(|pivot| [pivot.x, pivot.y].map(f64::from)),
    }
}
