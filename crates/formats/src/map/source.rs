//! Opens a Tiled map, a Tiled world or an LDtk project, and passes it to the reader for its format.

use std::path::{Path, PathBuf};

use multiplane_core::Stage;

use super::{Builder, Draft, Level, MapData, MapOptions, tiled};
use crate::{Files, Problem, images::Images, problem::Result, sniff};

/// A parsed top-level map file. The files that the top-level file refers to are read when a level needs them.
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

    /// Lists the file's levels, with the data that is known before the levels themselves are read.
    pub fn levels(&self, builder: &mut Builder<'_>) -> Vec<Level> {
        match self {
            Self::Map(map) => vec![map.level(builder)],
            Self::World(world) => world.levels(builder),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.levels(builder),
        }
    }

    /// Reads the level with this index, or all the levels if `level` is `None`.
    pub fn build(&self, builder: &mut Builder<'_>, level: Option<usize>, options: MapOptions) -> Result<()> {
        builder.has_shadows = options.shadows;
        match self {
            Self::Map(map) => map.build(builder, options),
            Self::World(world) => world.build(builder, level, options),
            #[cfg(feature = "ldtk")]
            Self::Project(project) => project.build(builder, level),
        }
    }
}

fn build_whole(builder: &mut Builder<'_>, path: &Path, options: MapOptions) -> Result<()> {
    Source::open(builder, path)?.build(builder, None, options)
}

/// Reads all the levels of a file into a draft, which is not on a stage yet.
pub(crate) fn read_draft(path: &Path, files: &dyn Files, options: MapOptions, y_up: bool) -> Result<Draft> {
    let mut builder = Builder::new(path, files, Images::default(), y_up);
    build_whole(&mut builder, path, options)?;
    builder.finish()
}

/// Reads a Tiled map or world, or an LDtk project, into plain data for any ECS or none. With hecs, `load_map` also
/// spawns the map.
///
/// The map's layers and images are added to the stage, which is unchanged after an error. A damaged part of the map is
/// left out, and reported in [`MapOf::warnings`](crate::MapOf::warnings). One pixel of the map is one world unit.
///
/// ```
/// use multiplane_core::Stage;
/// use multiplane_formats::{MapOptions, read_map};
///
/// let text = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
///     <objectgroup><object id="1" name="start" x="40" y="96"><point/></object></objectgroup></map>"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let map = read_map("level.tmx", &files, MapOptions::default(), &mut Stage::new([1280, 720]))?;
///
/// let (start, _) = map.objects().find(|(_, object)| object.name == "start").unwrap();
/// assert_eq!(start.transform.position, [40.0, 96.0]);
/// assert_eq!(map.camera_bounds().rect().max, [144.0, 144.0]);
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn read_map(path: impl AsRef<Path>, files: &dyn Files, options: MapOptions, stage: &mut Stage) -> Result<MapData> {
    Ok(read_draft(path.as_ref(), files, options, stage.y_up)?.install(stage)?.0)
}

/// Lists the files that a map needs, for a host that has to fetch files before loading.
///
/// A file can name other files, so the list is complete only when `files` has every listed file. Fetch the new files
/// and call again until no file is new. Images are listed but not read. Errors are left for the load to report.
///
/// ```
/// use std::{io, path::Path};
///
/// let text = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><tileset source="../ground.tsx"/></map>"#;
/// let fetched = |path: &Path| if path.ends_with("a.tmx") { Ok(text.into()) } else { Err(io::ErrorKind::NotFound.into()) };
/// assert_eq!(multiplane_formats::needed_files("maps/a.tmx", &fetched), ["maps/a.tmx", "ground.tsx"].map(Path::new));
/// ```
pub fn needed_files(path: impl AsRef<Path>, files: &dyn Files) -> Vec<PathBuf> {
    let mut builder = Builder::new(path.as_ref(), files, Images::unread(), false);
    let _ = build_whole(&mut builder, path.as_ref(), MapOptions::default());
    builder.map.files
}
