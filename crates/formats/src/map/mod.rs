//! Maps from Tiled and LDtk. `docs/maps.md` says what is supported.

pub(crate) mod bounds;
mod builder;
pub(crate) mod direction;
mod draft;
mod item;
mod layer;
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
mod warnings;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::{Bounds, Color, Key, LayerId, Rail, Rect, Stage, Zones};

use self::{builder::Builder, draft::Draft};
pub use self::{
    item::Item,
    layer::{LayerKind, MapLayer, TileData},
    level::{LevelData, Neighbor},
    level_set::LevelSet,
    object::{MapObject, MapTextStyle, ObjectShape},
    outline::solid_outline,
    property::{Properties, Property, PropertyDetails},
    stream::{LevelEvent, Streamer},
};
pub(crate) use self::{shared_layers::free_name, source::read_draft, tiled::Node, warnings::Warnings};
use crate::{Files, Problem, additions::Additions, images::Images, problem::unknown};

/// How to read a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapOptions {
    /// Whether a Tiled map's parallax origin is added or subtracted. With `None` it is added if Tiled 1.11 or later
    /// saved the map, so the map looks as it did in its editor.
    pub add_parallax_origin: Option<bool>,
}

impl MapOptions {
    /// Sets [`add_parallax_origin`](Self::add_parallax_origin).
    #[must_use]
    pub const fn with_add_parallax_origin(self, add_parallax_origin: bool) -> Self {
        Self { add_parallax_origin: Some(add_parallax_origin) }
    }
}

/// What a map file holds. See [`read_map`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapData {
    /// The file that it was read from.
    pub file: PathBuf,
    /// Its tile maps, pictures and objects. Each item's key is its index here.
    ///
    /// A Tiled tile layer is one item. An LDtk layer is several in each level, since its tiles can be stacked;
    /// [`LevelData::int_grids`] names those with its values.
    pub items: Vec<Item>,
    /// The layers that it added, back to front, behind the standard ones.
    pub layers: Vec<LayerId>,
    /// The box around it, as its editor shows it.
    pub extent: Rect,
    /// The size of a cell.
    pub tile_size: [f64; 2],
    /// The colour that its editor shows behind it. Give it to a camera's `background`, or to the stage's.
    pub background: Option<Color>,
    /// The levels of an LDtk project or a Tiled world.
    pub levels: Vec<LevelData>,
    /// A lone Tiled map's own.
    pub properties: Properties,
    /// Those of a lone Tiled map's tiles, by `Tile::id`, with a tile's class under `"class"`. [`MapLayer::tile_data`]
    /// serves every kind of map.
    pub tile_properties: BTreeMap<u32, Properties>,
    /// What was odd in the files, or was damaged and left out.
    pub warnings: Vec<Problem>,
    /// Its layers as its editor knows them, back to front in each level.
    pub editor_layers: Vec<MapLayer>,
    /// The types and references among its properties.
    pub details: PropertyDetails,
    /// Every file that it named, found or not. Watch these for live reloading.
    pub files: Vec<PathBuf>,
    pub(crate) additions: Additions,
}

/// Reads a Tiled map or world, or an LDtk project, into plain data for any ECS or none. With hecs, `load_map` also
/// spawns it.
///
/// It adds the map's layers and images to the stage, which is unchanged after an error. A damaged part of the map is
/// left out, and named in [`MapData::warnings`]. One pixel of the map is one world unit.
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

/// The files that a map needs, for a host that has to fetch them before it loads.
///
/// A file can name others, so the list is complete only when `files` has all that are on it. Fetch the new ones and ask
/// again until there are none. Images are listed and not read. Errors are left for the load to report.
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

impl MapData {
    /// Takes its layers and images off the stage.
    pub fn unload(self, stage: &mut Stage) {
        self.additions.remove_from(stage);
    }

    /// Its objects, in the file's order, each with the item that holds it.
    pub fn objects(&self) -> impl Iterator<Item = (&Item, &MapObject)> {
        self.items.iter().filter_map(|item| Some((item, item.object.as_ref()?)))
    }

    /// Bounds for a camera: the shape whose name or class is `camera_bounds`, or else the levels as rooms, or else its extent.
    pub fn camera_bounds(&self) -> Bounds {
        let levels = self.levels.iter().map(|level| level.rect);
        self.bounds_named(bounds::CAMERA_BOUNDS).unwrap_or_else(|_| bounds::of_whole_map(levels, self.extent))
    }

    /// Its objects of the classes `camera_zone` and `camera_room`, each with its item's key. `find_shot` gives the shot
    /// that has a name.
    pub fn camera_zones(&self, find_shot: impl Fn(&str) -> Option<Key>) -> Result<Zones, Problem> {
        let find_shot = |name: &str| find_shot(name).map(Some).ok_or_else(|| unknown("shot", name, []));
        let zones =
            self.objects().filter_map(|(item, object)| direction::zone_of(object, item.key, &self.file, &find_shot));
        zones.collect::<Result<Vec<_>, _>>().map(Zones::new)
    }

    /// A rail from the line or the polygon with this name or class.
    pub fn rail_named(&self, name: &str) -> Result<Rail, Problem> {
        direction::rail_named(|| self.objects().map(|(_, object)| object), name, &self.file)
    }

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms.
    pub fn bounds_named(&self, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(|| self.objects().map(|(_, object)| object), name, &self.file)
    }
}
