//! Maps from Tiled and LDtk. `docs/maps.md` says what is supported.

pub(crate) mod bounds;
mod builder;
mod data;
pub(crate) mod direction;
mod draft;
mod item;
mod layer;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
mod level_set;
mod object;
mod outline;
mod property;
mod shared_layers;
mod source;
pub(crate) mod stream;
mod tiled;

use std::path::{Path, PathBuf};

use multiplane_core::Stage;

use self::{builder::Builder, draft::Draft};
pub use self::{
    data::{MapData, MapOf, MapOptions},
    item::Item,
    layer::{LayerKind, MapLayer, TileData},
    level::{Level, Neighbor},
    level_set::LevelSet,
    object::{MapObject, MapTextStyle, ObjectShape},
    outline::solid_outline,
    property::{Properties, Property, PropertyDetails},
    stream::{LevelEvent, Streamer},
};
pub(crate) use self::{shared_layers::free_name, source::read_draft, tiled::Node};
use crate::{Files, Problem, images::Images};

/// Reads a Tiled map or world, or an LDtk project, into plain data for any ECS or none. With hecs, `load_map` also
/// spawns the map.
///
/// The map's layers and images go onto the stage, which is unchanged after an error. A damaged part of the map is
/// left out, and named in [`MapOf::warnings`]. One pixel of the map is one world unit.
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
pub fn read_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    stage: &mut Stage,
) -> Result<MapData, Problem> {
    Ok(read_draft(path.as_ref(), files, options, stage.y_up)?.install(stage)?.0)
}

/// The files that a map needs, for a host that has to fetch files before loading.
///
/// A file can name others, so the list is complete only when `files` has every listed file. Fetch the new files and
/// ask again until none is new. Images are listed and not read. Errors are left for the load to report.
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
    let _ = source::build_whole(&mut builder, path.as_ref(), MapOptions::default());
    builder.map.files
}
