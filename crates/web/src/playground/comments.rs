//! Generates the scene text that shows comment files, and adds more comment files to an existing scene.
//!
//! A comment display takes one file, and comments from different displays can overlap. So files that cover the same
//! time each get a horizontal band of the screen, while consecutive parts of one recording share the whole screen.

use std::path::{Path, PathBuf};

use multiplane_formats::{Problem, load_comments_without_emotes};
use toml_edit::{DocumentMut, Item, Table, Value};

use crate::{folder, text};

pub const EMPTY_SCENE: &str = "version = 1\nbackground = \"#10131c\"\n";
/// The most horizontal bands that the screen is split into. More bands would be too short for their text.
const MAX_BANDS: usize = 6;

/// A comment file, and the times of its first and last comments.
pub struct Track {
    pub path: PathBuf,
    start: f64,
    end: f64,
}

impl Track {
    /// Reads a comment file's time span. Returns `None` for a file with no comments.
    pub fn read(path: &Path, folder: &folder::Folder) -> Result<Option<Self>, Problem> {
        let file = load_comments_without_emotes(path, &folder.plain_reader())?;
        let times = file.records.iter().map(|record| record.comment.time);
        let span = times.clone().reduce(f64::min).zip(times.reduce(f64::max));
        Ok(span.map(|(start, end)| Self { path: path.into(), start, end }))
    }
}

/// Whether a file's name suggests a comment file, so that a failure to read the file is worth reporting.
pub fn is_likely(path: &Path) -> bool {
    folder::has_extension(path, &["xml", "json", "jsonl"]) && !path.to_string_lossy().ends_with(".info.json")
}

/// The comment files that the scene's `[[comments]]` tables name.
pub fn files_of(document: &mut DocumentMut) -> Vec<PathBuf> {
    let displays = document.get_mut("comments").map(text::tables).unwrap_or_default();
    displays.iter().filter_map(|display| Some(display.get("file")?.as_str()?.into())).collect()
}

pub fn scene_of(tracks: &[Track]) -> String {
    let mut document = EMPTY_SCENE.parse().unwrap_or_default();
    add_tracks(&mut document, tracks, 0);
    document.to_string()
}

/// Adds a comment display for each of `paths` that the scene lacks, copying the style of the scene's first display.
pub fn add_files(document: &mut DocumentMut, paths: &[PathBuf], folder: &folder::Folder) {
    let read = |path: &PathBuf| Track::read(path, folder).ok().flatten();
    let shown = files_of(document);
    let mut tracks: Vec<Track> = shown.iter().filter_map(read).collect();
    let known = tracks.len();
    tracks.extend(paths.iter().filter(|path| !shown.contains(path)).filter_map(read));
    if tracks.len() > known {
        add_tracks(document, &tracks, known);
    }
}

/// Adds displays for the tracks after the first `known`, which the scene already shows, and reassigns the bands of all
/// tracks.
fn add_tracks(document: &mut DocumentMut, tracks: &[Track], known: usize) {
    let Some(displays) = text::array_of_tables(document, "comments") else { return };
    let style = displays.get(0).map(Table::iter).into_iter().flatten();
    let style = style.filter(|(key, _)| !["file", "area", "feed"].contains(key));
    let style: Vec<(String, Item)> = style.map(|(key, item)| (key.into(), item.clone())).collect();
    for track in &tracks[known..] {
        let mut display = Table::from_iter([("file", track.path.to_string_lossy().as_ref())]);
        display.extend(style.iter().cloned());
        displays.push(display);
    }

    let old_areas = areas(&tracks[..known]);
    for (index, (track, area)) in tracks.iter().zip(areas(tracks)).enumerate() {
        let shows_track =
            |display: &&mut Table| display.get("file").and_then(Item::as_str).map(Path::new) == Some(&track.path);
        let Some(display) = displays.iter_mut().find(shows_track) else { continue };
        // An `area` that the visitor has edited by hand is not overwritten.
        let written = display.get("area").map(|area| area.to_string().trim().to_owned());
        let is_untouched = written.is_none() || old_areas.get(index) == Some(&written);
        if let Some(area) = area.and_then(|area| area.parse::<Value>().ok()).filter(|_| is_untouched) {
            text::set(display, "area", area);
        }
    }
}

/// Assigns overlapping tracks to different bands. Returns each track's `area` as TOML, or `None` for the whole screen.
fn areas(tracks: &[Track]) -> Vec<Option<String>> {
    let mut bands: Vec<usize> = Vec::new();
    for track in tracks {
        let overlaps = |other: &Track| other.start <= track.end && track.start <= other.end;
        let is_free = |band: &usize| !tracks.iter().zip(&bands).any(|(other, taken)| taken == band && overlaps(other));
        bands.push((0..MAX_BANDS).find(is_free).unwrap_or(bands.len() % MAX_BANDS));
    }
    let count = bands.iter().max().map_or(1, |last| last + 1);
    let edge = |band: usize| (band as f64 / count as f64 * 1000.0).round() / 1000.0;
    let area = |band: usize| format!("{{ min = [0, {}], max = [1, {}] }}", edge(band), edge(band + 1));
    bands.into_iter().map(|band| (count > 1).then(|| area(band))).collect()
}
