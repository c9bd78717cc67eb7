//! The parts of an LDtk file that are used. Everything has a default, so that files of every version read.

use serde::Deserialize;
use serde_json::Value;

macro_rules! model {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$note])* pub $field: $kind),* }
    )*};
}

model! {
    Project { defs: Definitions, bg_color: Option<String>, default_grid_size: Option<f64>, world_layout: Option<String>, levels: Vec<Level>, worlds: Vec<World> }
    World { world_layout: Option<String>, levels: Vec<Level> }
    Definitions { layers: Vec<LayerDefinition>, entities: Vec<EntityDefinition>, tilesets: Vec<TilesetDefinition> }
    LayerDefinition {
        uid: i64,
        identifier: String,
        parallax_factor: Option<f64>,
        parallax_factor_x: Option<f64>,
        parallax_factor_y: Option<f64>,
        parallax_scaling: Option<bool>,
        tile_pivot_x: f64,
        tile_pivot_y: f64,
        int_grid_values: Vec<GridValue>,
    }
    GridValue { value: Option<u32>, color: String }
    EntityDefinition {
        uid: i64,
        width: f64,
        height: f64,
        tile_render_mode: Option<String>,
        tile_opacity: Option<f64>,
        nine_slice_borders: Vec<u32>,
    }
    TilesetDefinition { uid: i64, rel_path: Option<String>, tile_grid_size: u32 }
    Level {
        identifier: String,
        world_x: f64,
        world_y: f64,
        world_depth: i64,
        px_wid: f64,
        px_hei: f64,
        #[serde(rename = "__bgColor")] bg_color: Option<String>,
        bg_rel_path: Option<String>,
        bg_pivot_x: f64,
        bg_pivot_y: f64,
        #[serde(rename = "bgPos")] bg_mode: Option<String>,
        #[serde(rename = "__bgPos")] bg_place: Option<Background>,
        external_rel_path: Option<String>,
        field_instances: Vec<Field>,
        layer_instances: Option<Vec<Layer>>,
    }
    Background { top_left_px: [f64; 2], scale: [f64; 2], crop_rect: [f64; 4] }
    Layer {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__cWid")] columns: usize,
        #[serde(rename = "__cHei")] rows: usize,
        #[serde(rename = "__gridSize")] grid_size: f64,
        #[serde(rename = "__opacity")] opacity: Option<f64>,
        #[serde(rename = "__pxTotalOffsetX")] total_offset_x: f64,
        #[serde(rename = "__pxTotalOffsetY")] total_offset_y: f64,
        #[serde(rename = "__tilesetDefUid")] tileset: Option<i64>,
        px_offset_x: f64,
        px_offset_y: f64,
        layer_def_uid: i64,
        visible: Option<bool>,
        int_grid_csv: Vec<u32>,
        auto_layer_tiles: Vec<PlacedTile>,
        grid_tiles: Vec<PlacedTile>,
        entity_instances: Vec<Entity>,
    }
    PlacedTile { px: [f64; 2], src: [u32; 2], f: u8, t: u32, a: Option<f64> }
    Entity {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__pivot")] pivot: [f64; 2],
        #[serde(rename = "__tile")] tile: Option<TileRect>,
        iid: String,
        def_uid: i64,
        px: [f64; 2],
        width: Option<f64>,
        height: Option<f64>,
        field_instances: Vec<Field>,
    }
    TileRect { tileset_uid: i64, x: u32, y: u32, w: u32, h: u32, src_rect: Option<[u32; 4]> }
    Field {
        #[serde(rename = "__identifier")] identifier: String,
        #[serde(rename = "__type")] kind: String,
        #[serde(rename = "__value")] value: Value,
    }
}
