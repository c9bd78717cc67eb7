//! Arranges a scene and its files for export, so that the scene loads from any folder on a disk.
//!
//! Each file goes to the path that the scene or map asked for. If a path starts with `..`, the scene is nested in a
//! subfolder. Absolute paths are rewritten.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    rc::Rc,
};

/// The folder for the files that were named by absolute paths.
const ELSEWHERE: &str = "elsewhere";
/// The subfolder that the scene is nested in when its paths start with `..`.
const INNER: &str = "scene";
/// The ways in which a path separator can be written in TOML, XML and JSON.
const SLASHES: [&str; 4] = ["/", "\\", "\\\\", "\\/"];

/// A file's path and its content.
pub type File = (PathBuf, Rc<[u8]>);

/// Gives each file its path in the export. `files` has the paths that the loader asked for, with the scene's
/// first, and the result keeps their order.
pub fn lay_out(files: Vec<File>) -> Vec<File> {
    let climb = |path: &Path| path.components().take_while(|part| *part == Component::ParentDir).count();
    let base: PathBuf = vec![INNER; files.iter().map(|(path, _)| climb(path)).max().unwrap_or(0)].into_iter().collect();
    let mut moved = BTreeMap::new();
    let mut place = |path: &Path| match absolute_part(path) {
        Some(absolute) => {
            let place = Path::new(ELSEWHERE).join(absolute.replace(':', "").trim_start_matches('/'));
            moved.insert(absolute, place.clone());
            place
        }
        None => {
            let folder = base.ancestors().nth(climb(path)).unwrap_or(&base);
            folder.join(path.iter().skip(climb(path)).collect::<PathBuf>())
        }
    };
    let placed: Vec<File> = files.into_iter().map(|(path, bytes)| (place(&path), bytes)).collect();

    let is_shared = |folder: &&Path| placed.iter().all(|(path, _)| path.starts_with(folder));
    let shared = placed.first().and_then(|(path, _)| path.ancestors().skip(1).find(is_shared)).unwrap_or(Path::new(""));
    let finish = |(path, bytes): &File| {
        (path.strip_prefix(shared).unwrap_or(path).into(), with_moved_paths(path, bytes, &moved))
    };
    placed.iter().map(finish).collect()
}

/// Extracts the absolute path that a file wrote, or returns `None` for a relative path. A drive letter can be in the
/// middle of `path`, because the loader joins a Windows path to the referring file's folder.
fn absolute_part(path: &Path) -> Option<String> {
    let path = path.to_string_lossy();
    let parts: Vec<&str> = path.split('/').collect();
    let drive = parts.iter().rposition(|part| part.len() == 2 && part.ends_with(':'));
    drive.or(path.starts_with('/').then_some(0)).map(|start| parts[start..].join("/"))
}

/// Returns a file's content with each absolute path in its text rewritten to the exported location, relative to `path`.
fn with_moved_paths(path: &Path, bytes: &Rc<[u8]>, moved: &BTreeMap<String, PathBuf>) -> Rc<[u8]> {
    let Some(text) = str::from_utf8(bytes).ok().filter(|_| !moved.is_empty()) else { return bytes.clone() };
    let mut text = text.to_owned();
    let to_top = "../".repeat(path.iter().count() - 1);
    for (absolute, place) in moved {
        for (slash, quote) in SLASHES.into_iter().flat_map(|slash| [(slash, '"'), (slash, '\'')]) {
            let written = format!("{quote}{}{quote}", absolute.replace('/', slash));
            text = text.replace(&written, &format!("{quote}{to_top}{}{quote}", place.display()));
        }
    }
    text.into_bytes().into()
}
