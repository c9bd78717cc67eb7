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
    /// For each IntGrid layer, by its identifier: the item or entity whose `TileMap` has the layer's values as tile ids.
    pub int_grids: BTreeMap<String, Id>,
    /// LDtk's iid, or the path of a Tiled map as its world gives it. Objects and neighbours refer to the level by this id.
    pub id: String,
    /// The level's floor, where LDtk's levels lie over one another.
    pub depth: i64,
    /// The levels that touch this level, as LDtk lists them.
    pub neighbors: Vec<Neighbor>,
    /// The types and references among the level's properties.
    pub details: PropertyDetails,
}

impl Level {
    pub(super) fn new(name: String, id: String, rect: Rect) -> Self {
        Self { name, id, rect, ..Self::default() }
    }
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbor {
    /// The neighbour's [`id`](Level::id).
    pub level: String,
    /// The direction to the neighbour as the editor shows it: -1, 0 or 1 to the right, down, and toward a greater depth.
    /// All three are 0 for a level that overlaps on the same floor.
    pub direction: [i8; 3],
}
