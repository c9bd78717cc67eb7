//! Converts the values of LDtk IntGrid layers to solid-colour tiles.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::{Color, Tile, TileMap};

use super::{
    canvas::{LayerCanvas, shape_bits},
    model::{Integer, Layer, LayerDefinition},
};
use crate::{
    map::{Builder, TileData, layer::TileSource},
    problem::Fault,
};

/// The colour and the name of each value that an IntGrid layer can have.
#[derive(Debug)]
pub(super) struct GridValues(HashMap<u32, (Color, TileData)>);

impl GridValues {
    pub fn new(definition: &LayerDefinition) -> Self {
        // Old files store no number for a value, so the value's position in the list is used, counted from 1.
        let values = definition.int_grid_values.iter().zip(1..).map(|(entry, index)| {
            let data = TileData { class: entry.identifier.clone(), ..TileData::default() };
            (entry.value.map_or(index, |value| value.0), (entry.color.parse().unwrap_or(Color::WHITE), data))
        });
        Self(values.collect())
    }
}

/// A tile source that makes each IntGrid value a solid-colour tile that fills its cell.
#[derive(Debug)]
pub(super) struct ValueTiles {
    pub values: Arc<GridValues>,
    pub side: f64,
}

impl TileSource for ValueTiles {
    fn tile(&self, value: u32) -> Option<Tile> {
        Some(Tile::solid(self.values.0.get(&value)?.0, [self.side; 2]).with_id(value))
    }

    fn data(&self, value: u32) -> Option<&TileData> {
        Some(&self.values.0.get(&value)?.1)
    }
}

/// Builds a tile map from a layer's IntGrid values. A cell outside the level keeps its value, but draws nothing.
pub(super) fn grid_values(
    layer: &Layer,
    known: &GridValues,
    canvas: &LayerCanvas,
    builder: &Builder<'_>,
) -> Result<TileMap, Fault> {
    let values = layer.int_grid_csv.with_gaps();
    let count = layer.columns.0.saturating_mul(layer.rows.0);
    if values.len() != count {
        return Err(format!("it has {} values, but its size calls for {count}", values.len()).into());
    }
    let mut tiles = canvas.blank.clone();
    let mut numbers = HashMap::new();
    for (index, value) in values.enumerate() {
        let Some(Integer(value @ 1..)) = value.copied() else { continue };
        let cell = [index % layer.columns.0, index / layer.columns.0].map(|side| side as i32);
        let whole = tiles.layout().cell_box(cell);
        let color = known.0.get(&value).map_or(Color::WHITE, |(color, _)| *color);
        let mut tile = Tile::solid(color, [0.0; 2]).with_id(value);
        if whole.overlaps(&canvas.clip) {
            canvas.position(&mut tile, cell, canvas.clipped(whole));
        }
        let number = *numbers.entry((value, shape_bits(&tile))).or_insert_with(|| tiles.add_tile(tile));
        tiles.set(cell, number);
        builder.check_tile_memory(tiles.cell_bytes()).map_err(Fault::Limit)?;
    }
    Ok(tiles)
}
