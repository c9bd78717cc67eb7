use std::path::{Path, PathBuf};

use multiplane_core::{Bounds, Stage};

use super::{Builder, Draft, Level, MapData, MapOptions, source::Source};
use crate::{
    Files,
    images::Images,
    problem::{Problem, Result, unknown},
};

/// The levels of an LDtk project or a Tiled world, which can be loaded one at a time. A single Tiled map is a set with
/// one level.
///
/// A [`Streamer`](crate::Streamer) loads the levels as the camera comes near.
///
/// ```
/// use multiplane_core::Stage;
/// use multiplane_formats::{LevelSet, MapOptions};
///
/// let text = r#"{"jsonVersion": "1.5.3", "levels": [
///     {"identifier": "Gate", "pxWid": 320, "pxHei": 180}, {"identifier": "Hall", "worldX": 320, "pxWid": 640, "pxHei": 180}]}"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let mut stage = Stage::new([1280, 720]);
/// let castle = LevelSet::open("castle.ldtk", &files, MapOptions::default(), &stage)?;
///
/// let hall = castle.read(castle.find("Hall")?, &files, &mut stage)?;
/// assert_eq!(hall.extent.min, [320.0, 0.0]);
/// hall.unload(&mut stage);
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
#[derive(Debug)]
pub struct LevelSet {
    path: PathBuf,
    options: MapOptions,
    y_up: bool,
    source: Source,
    levels: Vec<Level>,
    warnings: Vec<Problem>,
}

impl LevelSet {
    /// Reads the list of levels, without loading any images. The stage is used only for its `y_up` setting.
    pub fn open(path: impl AsRef<Path>, files: &dyn Files, options: MapOptions, stage: &Stage) -> Result<Self> {
        let path = path.as_ref();
        let mut builder = Builder::new(path, files, Images::unread(), stage.y_up);
        let source = Source::open(&mut builder, path)?;
        let levels = source.levels(&mut builder);
        let warnings = [builder.map.warnings, builder.warnings.into_list(path)].concat();
        Ok(Self { path: path.into(), options, y_up: stage.y_up, source, levels, warnings })
    }

    /// The project, world or map file that the set was read from.
    pub fn file(&self) -> &Path {
        &self.path
    }

    /// The levels, in the file's order. A level's `int_grids`, and a Tiled map's properties, are filled in only in the
    /// result of [`read`](Self::read).
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The problems found while reading the list of levels. Reading a level gives that level's own warnings.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The index of the level with this id or name.
    pub fn find(&self, name: &str) -> Result<usize> {
        let levels = || self.levels.iter();
        let found =
            levels().position(|level| level.id == name).or_else(|| levels().position(|level| level.name == name));
        found.ok_or_else(|| Problem::new(&self.path, unknown("level", name, levels().map(|level| &*level.name))))
    }

    /// Bounds for a camera, in which each level at this depth is a room.
    pub fn camera_bounds(&self, depth: i64) -> Bounds {
        Bounds::rooms(self.levels.iter().filter(|level| level.depth == depth).map(|level| level.rect))
    }

    /// Reads only the level with this index, at the level's position in the world. Otherwise works like
    /// [`read_map`](crate::read_map).
    pub fn read(&self, level: usize, files: &dyn Files, stage: &mut Stage) -> Result<MapData> {
        Ok(self.draft(level, files, Images::default())?.install(stage)?.0)
    }

    /// Lists the files that the level with this index needs. Otherwise works like
    /// [`needed_files`](crate::needed_files).
    pub fn needed_files(&self, level: usize, files: &dyn Files) -> Vec<PathBuf> {
        let mut builder = Builder::new(&self.path, files, Images::unread(), self.y_up);
        let _ = self.build(level, &mut builder);
        builder.map.files
    }

    pub(super) fn reopen(&self, files: &dyn Files, stage: &Stage) -> Result<Self> {
        Self::open(&self.path, files, self.options, stage)
    }

    pub(super) fn draft(&self, level: usize, files: &dyn Files, images: Images) -> Result<Draft> {
        let mut builder = Builder::new(&self.path, files, images, self.y_up);
        self.build(level, &mut builder)?;
        builder.finish()
    }

    fn build(&self, level: usize, builder: &mut Builder<'_>) -> Result<()> {
        let count = self.levels.len();
        if level >= count {
            return Err(Problem::new(&self.path, format!("it has {count} levels, so none has the index {level}")));
        }
        self.source.build(builder, Some(level), self.options)
    }
}
