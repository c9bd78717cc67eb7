//! Tilesets, and the parts that are cut from them.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::{Image, Tile};

use crate::map::{TileData, layer::TileSource};

#[derive(Debug)]
pub(super) struct Tileset {
    pub sheet: Image,
    /// The side of a tile.
    pub side: u32,
    pub spacing: u32,
    pub padding: u32,
    pub columns: u32,
    pub data: HashMap<u32, TileData>,
}

/// A tileset's tiles as a layer shows them.
#[derive(Debug)]
pub(super) struct LayerTiles {
    pub tileset: Arc<Tileset>,
    pub grid_size: f64,
    /// Where a tile of another size than its cell meets it, in fractions.
    pub pivot: [f64; 2],
}

impl TileSource for LayerTiles {
    fn tile(&self, id: u32) -> Option<Tile> {
        let Tileset { sheet, side, spacing, padding, columns, .. } = *self.tileset;
        let corner = [id.checked_rem(columns)?, id / columns]
            .map(|index| index.saturating_mul(side.saturating_add(spacing)).saturating_add(padding));
        let mut tile = Tile::new(part_inside(sheet, corner, [side; 2])?).with_id(id);
        let [x, y] = [0, 1].map(|axis| self.pivot[axis] * (self.grid_size - f64::from(side)) + tile.size[axis] / 2.0);
        tile.center = [x, y - self.grid_size];
        Some(tile)
    }

    fn data(&self, id: u32) -> Option<&TileData> {
        self.tileset.data.get(&id)
    }
}

/// As much of a region as the image has. LDtk offers the partial tiles at a tileset's right and bottom edges too.
pub(super) fn part_inside(image: Image, origin: [u32; 2], size: [u32; 2]) -> Option<Image> {
    image.region(origin, [0, 1].map(|axis| size[axis].min(image.size()[axis].saturating_sub(origin[axis]))))
}
