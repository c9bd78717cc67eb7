//! Reads the `animations` table that TexturePacker writes for PixiJS, which lists each clip's frames by name.

use std::{collections::HashMap, path::Path};

use super::document::Document;
use crate::{
    json::Node,
    problem::{Problem, Result, Warnings, quoted, unknown},
    sheet::draft::{Draft, DraftFrame},
};

/// The maximum number of frame names searched for a "did you mean" hint, which keeps many warnings from being slow.
const NAMES_COMPARED: usize = 4096;

/// Adds the clips in the `animations` tables to the draft. Returns whether the tables list any clips.
pub(super) fn read(file: &Path, tables: &[(&Document<'_>, Node<'_>)], draft: &mut Draft) -> Result<bool> {
    let Draft { frames, clips, warnings, .. } = draft;
    let indices = indices_by_name(file, frames, warnings);
    let known = || frames.iter().map(|frame| frame.name.as_str()).take(NAMES_COMPARED);
    let mut lists_any = false;
    for (pack, table) in tables {
        for clip in warnings.warn_if_invalid(table.members(), |fault| pack.problem(table, fault))?.unwrap_or_default() {
            lists_any = true;
            let on_its_line = |fault: String| pack.problem(&clip, fault);
            let mut order = Vec::new();
            for step in warnings.warn_if_invalid(clip.members(), on_its_line)?.unwrap_or_default() {
                let name = step.string().unwrap_or_else(|_| step.text.into());
                let cause = || format!("the clip {} skips an {}", quoted(&clip.key), unknown("frame", &name, known()));
                match indices.get(name.as_str()) {
                    Some(&index) => order.push(index),
                    None => warnings.add_with(|| pack.problem(&step, cause())),
                }
            }
            if !order.is_empty() {
                warnings.warn_if_invalid(clips.add_loop(&clip.key, order), on_its_line)?;
            }
        }
    }
    Ok(lists_any)
}

/// Maps frame names to frame indices. A duplicate name gives a warning, and refers to the first frame with that name.
fn indices_by_name<'a>(file: &Path, frames: &'a [DraftFrame], warnings: &mut Warnings) -> HashMap<&'a str, usize> {
    let mut indices = HashMap::new();
    for (index, DraftFrame { name, .. }) in frames.iter().enumerate() {
        let first = *indices.entry(name.as_str()).or_insert(index);
        if first != index {
            let cause = || format!("frames {first} and {index} are both named {}", quoted(name));
            warnings.add_with(|| Problem::new(file, cause()));
        }
    }
    indices
}
