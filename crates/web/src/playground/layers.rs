//! Generates the scene text for layered art, and adds new layers to a scene while keeping the visitor's edits.

use std::path::{Path, PathBuf};

use multiplane_formats::{Problem, read_art};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{folder::Folder, text};

const LAYER_HEADER: &str = "\n[[layer]]\n";
/// The scene keys that depend on the size of the largest image, as (table name, key that identifies a table, dependent
/// key).
const GEOMETRY: [(&str, &str, &str); 4] = [
    ("camera", "name", "fixed_height"),
    ("layer", "name", "repeat"),
    ("sprite", "image", "position"),
    ("sprite", "image", "scale"),
];
/// The ratio between the depth of a new frontmost or backmost layer and the depth of its only neighbour.
const DEPTH_STEP: f64 = 1.5;

/// The scene that `multiplane new` would write for a layered file or a folder of images, with the warnings about the art.
pub fn scene_of(path: &Path, folder: &Folder) -> Result<(String, Vec<Problem>), Problem> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let art = read_art(path, &folder.plain_reader())?;
    Ok((art.scene_text(&path.to_string_lossy()), art.warnings))
}

/// If each sprite in the scene is an image from one folder on a layer named after that image, returns that folder.
pub fn folder_of(document: &mut DocumentMut) -> Option<PathBuf> {
    let folder_of_sprite = |sprite: &&mut dyn TableLike| {
        let image = Path::new(sprite.get("image")?.as_str()?);
        let is_own_layer = sprite.get("layer")?.as_str()?.starts_with(image.file_stem()?.to_str()?);
        let folder = image.parent().filter(|_| is_own_layer && !sprite.contains_key("image_layer"))?;
        Some(folder.strip_prefix(".").unwrap_or(folder).to_path_buf())
    };
    let folders: Option<Vec<PathBuf>> =
        text::tables(document.get_mut("sprite")?).iter().map(folder_of_sprite).collect();
    let mut folders = folders?;
    folders.dedup();
    folders.pop().filter(|_| folders.is_empty())
}

/// Adds to the scene `edited` the layers that `after` has and `before` lacks. `before` and `after` are scenes generated
/// from the old and the new set of images.
///
/// Returns `None` if `edited` is not valid TOML, or writes its layers in a form that cannot take another table.
#[wasm_bindgen]
pub fn add_layers(edited: &str, before: &str, after: &str) -> Option<String> {
    if edited == before {
        return Some(after.into());
    }
    let mut document: DocumentMut = edited.parse().ok()?;
    let mut old: DocumentMut = before.parse().ok()?;
    follow_geometry(&mut document, &mut old, &mut after.parse().ok()?);

    let blocks = after.split(LAYER_HEADER).skip(1).map(|block| format!("{LAYER_HEADER}{block}").parse());
    let blocks: Vec<DocumentMut> = blocks.collect::<Result<_, _>>().ok()?;
    let names: Vec<String> =
        blocks.iter().map(|block| block["layer"][0]["name"].as_str().map(Into::into)).collect::<Option<_>>()?;
    let mut merged = document.to_string();
    for (index, block) in blocks.into_iter().enumerate() {
        let name = Some(&*names[index]);
        if find(&mut old, "layer", "name", name).is_none() && find(&mut document, "layer", "name", name).is_none() {
            merged = insert(&merged, block, &names[index + 1..])?;
        }
    }
    merged.parse::<DocumentMut>().is_ok().then_some(merged)
}

fn find<'a>(document: &'a mut DocumentMut, table: &str, key: &str, id: Option<&str>) -> Option<&'a mut dyn TableLike> {
    text::tables(document.get_mut(table)?).into_iter().find(|table| table.get(key).and_then(Item::as_str) == id)
}

/// Copies size-dependent values from `new` to `document` when a larger image has changed them. Values that the visitor
/// has edited, and so differ from `old`, are kept.
fn follow_geometry(document: &mut DocumentMut, old: &mut DocumentMut, new: &mut DocumentMut) {
    for (table, id_key, key) in GEOMETRY {
        let written = |table: &dyn TableLike| table.get(key).map(|item| item.to_string().trim().to_owned());
        for new in new.get_mut(table).map(text::tables).unwrap_or_default() {
            let id = new.get(id_key).and_then(Item::as_str);
            let Some((own, old)) = find(document, table, id_key, id).zip(find(old, table, id_key, id)) else {
                continue;
            };
            if written(own) == written(old) {
                match new.get(key).and_then(Item::as_value) {
                    Some(value) => text::set(own, key, value.clone()),
                    None => drop(own.remove(key)),
                }
            }
        }
    }
}

/// Inserts a layer and its sprite into the scene's text, behind the first layer of `in_front` that the scene has. The
/// new layer's depth is between the depths of its neighbours.
fn insert(scene: &str, mut block: DocumentMut, in_front: &[String]) -> Option<String> {
    let document = Document::parse(scene).ok()?;
    let layers: Vec<&Table> = document.get("layer").and_then(Item::as_array_of_tables).into_iter().flatten().collect();
    let index_of =
        |name: &String| layers.iter().position(|layer| layer.get("name").and_then(Item::as_str) == Some(name));
    let index = in_front.iter().find_map(index_of).unwrap_or(layers.len());

    let depth_of = |layer: &&Table| text::read_number(*layer, "depth").filter(|depth| depth.is_finite());
    let depth = match (layers[..index].last().and_then(depth_of), layers.get(index).and_then(depth_of)) {
        (Some(behind), Some(ahead)) => (behind * ahead).sqrt(),
        (Some(behind), None) => behind / DEPTH_STEP,
        (None, Some(ahead)) => ahead * DEPTH_STEP,
        (None, None) => 1.0,
    };
    text::set(block["layer"][0].as_table_mut()?, "depth", text::number((depth * 1e3).ceil() / 1e3));

    let Some(next) = layers.get(index) else { return Some(format!("{}\n{block}", scene.trim_end())) };
    // A TOML comment just above the next layer belongs to that layer, so the new layer goes above the comment.
    let above = scene[..next.span()?.start].split_inclusive('\n').rev();
    let comment_length: usize = above.take_while(|line| line.trim_start().starts_with('#')).map(str::len).sum();
    let (head, tail) = scene.split_at(next.span()?.start - comment_length);
    Some(format!("{}\n{block}\n{tail}", head.trim_end()))
}
