//! The user's files, and the scene that shows them.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use multiplane_core::Stage;
use multiplane_formats::{FileKind, Files, LineDecoder, MapOptions, Problem, load_comments, read_art, read_map};
use toml_edit::Value;

const IMAGES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "bmp", "webp"];

/// Files by path. Those that it lacks are looked for among the demos'.
#[derive(Debug)]
pub struct Project {
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// The paths in the scene start from its folder.
    pub scene_path: PathBuf,
}

impl Default for Project {
    fn default() -> Self {
        Self { files: BTreeMap::new(), scene_path: "scene.toml".into() }
    }
}

impl Project {
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    /// The text of the scene among the files, or else a new one for the map, the art or the comments among them.
    pub fn choose_scene(&mut self) -> Result<Option<String>, Problem> {
        if let Some(path) = self.of_kind(FileKind::Scene).first().map(|path| path.to_path_buf()) {
            let text = LineDecoder::default().decode(&self.files[&path]).replace("\r\n", "\n");
            self.scene_path = path;
            return Ok(Some(text));
        }
        let mut maps = self.of_kind(FileKind::Map);
        // A world holds the maps beside it, and a tileset or a template is only a part of one.
        maps.sort_by_key(|path| (!has_extension(path, &["world", "ldtk"]), has_extension(path, &["tsx", "tsj", "tx"])));
        if let Some(scene) = first_good(maps.iter().map(|path| self.scene_of_map(path))) {
            return scene.map(Some);
        }
        let images = self.files.keys().filter(|path| has_extension(path, &IMAGES));
        let folder = images.filter_map(|path| path.parent()).min_by_key(|folder| folder.iter().count());
        let folder = folder.map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        if let Some(path) = self.of_kind(FileKind::Art).first().copied().or(folder) {
            return Ok(Some(read_art(path, self)?.scene_text(&path.to_string_lossy())));
        }
        first_good(self.files.keys().map(|path| {
            load_comments(path, self)?;
            Ok(format!("version = 1\nbackground = \"#10131c\"\n\n[comments]\nfile = {}\n", quoted(path)))
        }))
        .transpose()
    }

    fn of_kind(&self, kind: FileKind) -> Vec<&Path> {
        self.files.iter().filter(|(path, bytes)| FileKind::of(path, bytes) == kind).map(|(path, _)| &**path).collect()
    }

    /// It shows the whole map, with something to follow, so that the camera can be tried.
    fn scene_of_map(&self, path: &Path) -> Result<String, Problem> {
        let extent = read_map(path, self, MapOptions::default(), &mut Stage::new([1, 1]))?.extent;
        let ([x, y], [width, height]) = (extent.center(), extent.size().map(|side| side.max(1.0)));
        let (side, speed) = ((width.max(height) / 80.0).ceil(), (width.max(height) / 6.0).ceil());
        Ok(format!(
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
        ))
    }
}

impl Files for Project {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Files that are dropped one by one lose their folders.
        let has_its_name =
            |own: &Path| own.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let by_name = || self.files.iter().find(|(own, _)| has_its_name(own)).map(|(_, bytes)| bytes);
        let own = self.files.get(path).or_else(by_name).map(Vec::as_slice);
        let bytes = own.or_else(|| multiplane_assets::file(&path.to_string_lossy()));
        bytes.map(Vec::from).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.resolve(folder.into());
        let inside = self.files.keys().filter(|path| path.parent() == Some(&folder));
        let names: Vec<PathBuf> = inside.filter_map(|path| Some(path.file_name()?.into())).collect();
        if names.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(names) }
    }
}

/// The first scene that could be made, or else the first problem.
fn first_good(mut scenes: impl Iterator<Item = Result<String, Problem>>) -> Option<Result<String, Problem>> {
    Some(scenes.next()?.or_else(|problem| scenes.find_map(Result::ok).ok_or(problem)))
}

pub fn is_comment_file(path: &Path, start: &[u8]) -> bool {
    !has_extension(path, &IMAGES) && FileKind::of(path, start) == FileKind::Comments
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn quoted(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}
