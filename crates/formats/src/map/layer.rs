//! Layers and tiles as their editor knows them.

use std::{fmt, ops::Range, panic::RefUnwindSafe, sync::Arc};

use multiplane_core::{Image, LayerId, Tile, scene::ImageSwap};

use super::{MapObject, Properties, PropertyDetails};

/// One layer of one level, as its editor knows it. With hecs, it is also a component beside each `TileMap`.
///
/// An LDtk IntGrid layer that has rules is two of these with one name: its values, and then its tiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapLayer {
    /// Its name in the editor. The stage's layer has a number after it if that name was taken.
    pub name: String,
    /// Its class in Tiled, or else that of the nearest of its groups that has one.
    pub class: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The names of the Tiled groups that it is in, outermost first.
    pub groups: Vec<String>,
    /// Its own, with those of its groups.
    pub properties: Properties,
    /// The types and references among its properties.
    pub details: PropertyDetails,
    /// The stage's layer that it is drawn on. Levels share those that have the same name and settings.
    pub layer: LayerId,
    /// The [`id`](crate::Level::id) of its level. In a lone Tiled map it is empty.
    pub level: String,
    /// Its part of the map's `items`, or with hecs of its `entities`.
    pub items: Range<usize>,
    pub(super) tiles: Option<Arc<dyn TileSource>>,
    /// The stage's image for each placeholder that `tiles` was read with.
    pub(super) images: Arc<[(Image, Image)]>,
}

/// What a [`MapLayer`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerKind {
    /// Tiles of a tileset.
    Tiles,
    /// The values of an LDtk IntGrid layer, as tile ids.
    IntGrid,
    /// Objects or entities.
    Objects,
    /// One picture.
    Image,
}

/// What an editor knows about a tile or an IntGrid value. See [`MapLayer::tile_data`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileData {
    /// A Tiled tile's class, or the name of an IntGrid value.
    pub class: String,
    /// The enum values that an LDtk tile is tagged with.
    pub tags: Vec<String>,
    /// The text that an LDtk tile has been given.
    pub custom_data: String,
    /// A Tiled tile's own.
    pub properties: Properties,
    /// The types and references among its properties.
    pub details: PropertyDetails,
    /// The objects that a Tiled tile's collision shapes were drawn as, in the same order, for their names and
    /// properties. Their outlines are in the tile's pixels, with y down.
    pub objects: Vec<MapObject>,
}

/// A layer's tilesets. Tiles are made when they are asked for, since a tileset can have millions.
pub(super) trait TileSource: fmt::Debug + Send + Sync + RefUnwindSafe {
    fn tile(&self, id: u32) -> Option<Tile>;
    fn data(&self, id: u32) -> Option<&TileData>;
}

impl MapLayer {
    pub(super) fn new(name: &str, kind: LayerKind, layer: LayerId) -> Self {
        let (class, groups, properties, details, level, items, tiles, images) = Default::default();
        Self { name: name.into(), class, kind, groups, properties, details, layer, level, items, tiles, images }
    }

    /// What the editor knows about the tile or IntGrid value with this `Tile::id`, if anything.
    pub fn tile_data(&self, id: u32) -> Option<&TileData> {
        self.tiles.as_ref()?.data(id)
    }

    /// Any tile of the layer's tilesets, or any of its IntGrid values, whether or not a cell has it yet.
    ///
    /// Give it to `TileMap::add_tile` once, and then `set` cells to the number that you get.
    pub fn tile(&self, id: u32) -> Option<Tile> {
        let mut tile = self.tiles.as_ref()?.tile(id)?;
        ImageSwap::from_iter(self.images.iter().copied()).apply_to_tile(&mut tile);
        Some(tile)
    }
}
