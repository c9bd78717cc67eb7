//! Converts an LDtk layer's tiles to tile maps, clipped to the level.

use std::collections::HashMap;

use multiplane_core::{Image, Rect, Tile, TileMap};

use super::{
    Reader,
    canvas::{LayerCanvas, shape_bits},
    model::{Layer, LayerDefinition, PlacedTile, opacity},
    stacks::Stacks,
    tileset::{Tileset, part_inside},
};
use crate::problem::{Place, RepeatedDamage, Result};

impl Reader<'_, '_> {
    /// Builds a layer's tile maps, back to front. An LDtk cell can hold several tiles, so a layer can need several
    /// maps.
    pub fn stacked_tiles(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        tileset: &Tileset,
        canvas: &LayerCanvas,
        place: Place<'_>,
    ) -> Result<Vec<TileMap>> {
        let mut maps = Vec::<TileMap>::new();
        let mut stacks = Stacks::default();
        let mut numbers = HashMap::new();
        let mut bad_tiles = RepeatedDamage::default();
        let grid = canvas.blank.layout().cell_box([0, 0]).size()[0];
        let side = f64::from(tileset.side);
        let by_rule = layer.auto_layer_tiles.iter().map(|placed| (placed, [0.0; 2]));
        let by_hand =
            layer.grid_tiles.iter().map(|placed| (placed, [definition.tile_pivot_x, definition.tile_pivot_y]));
        for (placed, pivot) in by_rule.chain(by_hand) {
            let Some(image) = image_of(placed, tileset) else {
                let [x, y] = placed.px;
                bad_tiles.add(|| {
                    format!("the tile at {x}, {y} is cut from {:?}, outside its tileset", placed.src.map(|side| side.0))
                });
                continue;
            };
            let flip = [placed.f.0 & 1 != 0, placed.f.0 & 2 != 0];
            // A tile whose size differs from the cell's is aligned at the pivot, and is mirrored about the cell's
            // centre.
            let corner = [0, 1].map(|axis| {
                let pivot = if flip[axis] { 1.0 - pivot[axis] } else { pivot[axis] };
                placed.px[axis] + pivot * (grid - side)
            });
            let square = Rect::new(corner, corner.map(|edge| edge + side));
            let Some((image, shown)) = canvas.crop(image, square, flip) else { continue };

            let cell = placed.px.map(|side| (side / grid).floor().clamp(-1e9, 1e9) as i32);
            let mut tile = Tile::new(image).with_id(placed.t.0).with_flip(flip);
            tile.color.a = opacity(placed.a);
            canvas.position(&mut tile, cell, shown);
            let span =
                [0, 1].map(|axis| [shown.min[axis], shown.max[axis]].map(|edge| edge / grid - f64::from(cell[axis])));
            let height = stacks.add(cell, span).map_err(place)?;
            maps.resize_with(maps.len().max(height + 1), || canvas.blank.clone());
            let key = (height, image, shape_bits(&tile), flip, tile.color.a);
            let number = *numbers.entry(key).or_insert_with(|| maps[height].add_tile(tile));
            maps[height].set(cell, number);
            self.builder.check_tile_memory(maps.iter().map(TileMap::cell_bytes).sum()).map_err(place)?;
        }
        bad_tiles.report(&mut self.builder.warnings, place);
        Ok(maps)
    }
}

fn image_of(placed: &PlacedTile, tileset: &Tileset) -> Option<Image> {
    let [x, y] = placed.src.map(|side| u32::try_from(side.0).ok());
    part_inside(tileset.sheet, [x?, y?], [tileset.side; 2])
}
