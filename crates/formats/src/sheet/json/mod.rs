//! Reads a sprite sheet from the JSON that Aseprite or TexturePacker exports.

mod animations;
mod document;
mod markers;
mod packing;
mod page;

use std::path::Path;

use self::{document::Document, page::PAGE_LIMIT};
use super::{draft::Draft, numbered};
use crate::{
    Files,
    files::beside,
    json::{Node, Object},
    problem::{Fault, Problem, Result},
};

pub(super) fn read(file: &Path, bytes: &[u8], files: &dyn Files, draft: &mut Draft) -> Result<()> {
    if image::guess_format(bytes).is_ok() {
        return Err(Problem::new(file, "it is an image, not a sheet; open the JSON file that was exported with it"));
    }
    let first = Document::decode(file, bytes, files, draft)?;
    let root = first.root().map_err(|fault| fault.into_problem(file))?;
    let meta = first.optional(Some(&root), "meta", Node::object, &mut draft.warnings)?;
    let others = related_packs(&first, meta.as_ref(), draft)?;

    let mut has_tags = read_pack(&first, &root, meta.as_ref(), draft)?;
    let mut tables = Vec::from_iter(root.get("animations").map(|table| (&first, table.clone())));
    for pack in &others {
        let (line, root) = match pack.root() {
            Ok(root) => (None, Ok(root)),
            Err(damage) => (damage.line, Err(damage.fault)),
        };
        let in_pack = |fault: String| Problem { line, ..Problem::new(&pack.file, fault) };
        let Some(root) = draft.warnings.warn_if_damaged(root, in_pack)? else { continue };
        let meta = pack.optional(Some(&root), "meta", Node::object, &mut draft.warnings)?;
        has_tags |= read_pack(pack, &root, meta.as_ref(), draft)?;
        tables.extend(root.get("animations").map(|table| (pack, table.clone())));
    }

    // Animations are read last, since an animation can name the frames of any file in a multipack.
    let has_animations = !tables.is_empty() && animations::read(file, &tables, draft)?;
    if !has_tags && !has_animations {
        let names = draft.frames.iter().map(|frame| frame.name.as_str());
        for (name, order) in numbered::sequences(names).filter(|(name, _)| !name.is_empty()) {
            draft.clips.add_loop(name, order).map_err(|fault| Problem::new(file, fault))?;
        }
    }
    Ok(())
}

/// Reads the other files of a TexturePacker multipack. Every file names all the others, so only the first file's list
/// is followed.
fn related_packs<'f>(first: &Document<'f>, meta: Option<&Object<'_>>, draft: &mut Draft) -> Result<Vec<Document<'f>>> {
    let files = first.files;
    let mut packs = Vec::new();
    for node in &pack_list(first, meta, "related_multi_packs", draft)? {
        let on_its_line = |fault: String| first.problem(node, fault);
        let Some(name) = draft.warnings.warn_if_invalid(node.string(), on_its_line)? else { continue };
        let path = beside(files, &first.file, &name);
        if draft.files.contains(&path) || path == files.resolve(first.file.clone()) {
            continue;
        }
        draft.files.push(path.clone());
        let named = |cause| format!("cannot read the related sheet \"{}\": {cause}", path.display());
        let bytes = files.read(&path).map_err(|error| Fault::unreadable(&error).reworded(named));
        if let Some(bytes) = draft.warnings.warn_if_invalid(bytes, on_its_line)? {
            packs.push(Document::decode(&path, &bytes, files, draft)?);
        }
    }
    Ok(packs)
}

fn pack_list<'a>(pack: &Document, parent: Option<&Object<'a>>, key: &str, draft: &mut Draft) -> Result<Vec<Node<'a>>> {
    let list = pack.list(parent, key, &mut draft.warnings)?;
    match list.get(PAGE_LIMIT) {
        Some(node) => Err(pack.problem(node, format!("\"{key}\" has more than {PAGE_LIMIT} members"))),
        None => Ok(list),
    }
}

/// Reads one file's frames, tags and slices, and returns whether it lists any tags.
fn read_pack(pack: &Document<'_>, root: &Object<'_>, meta: Option<&Object<'_>>, draft: &mut Draft) -> Result<bool> {
    let first_frame = draft.frames.len();
    if let Some(frames) = root.get("frames") {
        page::read(pack, frames, meta, draft)?;
    }
    // For Phaser, TexturePacker lists all the pages in one file.
    for node in &pack_list(pack, Some(root), "textures", draft)? {
        let page = node.object().and_then(|page| Ok((page.required("frames")?.clone(), page)));
        let on_its_line = |fault: String| pack.problem(node, format!("cannot read a texture: {fault}"));
        if let Some((frames, page)) = draft.warnings.warn_if_damaged(page, on_its_line)? {
            page::read(pack, &frames, Some(&page), draft)?;
        }
    }
    let tags = pack.list(meta, "frameTags", &mut draft.warnings)?;
    for node in &tags {
        let added = markers::tag(node).and_then(|tag| draft.clips.add_tag(&tag, first_frame..draft.frames.len()));
        draft.warnings.warn_if_invalid(added, |fault| pack.problem(node, fault))?;
    }
    for node in &pack.list(meta, "slices", &mut draft.warnings)? {
        let added = markers::slice(node, first_frame).and_then(|slice| draft.add_slice(slice));
        draft.warnings.warn_if_invalid(added, |fault| pack.problem(node, fault))?;
    }
    Ok(!tags.is_empty())
}
