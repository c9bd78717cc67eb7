//! Decides what a drop is, and gives the scene that shows it.
//!
//! A folder often holds more than one thing that could be opened. The order of the attempts in [`choose`] puts what
//! ties several files together before what stands alone, so a stray file does not take the folder over.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::Stage;
use multiplane_formats::{FileKind, LineDecoder, MapOptions, Problem, read_map, read_scene};
use serde::Serialize;
use toml_edit::{DocumentMut, Value};

use crate::{
    comments,
    folder::{Folder, has_extension, is_image},
    layers,
};

/// The path of a scene that is written for a map, art or comments.
const NEW_SCENE: &str = "scene.toml";
/// Besides `version`, which many other programs' files have too, a scene has at least one of these.
const SCENE_KEYS: [&str; 10] =
    ["camera", "layer", "sprite", "map", "comments", "background", "caption", "world", "grid", "isometric"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Scene,
    Map,
    Layers,
    LayeredFile,
    Comments,
    Image,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub kind: Kind,
    /// The file or the folder that is shown.
    pub source: PathBuf,
    pub scene_path: PathBuf,
    pub text: String,
    /// What is wrong with the files that were meant to be opened, and were passed over.
    pub warnings: Vec<String>,
    /// Warnings about the layers of a folder, such as that their order is a guess.
    pub notes: Vec<String>,
}

struct Chooser<'a> {
    folder: &'a Folder,
    problems: Vec<Problem>,
}

/// With a video among the files, its comments come before its thumbnails.
pub fn choose(folder: &Folder, has_video: bool) -> Result<Choice, String> {
    let mut chooser = Chooser { folder, problems: Vec::new() };
    let scenes = chooser.scenes();
    let scene = |(path, text): &(&Path, String)| Choice {
        scene_path: path.into(),
        ..Choice::new(Kind::Scene, path, text.clone())
    };
    let choice = (chooser.scene_of_the_other_files(&scenes).map(scene))
        .or_else(|| chooser.map())
        .or_else(|| has_video.then(|| chooser.comments()).flatten())
        .or_else(|| chooser.images(Kind::Layers, 2))
        .or_else(|| chooser.layered_file())
        .or_else(|| scenes.first().map(scene))
        .or_else(|| chooser.comments())
        .or_else(|| chooser.images(Kind::Image, 1));
    let Some(choice) = choice else { return Err(chooser.failure()) };
    // A sprite sheet's JSON can look like a map, and anything at all like comments.
    let was_meant = |problem: &&Problem| {
        let extensions = ["tmx", "tmj", "ldtk", "world", "ora", "kra", "psd", "psb", "ase", "aseprite"];
        has_extension(&problem.file, &extensions) || choice.kind == Kind::Comments && comments::is_likely(&problem.file)
    };
    let mut warnings: Vec<String> = chooser.problems.iter().filter(was_meant).map(ToString::to_string).collect();
    warnings.dedup();
    Ok(Choice { warnings, ..choice })
}

