//! The file that a host names: a Tiled map, a Tiled world or an LDtk project.

use std::{ops::Range, path::Path};

use super::{Builder, Draft, Level, MapOptions, tiled};
use crate::{Files, Problem, images::Images, problem::Result, sniff};

/// That file, parsed. The files that it names are read when a level needs them.
#[derive(Debug)]
pub(super) enum Source {
    Map(tiled::MapFile),
    World(tiled::World),
    #[cfg(feature = "ldtk")]
    Project(super::ldtk::Project),
}

impl Source {
    pub fn open(builder: &mut Builder<'_>, path: &Path) -> Result<Self> {
        let text = builder.read(path).map_err(|cause| Problem::new(path, cause))?;
        if sniff::is_ldtk(&text) {
            #[cfg(feature = "ldtk")]
            return super::ldtk::Project::open(builder, path, &text).map(Self::Project);
            #[cfg(not(feature = "ldtk"))]
            return Err(Problem::new(path, "reading an LDtk project needs multiplane-formats' feature `ldtk`"));
        }
        let root = tiled::Node::parse(&text).map_err(|fault| fault.into_problem(path))?;
        if tiled::World::is(&root) {
            tiled::World::open(builder, path, &root).map(Self::World)
        } else {
            tiled::MapFile::new(root, path).map(Self::Map).map_err(|fault| fault.into_problem(path))
        }
    }

    /// Its levels, as far as they are known before they are read.
    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        match self {
            Self::Map(map) => vec![map.level(builder)],
            Self::World(world) => world.levels(builder),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.levels(builder),
        }
    }

    /// Reads the level with this index, or with `None` all of them.
    pub fn build(&self, builder: &mut Builder<'_>, level: Option<usize>, options: MapOptions) -> Result<()> {
        let among = |count: usize| -> Range<usize> { level.map_or(0..count, |level| level..level + 1) };
        match self {
            Self::Map(map) => map.build(builder, options),
            Self::World(world) => world.build(builder, among(world.level_count()), options),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.build(builder, among(project.level_count())),
        }
    }
}

pub(super) fn build_whole(builder: &mut Builder<'_>, path: &Path, options: MapOptions) -> Result<()> {
    Source::open(builder, path)?.build(builder, None, options)
}

/// Reads all the levels of a file.
pub(crate) fn read_draft(path: &Path, files: &dyn Files, options: MapOptions, y_up: bool) -> Result<Draft> {
    let mut builder = Builder::new(path, files, Images::default(), y_up);
    build_whole(&mut builder, path, options)?;
    builder.finish()
}
