//! The serde model of the LDtk fields that the loader uses. Every field has a default, so files of any version parse.

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use super::list::List;

/// An integer that may be written as 16.0. Scripts write integers that way, and the LDtk editor accepts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Integer<T>(pub T);

pub(super) type Uid = Integer<i64>;

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Integer<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(json)?;
        if number.fract() != 0.0 {
            return Err(D::Error::custom(format_args!("{number} is not a whole number")));
        }
        T::try_from(number as i64).map(Self).map_err(|_| D::Error::custom(format_args!("{number} is out of range")))
    }
}

/// Reads null as the default value, as LDtk does. LDtk writes null for a value that it has lost, such as a tile's id.
fn default_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(json: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

macro_rules! model {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name { $($(#[$note])* #[serde(deserialize_with = "default_if_null")] pub $field: $kind),* }
    )*};
}

model! {
    ProjectFile { defs: Definitions, bg_color: Option<String>, default_grid_size: Option<f64>, world_layout: Option<String>, levels: List<StoredLevel>, worlds: List<World> }
    World { world_layout: Option<String>, levels: List<StoredLevel> }
    Definitions { layers: List<LayerDefinition>, entities: List<EntityDefinition>, tilesets: List<TilesetDefinition> }
    LayerDefinition {
        uid: Uid,
        identifier: String,
        parallax_factor: Option<f64>,
        parallax_factor_x: Option<f64>,
        parallax_factor_y: Option<f64>,
        parallax_scaling: Option<bool>,
        tile_pivot_x: f64,
        tile_pivot_y: f64,
        int_grid_values: Vec<GridValue>,
    }
    GridValue { value: Option<Integer<u32>>, color: String, identifier: String }
    EntityDefinition {
        uid: Uid,
        width: f64,
        height: f64,
        tile_render_mode: Option<String>,
        tile_opacity: Option<f64>,
        nine_slice_borders: Vec<Integer<u32>>,
    }
    TilesetDefinition {
        uid: Uid,
        rel_path: Option<String>,
        tile_grid_size: Integer<u32>,
        spacing: Integer<u32>,
        padding: Integer<u32>,
        #[serde(rename = "__cWid")] columns: Option<Integer<u32>>,
        enum_tags: List<EnumTag>,
        custom_data: List<CustomData>,
    }
    EnumTag { enum_value_id: String, tile_ids: Vec<Integer<u32>> }
    CustomData { tile_id: Integer<u32>, data: String }
    Neighbour { level_iid: String, level_uid: Uid, dir: String }
    StoredLevel {
        identifier: String,
        iid: String,
        uid: Uid,
        #[serde(rename = "__neighbours")] neighbours: List<Neighbour>,
        world_x: f64,
        world_y: f64,
        world_depth: Integer<i64>,
        px_wid: f64,
        px_hei: f64,
        #[serde(rename = "__bgColor")] bg_color: Option<String>,
        bg_rel_path: Option<String>,
        bg_pivot_x: f64,
        bg_pivot_y: f64,
        #[serde(rename = "bgPos")] bg_mode: Option<String>,
        #[serde(rename = "__bgPos")] bg_place: Option<Background>,
        external_rel_path: Option<String>,
        field_instances: List<Field>,
        layer_instances: Option<List<Layer>>,
    }
    Background { top_left_px: [f64; 2], scale: [f64; 2], crop_rect: [f64; 4] }
    Layer {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__type")] kind: String,
        #[serde(rename = "__cWid")] columns: Integer<usize>,
        #[serde(rename = "__cHei")] rows: Integer<usize>,
        #[serde(rename = "__gridSize")] grid_size: f64,
        #[serde(rename = "__opacity")] opacity: Option<f64>,
        #[serde(rename = "__pxTotalOffsetX")] total_offset_x: f64,
        #[serde(rename = "__pxTotalOffsetY")] total_offset_y: f64,
        #[serde(rename = "__tilesetDefUid")] tileset: Option<Uid>,
        px_offset_x: f64,
        px_offset_y: f64,
        layer_def_uid: Uid,
        visible: Option<bool>,
        int_grid_csv: List<Integer<u32>>,
        auto_layer_tiles: List<PlacedTile>,
        grid_tiles: List<PlacedTile>,
        entity_instances: List<Entity>,
    }
    PlacedTile { px: [f64; 2], src: [Integer<i64>; 2], f: Integer<u32>, t: Integer<u32>, a: Option<f64> }
    Entity {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__pivot")] pivot: [f64; 2],
        #[serde(rename = "__tile")] tile: Option<TileRect>,
        iid: String,
        def_uid: Uid,
        px: [f64; 2],
        width: Option<f64>,
        height: Option<f64>,
        field_instances: List<Field>,
    }
    TileRect { tileset_uid: Uid, x: Integer<u32>, y: Integer<u32>, w: Integer<u32>, h: Integer<u32>, src_rect: Option<[Integer<u32>; 4]> }
    Field {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__type")] kind: String,
        #[serde(rename = "__value")] value: Value,
    }
}

/// Converts an opacity from 0 to 1 to an 8-bit alpha. A missing opacity is opaque.
pub(super) fn opacity(part: Option<f64>) -> u8 {
    (part.unwrap_or(1.0) * 255.0).round() as u8
}
