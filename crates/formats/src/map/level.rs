use std::collections::BTreeMap;

use multiplane_core::Rect;

use super::{Properties, PropertyDetails};

/// One level of an LDtk project, or one map of a Tiled world.
///
/// `Id` is the type that refers to one thing in the map: an item's index, or in a spawned map an entity.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level<Id = usize> {
    /// LDtk's identifier, or the name of a Tiled map's file without its extension.
    pub name: String,
    /// The level's rectangle in the world.
    pub rect: Rect,
    /// An LDtk level's fields, or a Tiled map's properties.
    pub properties: Properties,
    /// The item or entity that holds each IntGrid layer's values, by the layer's identifier. The values are the tile
    /// ids in that item's `TileMap`.
    pub int_grids: BTreeMap<String, Id>,
    /// The id by which objects and neighbours refer to the level: LDtk's iid, or a Tiled map's path in its world file.
    pub id: String,
    /// The level's world depth in LDtk, which separates levels that lie over one another like floors.
    pub depth: i64,
    /// The levels that touch this level, as LDtk lists them.
    pub neighbors: Vec<Neighbor>,
    /// The type names and object references of the level's custom properties.
    pub details: PropertyDetails,
}

/// A level that touches another level. See [`Level::neighbors`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbor {
    /// The neighbour's [`id`](Level::id).
    pub level: String,
    /// The direction to the neighbour on three axes: right, down and toward a greater depth, as the editor shows them.
    /// Each component is -1, 0 or 1. All three are 0 for a level that overlaps at the same depth.
    pub direction: [i8; 3],
}
