//! Maps from Tiled and LDtk. `docs/maps.md` says what is supported.

pub(crate) mod bounds;
mod builder;
mod item;
mod ldtk;
mod object;
mod tiled;
mod warnings;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub use item::Item;
use multiplane_core::{Bounds, Color, LayerId, Rect, Stage};
pub use object::{MapObject, ObjectShape, Properties, Property};

pub(crate) use self::builder::Builder;
use crate::{Files, Problem, images::Images};

/// How to read a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapOptions {
    /// Adds a Tiled map's parallax origin, as Tiled 1.11 and later do. Its manual and earlier editors subtract it.
    pub add_parallax_origin: bool,
}

impl MapOptions {
    /// Sets [`add_parallax_origin`](Self::add_parallax_origin).
    #[must_use]
    pub const fn with_add_parallax_origin(self, add_parallax_origin: bool) -> Self {
        Self { add_parallax_origin }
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
    /// An LDtk project's levels.
    pub levels: Vec<LevelData>,
    /// A Tiled map's own.
    pub properties: Properties,
    /// Those of a Tiled map's tiles, by `Tile::id`. A tile's class is under `"class"`.
    pub tile_properties: BTreeMap<u32, Properties>,
    /// What was odd in the files, or was damaged and left out.
    pub warnings: Vec<Problem>,
}

/// One level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelData {
    /// Its identifier.
    pub name: String,
    /// Where it is in the world.
    pub rect: Rect,
    /// Its fields.
    pub properties: Properties,
    /// For each IntGrid layer, by its identifier, the index of the item whose tile ids are the layer's values.
    pub int_grids: BTreeMap<String, usize>,
}

/// Reads a Tiled or LDtk file into plain data, for any ECS or none. With hecs, `load_map` also spawns it.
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
    let mut draft = stage.clone();
    let map = Builder::new(files, &mut draft, &mut Images::default()).load(path.as_ref(), options)?;
    *stage = draft;
    Ok(map)
}

impl MapData {
    /// Its objects, in the file's order, each with the item that holds it.
    pub fn objects(&self) -> impl Iterator<Item = (&Item, &MapObject)> {
        self.items.iter().filter_map(|item| Some((item, item.object.as_ref()?)))
    }

    /// Bounds for a camera: the shape whose name or class is `camera_bounds`, or else the levels as rooms, or else its extent.
    pub fn camera_bounds(&self) -> Bounds {
        let levels = self.levels.iter().map(|level| level.rect);
        self.bounds_named(bounds::CAMERA_BOUNDS).unwrap_or_else(|_| bounds::of_whole_map(levels, self.extent))
    }

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms.
    pub fn bounds_named(&self, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(|| self.objects().map(|(_, object)| object), name, &self.file)
    }
}
