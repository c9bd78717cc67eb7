//! Reads one atlas page of a sheet: an image, and the frames that are cut from the image.

use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
    io,
    path::PathBuf,
};

use image::RgbaImage;

use super::{document::Document, packing::Packing};
use crate::{
    files::beside,
    images::StoredImage,
    json::{Node, Object},
    problem::{Fault, Problem, Result, quoted},
    sheet::{Draft, draft::DraftFrame, numbered},
};

/// The maximum total number of frames in a sheet's pages.
const FRAME_LIMIT: usize = 65_536;
/// The maximum number of pages in a sheet, and of the related files that a multipack file can name.
pub(super) const PAGE_LIMIT: usize = 256;

/// Adds a page's frames to the draft. `meta` is the JSON object that names the page's image and gives its size.
pub(super) fn read(document: &Document, frames: &Node<'_>, meta: Option<&Object<'_>>, draft: &mut Draft) -> Result<()> {
    let nodes = draft.warnings.warn_if_damaged(in_order(frames), |fault| document.problem(frames, fault))?;
    let Some(nodes) = nodes.filter(|nodes| !nodes.is_empty()) else { return Ok(()) };
    if draft.frames.len() + nodes.len() > FRAME_LIMIT {
        return Err(document.problem(frames, format!("a sheet can have at most {FRAME_LIMIT} frames")));
    }
    draft.page_count += 1;
    if draft.page_count > PAGE_LIMIT {
        return Err(document.problem(frames, format!("a sheet can have at most {PAGE_LIMIT} images")));
    }
    let page = load(document, meta, draft)?;

    // Every frame is charged to the texel budget before any frame is unpacked.
    let mut charged = HashSet::new();
    let mut packings = Vec::new();
    for node in &nodes {
        let (frame, packing) = read_frame(document, node, frames.is_object(), page.as_ref(), draft)?;
        if let Some(packing) = packing {
            if charged.insert(packing) {
                packing.spend(&mut draft.budget).map_err(|fault| in_frame(document, node, &frame.name, &fault))?;
            }
            packings.push((draft.frames.len(), packing));
        }
        draft.frames.push(frame);
    }
    let Some(page) = page else { return Ok(()) };
    let mut pictures = HashMap::new();
    for (index, packing) in packings {
        let picture = pictures.entry(packing).or_insert_with(|| draft.pictures.add(packing.unpack(&page)));
        draft.frames[index].picture = Some(*picture);
    }
    Ok(())
}

/// Returns the frames in playing order, which tags rely on. A tool that sorts JSON keys puts `hero 10` before `hero 2`,
/// so sorted keys that differ only in a number are put back in numeric order.
fn in_order<'a>(frames: &Node<'a>) -> Result<Vec<Node<'a>>, Fault> {
    let nodes = frames.members()?;
    if !nodes.is_sorted_by(|before, after| before.key < after.key) {
        return Ok(nodes);
    }
    let sequence = numbered::sequences(nodes.iter().map(|node| node.key.as_str())).next().map(|(_, order)| order);
    Ok(match sequence {
        Some(order) if order.len() == nodes.len() => order.into_iter().map(|index| nodes[index].clone()).collect(),
        _ => nodes,
    })
}

fn read_frame(
    document: &Document,
    node: &Node<'_>,
    is_named_by_key: bool,
    page: Option<&RgbaImage>,
    draft: &mut Draft,
) -> Result<(DraftFrame, Option<Packing>)> {
    let warnings = &mut draft.warnings;
    let object = warnings.warn_if_damaged(node.object(), |fault| in_frame(document, node, &node.key, fault))?;
    let object = object.as_ref();
    let name = document.optional(object.filter(|_| !is_named_by_key), "filename", Node::string, warnings)?;
    let name = name.unwrap_or_else(|| node.key.clone());

    let packing = object.zip(page).map(|(object, page)| Packing::read(object, page)).transpose();
    let packing = warnings.warn_if_damaged(packing, |fault| in_frame(document, node, &name, fault))?.flatten();
    if packing.is_some_and(|packing| packing.overhangs()) {
        let cause = || format!("the frame {} reaches outside its \"sourceSize\", and is cut to fit", quoted(&name));
        warnings.add_with(|| document.problem(node, cause()));
    }
    let milliseconds = document.optional(object, "duration", duration, warnings)?.unwrap_or_default();
    let point = |node: &Node<'_>| Ok(node.object()?.point(Node::number)?.map(|part| part as f32));
    let anchor = document.optional(object, "anchor", point, warnings)?;
    let anchor = anchor.or(document.optional(object, "pivot", point, warnings)?);
    Ok((DraftFrame { name, picture: None, milliseconds, anchor }, packing))
}

fn duration(node: &Node<'_>) -> Result<f64, Fault> {
    Some(node.number()?).filter(|&milliseconds| milliseconds > 0.0).ok_or_else(|| node.is_not("more than 0"))
}

fn in_frame(document: &Document, node: &Node<'_>, name: &str, fault: impl Display) -> Problem {
    document.problem(node, format!("cannot read the frame {}: {fault}", quoted(name)))
}

/// Loads a page's image. EXIF orientation is ignored, since the packer ignored it too.
fn load(document: &Document<'_>, meta: Option<&Object<'_>>, draft: &mut Draft) -> Result<Option<RgbaImage>> {
    let name = document.optional(meta, "image", Node::string, &mut draft.warnings)?;
    let (path, bytes) = find(document, name.as_deref(), &mut draft.files);
    let decoded = bytes.map_err(|error| Fault::unreadable(&error));
    let decoded = decoded.and_then(|bytes| StoredImage::decode(&bytes, &mut draft.budget).map(StoredImage::into_srgb));
    let on_its_line = |cause: String| match meta.and_then(|meta| meta.get("image")) {
        Some(node) => document.problem(node, cause),
        None => Problem::new(&document.file, format!("it names no \"image\", and {cause}")),
    };
    let unreadable = |fault: String| on_its_line(format!("cannot read the image \"{}\": {fault}", path.display()));
    let Some(page) = draft.warnings.warn_if_damaged(decoded, unreadable)? else { return Ok(None) };

    let (page_width, page_height) = page.dimensions();
    let check_size = |size: &Node<'_>| match size.object()?.size()? {
        size if size == [page_width, page_height] => Ok(()),
        [width, height] => Err(Fault::from(format!(
            "the image is {page_width} x {page_height}, but \"size\" is {width} x {height}; export both files again"
        ))),
    };
    document.optional(meta, "size", check_size, &mut draft.warnings)?;
    Ok(Some(page))
}

/// Finds and reads a page's image file. Every path that is tried is added to `tried`.
fn find(document: &Document<'_>, name: Option<&str>, tried: &mut Vec<PathBuf>) -> (PathBuf, io::Result<Vec<u8>>) {
    let &Document { file: ref sheet, files, .. } = document;
    let mut read = |path: PathBuf| {
        if !tried.contains(&path) {
            tried.push(path.clone());
        }
        let bytes = files.read(&path);
        (path, bytes)
    };
    let Some(name) = name else { return read(files.resolve(sheet.with_extension("png"))) };
    let named = read(beside(files, sheet, name));
    // Older versions of Aseprite write the full path on the artist's machine.
    let is_full_path = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    match name.rsplit_once(['/', '\\']) {
        Some((_, file_name)) if is_full_path && named.1.is_err() => read(beside(files, sheet, file_name)),
        _ => named,
    }
}
