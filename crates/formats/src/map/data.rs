//! A map that has been read, before or after it is spawned, and the options for reading a map.

use std::path::PathBuf;

use multiplane_core::{Bounds, Color, Key, LayerId, Rail, Rect, Stage, Zones};

use super::{Item, Level, MapLayer, MapObject, Properties, PropertyDetails, bounds, direction};
use crate::{Problem, additions::Additions, problem::unknown};

/// A map as plain data, for any ECS or none. See [`read_map`](crate::read_map).
pub type MapData = MapOf<usize>;

/// A Tiled map or world, or an LDtk project.
///
/// `Id` is the type that refers to one thing in the map. In a [`MapData`] it is an index into [`items`](Self::items).
/// In a `Map`, which has been spawned into hecs, it is an entity.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapOf<Id> {
    /// The file that the map was read from.
    pub file: PathBuf,
    /// The map's tile maps, images and objects. An item's key is its index in this list. Spawning empties the list.
    ///
    /// A Tiled tile layer is one item. An LDtk layer is several items in each level, since its tiles can be stacked.
    /// [`Level::int_grids`] names the items that hold IntGrid values.
    pub items: Vec<Item>,
    /// The entities of a spawned map: one for each item, in the same order. The list is empty in a [`MapData`].
    pub entities: Vec<Id>,
    /// The stage layers that the map added, back to front. The map's layers are behind the standard layers.
    pub layers: Vec<LayerId>,
    /// The map's bounding box, as the editor shows it.
    pub extent: Rect,
    /// The width and height of a cell in the map's grid.
    pub tile_size: [f64; 2],
    /// The colour that the editor shows behind the map. Use the colour as the `background` of a camera or of the stage.
    pub background: Option<Color>,
    /// The levels of an LDtk project or a Tiled world.
    pub levels: Vec<Level<Id>>,
    /// The custom properties of a Tiled map that is not part of a world.
    pub properties: Properties,
    /// The type names and object references of the map's custom properties.
    pub details: PropertyDetails,
    /// Problems in the files that did not stop the map from loading, such as damaged parts that were left out.
    pub warnings: Vec<Problem>,
    /// The layers with their editor names, classes and properties, back to front in each level.
    pub editor_layers: Vec<MapLayer>,
    /// Every file that the map names, whether found or not. Watch these files for live reloading.
    pub files: Vec<PathBuf>,
    pub(crate) additions: Additions,
    /// Whether loading and unloading the map may change the stage's background. False if the host chose that colour.
    #[cfg(feature = "hecs")]
    pub(crate) may_color_stage: bool,
}

impl<Id> MapOf<Id> {
    /// Camera bounds in which each level is a room. For a map with no levels, the bounds are the map's extent.
    pub(crate) fn whole_bounds(&self) -> Bounds {
        let rooms = self.levels.iter().map(|level| level.rect);
        if self.levels.is_empty() { self.extent.into() } else { Bounds::rooms(rooms) }
    }
}

impl MapData {
    /// Removes the map's layers and images from the stage.
    ///
    /// Nothing else changes. A sprite that is still on a removed layer is not drawn, and the layer's id never names
    /// another layer.
    pub fn unload(self, stage: &mut Stage) {
        self.additions.remove_from(stage);
    }

    /// The map's objects in the file's order, each with the item that holds the object.
    pub fn objects(&self) -> impl Iterator<Item = (&Item, &MapObject)> {
        self.items.iter().filter_map(|item| Some((item, item.object.as_ref()?)))
    }

    /// Bounds for a camera. The bounds are the shape whose name or class is `camera_bounds`. Without that shape, each
    /// level is a room, and without levels the bounds are the map's extent.
    pub fn camera_bounds(&self) -> Bounds {
        self.bounds_named(bounds::CAMERA_BOUNDS).unwrap_or_else(|_| self.whole_bounds())
    }

    /// Builds camera zones from the `camera_zone` and `camera_room` objects. Each zone has the key of its object's
    /// item. `find_shot` returns the key of the shot with a given name.
    pub fn camera_zones(&self, find_shot: impl Fn(&str) -> Option<Key>) -> Result<Zones, Problem> {
        let find_shot = |name: &str| find_shot(name).map(Some).ok_or_else(|| unknown("shot", name, []));
        let zones =
            self.objects().filter_map(|(item, object)| direction::zone_of(object, item.key, &self.file, &find_shot));
        zones.collect::<Result<Vec<_>, _>>().map(Zones::new)
    }

    /// Builds a camera rail from the line or polygon object that has this name or class.
    pub fn rail_named(&self, name: &str) -> Result<Rail, Problem> {
        direction::rail_named(self.objects().map(|(_, object)| object), name, &self.file)
    }

    /// Builds camera bounds from the rectangle or polygon with this name or class. Several matching objects become
    /// rooms.
    pub fn bounds_named(&self, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(self.objects().map(|(_, object)| object), name, &self.file)
    }
}

/// Options for reading a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapOptions {
    /// Whether a Tiled map's parallax origin is added or subtracted. With `None` the origin is added if Tiled 1.11 or
    /// later saved the map, so the map looks as it did in its editor.
    pub add_parallax_origin: Option<bool>,
    /// Whether solid tiles cast shadows from your own lights. A level with a `scene_light` that has shadows needs no
    /// such option.
    pub shadows: bool,
}

impl MapOptions {
    /// Sets [`shadows`](Self::shadows).
    #[must_use]
    pub const fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }
}
