//! The scene that shows comment files, and adds more of them to it.
//!
//! A scene's display takes one file, and two displays do not keep their comments apart. So files that play at the same
//! time each get a band of the screen, while the parts of one long recording share all of it.

use std::path::{Path, PathBuf};

use multiplane_formats::{Problem, load_comments_without_emotes};
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::{
    folder::{Folder, has_extension},
    text,
};

pub const EMPTY_SCENE: &str = "version = 1\nbackground = \"#10131c\"\n";
/// Any more bands would be too low for their text.
const MOST_BANDS: usize = 6;

/// A comment file, and the times of its first and last comments.
pub struct Track {
    pub path: PathBuf,
    start: f64,
    end: f64,
}

impl Track {
    /// `None` for a file with no comments.
    pub fn read(path: &Path, folder: &Folder) -> Result<Option<Self>, Problem> {
        let file = load_comments_without_emotes(path, &folder.plain_reader())?;
        let times = file.records.iter().map(|record| record.comment.time);
        let span = times.clone().reduce(f64::min).zip(times.reduce(f64::max));
        Ok(span.map(|(start, end)| Self { path: path.into(), start, end }))
    }
}

/// Whether a file that cannot be read was probably meant as comments, and is not a stray.
pub fn is_likely(path: &Path) -> bool {
    has_extension(path, &["xml", "json", "jsonl"]) && !path.to_string_lossy().ends_with(".info.json")
}

/// The files that a scene's displays name.
pub fn files_of(document: &mut DocumentMut) -> Vec<PathBuf> {
    let displays = document.get_mut("comments").map(text::tables).unwrap_or_default();
    displays.iter().filter_map(|display| Some(display.get("file")?.as_str()?.into())).collect()
}

pub fn scene_of(tracks: &[Track]) -> String {
    let mut document = EMPTY_SCENE.parse().unwrap_or_default();
    add_tracks(&mut document, tracks, 0);
    document.to_string()
}

/// Gives each of `paths` that the scene lacks a display, with the look of the scene's first.
pub fn add_files(document: &mut DocumentMut, paths: &[PathBuf], folder: &Folder) {
    let read = |path: &PathBuf| Track::read(path, folder).ok().flatten();
    let shown = files_of(document);
    let mut tracks: Vec<Track> = shown.iter().filter_map(read).collect();
    let known = tracks.len();
    tracks.extend(paths.iter().filter(|path| !shown.contains(path)).filter_map(read));
    if tracks.len() > known {
        add_tracks(document, &tracks, known);
    }
}

/// The scene already has displays for the first `known` tracks.
fn add_tracks(document: &mut DocumentMut, tracks: &[Track], known: usize) {
    let Some(displays) = text::array_of_tables(document, "comments") else { return };
    let look = displays.get(0).map(Table::iter).into_iter().flatten();
    let look = look.filter(|(key, _)| !["file", "area", "feed"].contains(key));
    let look: Vec<(String, Item)> = look.map(|(key, item)| (key.into(), item.clone())).collect();
    for track in &tracks[known..] {
        let mut display = Table::from_iter([("file", track.path.to_string_lossy().as_ref())]);
        display.extend(look.iter().cloned());
        displays.push(display);
    }

    let old_areas = areas(&tracks[..known]);
    for (index, (track, area)) in tracks.iter().zip(areas(tracks)).enumerate() {
        let shows_track =
            |display: &&mut Table| display.get("file").and_then(Item::as_str).map(Path::new) == Some(&track.path);
        let Some(display) = displays.iter_mut().find(shows_track) else { continue };
        // An area that the visitor has written stays.
        let written = display.get("area").map(|area| area.to_string().trim().to_owned());
        let is_untouched = written.is_none() || old_areas.get(index) == Some(&written);
        if let Some(area) = area.and_then(|area| area.parse::<Value>().ok()).filter(|_| is_untouched) {
            text::set(display, "area", area);
        }
    }
}

/// Each track's `area` as TOML, or `None` for the whole screen.
fn areas(tracks: &[Track]) -> Vec<Option<String>> {
    let mut bands: Vec<usize> = Vec::new();
    for track in tracks {
        let overlaps = |other: &Track| other.start <= track.end && track.start <= other.end;
        let is_free = |band: &usize| !tracks.iter().zip(&bands).any(|(other, taken)| taken == band && overlaps(other));
        bands.push((0..MOST_BANDS).find(is_free).unwrap_or(bands.len() % MOST_BANDS));
    }
    let count = bands.iter().max().map_or(1, |last| last + 1);
    let edge = |band: usize| (band as f64 / count as f64 * 1000.0).round() / 1000.0;
    let area = |band: usize| format!("{{ min = [0, {}], max = [1, {}] }}", edge(band), edge(band + 1));
    bands.into_iter().map(|band| (count > 1).then(|| area(band))).collect()
}
