use std::path::{Path, PathBuf};

use multiplane_core::{Bounds, Stage};

use super::{Builder, Draft, Level, MapData, MapOptions, source::Source};
use crate::{
    Files,
    images::Images,
    problem::{Problem, Result, unknown},
};

/// The levels of an LDtk project or a Tiled world, to load one at a time. A lone Tiled map is a set of one.
///
/// A [`Streamer`](crate::Streamer) loads them as the camera comes near.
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
    /// Reads the list of levels, and none of their images. It takes from the stage only which way y points.
    pub fn open(path: impl AsRef<Path>, files: &dyn Files, options: MapOptions, stage: &Stage) -> Result<Self> {
        let (path, y_up) = (path.as_ref(), stage.y_up);
        let mut builder = Builder::new(path, files, Images::unread(), y_up);
        let source = Source::open(&mut builder, path)?;
        let levels = source.levels(&mut builder);
        let warnings = [builder.map.warnings, builder.warnings.into_list(path)].concat();
        Ok(Self { path: path.into(), options, y_up, source, levels, warnings })
    }

    /// The file that it was read from.
    pub fn file(&self) -> &Path {
        &self.path
    }

    /// Its levels, in the file's order. Their `int_grids`, and a Tiled map's properties, come with [`read`](Self::read).
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// What was odd or damaged in the list. Each level that is read has warnings of its own.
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

    /// As [`read_map`](crate::read_map), for the level with this index alone, at its place in the world.
    pub fn read(&self, level: usize, files: &dyn Files, stage: &mut Stage) -> Result<MapData> {
        Ok(self.draft(level, files, Images::default())?.install(stage)?.0)
    }

    /// As [`needed_files`](crate::needed_files), for the level with this index alone.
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
