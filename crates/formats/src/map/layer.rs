//! The editor's metadata about a map's layers and tiles.

use std::{fmt, ops::Range, panic::RefUnwindSafe, sync::Arc};

use multiplane_core::{Image, LayerId, Tile, scene::ImageSwap};

use super::{MapObject, Properties, PropertyDetails};

/// The editor's metadata about one layer of one level. With hecs, a `MapLayer` is also a component beside each
/// `TileMap`.
///
/// An LDtk IntGrid layer that has auto-layer rules gives two `MapLayer`s with the same name: first the values, and then
/// the tiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapLayer {
    /// The layer's name in the editor. If that name was taken on the stage, the stage's layer has a number appended.
    pub name: String,
    /// The layer's class in Tiled, or else the class of the nearest enclosing group that has a class.
    pub class: String,
    /// The kind of content on the layer.
    pub kind: LayerKind,
    /// The names of the Tiled groups that contain the layer, outermost first.
    pub groups: Vec<String>,
    /// The layer's custom properties, including those inherited from its groups.
    pub properties: Properties,
    /// The type names and object references of the layer's custom properties.
    pub details: PropertyDetails,
    /// The stage layer that this layer is drawn on. Levels share stage layers that have the same name and settings.
    pub layer: LayerId,
    /// The [`id`](crate::Level::id) of the layer's level. The id is empty in a Tiled map that is not part of a world.
    pub level: String,
    /// The indices of the layer's content in the map's `items`, or in the `entities` of a spawned map.
    pub items: Range<usize>,
    pub(super) tiles: Option<Arc<dyn TileSource>>,
    /// Pairs of a placeholder image that `tiles` refers to and the stage image that replaces the placeholder.
    pub(super) images: Arc<[(Image, Image)]>,
}

/// The kind of content on a [`MapLayer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerKind {
    /// Tiles of a tileset.
    Tiles,
    /// The values of an LDtk IntGrid layer, as tile ids.
    IntGrid,
    /// Tiled objects or LDtk entities.
    Objects,
    /// A single image, from a Tiled image layer.
    Image,
}

/// The editor's metadata about a tile or an IntGrid value. See [`MapLayer::tile_data`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileData {
    /// A Tiled tile's class, or the name of an IntGrid value.
    pub class: String,
    /// The enum values that an LDtk tile is tagged with.
    pub tags: Vec<String>,
    /// The custom data text of an LDtk tile.
    pub custom_data: String,
    /// The custom properties of a Tiled tile.
    pub properties: Properties,
    /// The type names and object references of the tile's custom properties.
    pub details: PropertyDetails,
    /// A Tiled tile's collision shapes as map objects, which carry the shapes' names and properties. The order is that
    /// of `Tile::shapes`. The outlines are in the tile's pixels, with y down.
    pub objects: Vec<MapObject>,
}

/// Looks up tiles by id in a layer's tilesets. Tiles are made on demand, since a tileset can have millions.
pub(super) trait TileSource: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn tile(&self, id: u32) -> Option<Tile>;
    fn data(&self, id: u32) -> Option<&TileData>;
}

impl MapLayer {
    pub(super) fn new(name: &str, kind: LayerKind, layer: LayerId) -> Self {
        Self {
            name: name.into(),
            class: String::new(),
            kind,
            groups: Vec::new(),
            properties: Properties::new(),
            details: PropertyDetails::default(),
            layer,
            level: String::new(),
            items: 0..0,
            tiles: None,
            images: Arc::default(),
        }
    }

    /// The editor's metadata about the tile or IntGrid value with this `Tile::id`, if the editor has any.
    pub fn tile_data(&self, id: u32) -> Option<&TileData> {
        self.tiles.as_ref()?.data(id)
    }

    /// Makes the tile with this id from the layer's tilesets or IntGrid values, even if no cell uses the tile yet.
    ///
    /// Pass the tile to `TileMap::add_tile` once, and then `set` cells to the number that `add_tile` returns.
    pub fn tile(&self, id: u32) -> Option<Tile> {
        let mut tile = self.tiles.as_ref()?.tile(id)?;
        ImageSwap::from_iter(self.images.iter().copied()).apply_to_tile(&mut tile);
        Some(tile)
    }
}