impl Choice {
    fn new(kind: Kind, source: &Path, text: String) -> Self {
        Self {
            kind,
            source: source.into(),
            scene_path: NEW_SCENE.into(),
            text,
            warnings: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl<'a> Chooser<'a> {
    /// The shallowest come first.
    fn of_kind(&self, kind: FileKind) -> Vec<&'a Path> {
        let files = self.folder.own.iter().filter(|(path, bytes)| !is_image(path) && FileKind::of(path, bytes) == kind);
        let mut paths: Vec<&Path> = files.map(|(path, _)| &**path).collect();
        paths.sort_by_key(|path| path.iter().count());
        paths
    }

    fn scenes(&self) -> Vec<(&'a Path, String)> {
        let text_of = |path: &Path| LineDecoder::default().decode(&self.folder.own[path]).replace("\r\n", "\n");
        let texts = self.of_kind(FileKind::Scene).into_iter().map(|path| (path, text_of(path)));
        texts.filter(|(path, text)| is_scene(path, text)).collect()
    }

    /// Among the scenes that name another of the files, the first that loads, or else the first.
    fn scene_of_the_other_files<'s>(&self, scenes: &'s [(&'a Path, String)]) -> Option<&'s (&'a Path, String)> {
        let names_another = |(path, text): &&(&Path, String)| {
            let text = text.to_lowercase();
            let others = self.folder.own.keys().filter(|other| other != path && other.extension().is_some());
            others.filter_map(|other| other.file_name()?.to_str()).any(|name| text.contains(&name.to_lowercase()))
        };
        let candidates: Vec<_> = scenes.iter().filter(names_another).collect();
        let loads = |(path, text): &&&(&Path, String)| {
            candidates.len() > 1 && read_scene(path, &self.folder.reader(path, text), &mut Stage::new([1, 1])).is_ok()
        };
        candidates.iter().find(loads).or(candidates.first()).copied()
    }

    /// The first map that loads, or else the first that only lacks a file.
    fn map(&mut self) -> Option<Choice> {
        let mut maps = self.of_kind(FileKind::Map);
        // A tileset or a template is only a part of a map, and a world holds the maps beside it.
        maps.retain(|path| !has_extension(path, &["tsx", "tsj", "tx", "tj", "ldtkl"]));
        maps.sort_by_key(|path| !has_extension(path, &["world", "ldtk"]));
        let mut incomplete = None;
        for path in maps {
            let reader = self.folder.plain_reader();
            match read_map(path, &reader, MapOptions::default(), &mut Stage::new([1, 1])) {
                Ok(map) => return Some(Choice::new(Kind::Map, path, scene_of_map(path, map.extent))),
                Err(problem) => {
                    if !reader.into_reads().missing().is_empty() {
                        incomplete.get_or_insert(path);
                    }
                    self.problems.push(problem);
                }
            }
        }
        let path = incomplete?;
        // Playing the scene reports the missing file.
        self.problems.clear();
        Some(Choice::new(Kind::Map, path, format!("version = 1\nmap = {}\n", quoted(path))))
    }

    /// The shallowest folder with at least this many images.
    fn images(&mut self, kind: Kind, least: usize) -> Option<Choice> {
        let mut counts = BTreeMap::<&Path, usize>::new();
        for folder in self.folder.own.keys().filter(|path| is_image(path)).filter_map(|path| path.parent()) {
            *counts.entry(folder).or_default() += 1;
        }
        let mut folders: Vec<&Path> = counts.keys().copied().filter(|folder| counts[folder] >= least).collect();
        folders.sort_by_key(|folder| (folder.iter().count(), usize::MAX - counts[folder]));
        self.first_art(kind, folders)
    }

    fn layered_file(&mut self) -> Option<Choice> {
        self.first_art(Kind::LayeredFile, self.of_kind(FileKind::Art))
    }

    fn first_art(&mut self, kind: Kind, paths: Vec<&Path>) -> Option<Choice> {
        paths.into_iter().find_map(|path| {
            let (text, notes) =
                layers::scene_of(path, self.folder).map_err(|problem| self.problems.push(problem)).ok()?;
            // A layered file's warnings come again when its scene is played.
            let notes = notes.iter().filter(|_| kind == Kind::Layers).map(ToString::to_string).collect();
            Some(Choice { notes, ..Choice::new(kind, path, text) })
        })
    }

    fn comments(&mut self) -> Option<Choice> {
        let mut tracks = Vec::new();
        for path in self.of_kind(FileKind::Comments) {
            match comments::Track::read(path, self.folder) {
                Ok(track) => tracks.extend(track),
                Err(problem) => self.problems.push(problem),
            }
        }
        Some(Choice::new(Kind::Comments, &tracks.first()?.path, comments::scene_of(&tracks)))
    }

    fn failure(&self) -> String {
        let files = &self.folder.own;
        let likely = |problem: &&Problem| {
            let kind = files.get(&problem.file).map(|bytes| FileKind::of(&problem.file, bytes));
            files.len() == 1 || kind != Some(FileKind::Comments) || comments::is_likely(&problem.file)
        };
        match (self.problems.iter().find(likely), files.first_key_value().filter(|_| files.len() == 1)) {
            (Some(problem), _) => problem.to_string(),
            (None, Some((path, bytes))) => {
                let cause = match FileKind::of(path, bytes) {
                    _ if bytes.is_empty() => "the file is empty",
                    FileKind::Map => "this is only a part of a map; open it together with the map that uses it",
                    FileKind::Comments => "it holds no comments",
                    _ => "this is not a scene, a map, layered art, or a comment file of a known format",
                };
                format!("{}: {cause}", path.display())
            }
            (None, None) => "None of those files is a scene, a map, art, a video or a comment file.".into(),
        }
    }
}

/// A scene with a mistake still counts, so that it can be mended in the editor.
fn is_scene(path: &Path, text: &str) -> bool {
    match text.parse::<DocumentMut>() {
        Ok(document) => {
            let has_version = document.get("version").is_some_and(|version| version.is_integer());
            let has_scene_key = SCENE_KEYS.iter().any(|key| document.contains_key(key));
            let has_scene_tables = ["sprite", "layer"].iter().any(|key| document.contains_array_of_tables(key));
            has_scene_tables || has_version && (has_scene_key || document.len() == 1)
        }
        Err(_) => {
            let first_word =
                |line: &str| line.split('=').next().map(|key| key.trim().trim_matches(['[', ']']).to_owned());
            let has_scene_key = text.lines().filter_map(first_word).any(|word| SCENE_KEYS.contains(&&*word));
            has_extension(path, &["toml"]) && has_scene_key
        }
    }
}

/// The scene shows the whole map, with something to follow, so that the camera can be tried.
fn scene_of_map(path: &Path, extent: multiplane_core::Rect) -> String {
    let [x, y] = extent.center();
    let [width, height] = extent.size().map(|side| side.max(1.0));
    let side = (width.max(height) / 80.0).ceil();
    let speed = (width.max(height) / 6.0).ceil();
    format!(
        r##"version = 1
caption = "Steer the square with the arrows, or tap where it should go"
map = {}
filter = "sharp"

[camera]
follow = "hero"
fit = [{width}, {height}]
half_life = 0.25

[[sprite]]
name = "hero"
color = "#ff8a3d"
size = [{side}, {side}]
position = [{x}, {y}]
control = {{ speed = {speed} }}
"##,
        quoted(path)
    )
}

fn quoted(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}
