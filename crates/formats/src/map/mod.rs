//! Reads maps from Tiled and LDtk. `docs/maps.md` says what is supported.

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
pub(crate) mod lighting;
mod object;
mod outline;
mod property;
mod settings;
mod shared_layers;
mod source;
pub(crate) mod stream;
mod tiled;

use self::{builder::Builder, draft::Draft, property::CustomProperties, shared_layers::SharedLayers};
pub use self::{
    data::{MapData, MapOf, MapOptions},
    item::Item,
    layer::{LayerKind, MapLayer, TileData},
    level::{Level, Neighbor},
    level_set::LevelSet,
    object::{MapObject, MapTextStyle, ObjectShape},
    outline::solid_outline,
    property::{Properties, Property, PropertyDetails},
    source::{needed_files, read_map},
    stream::{LevelEvent, Streamer},
};
pub(crate) use self::{shared_layers::free_name, source::read_draft, tiled::Node};
