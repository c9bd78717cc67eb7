use std::collections::BTreeMap;

use multiplane_core::Rect;

use super::{Properties, PropertyDetails};

/// One level of an LDtk project, or one map of a Tiled world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelData {
    /// LDtk's identifier, or the name of a Tiled map's file without its extension.
    pub name: String,
    /// Where it is in the world.
    pub rect: Rect,
    /// Its fields, or a Tiled map's properties.
    pub properties: Properties,
    /// For each IntGrid layer, by its identifier, the index of the item whose tile ids are the layer's values.
    pub int_grids: BTreeMap<String, usize>,
    /// LDtk's iid, or the path of a Tiled map as its world gives it. Objects and neighbours name it by this.
    pub id: String,
    /// Its floor, where LDtk's levels lie over one another.
    pub depth: i64,
    /// The levels that LDtk says it touches.
    pub neighbors: Vec<Neighbor>,
    /// The types and references among its properties.
    pub details: PropertyDetails,
}

impl LevelData {
    pub(super) fn new(name: String, id: String, rect: Rect) -> Self {
        let (properties, int_grids, neighbors, details) = Default::default();
        Self { name, rect, properties, int_grids, id, depth: 0, neighbors, details }
    }
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbor {
    /// Its [`id`](LevelData::id).
    pub level: String,
    /// The way to it as the editor shows them: -1, 0 or 1 to the right, down, and toward a greater depth. All three are
    /// 0 for a level that overlaps on the same floor.
    pub direction: [i8; 3],
}
