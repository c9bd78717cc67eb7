//! LDtk tilesets, and the cutting of tiles from a tileset's image.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::{Image, Tile};

use crate::map::{TileData, layer::TileSource};

#[derive(Debug)]
pub(super) struct Tileset {
    pub sheet: Image,
    /// The width and height of a tile, in pixels.
    pub side: u32,
    pub spacing: u32,
    pub padding: u32,
    pub columns: u32,
    pub data: HashMap<u32, TileData>,
}

/// A tileset, with the cell size and the pivot of the layer that uses the tileset.
#[derive(Debug)]
pub(super) struct LayerTiles {
    pub tileset: Arc<Tileset>,
    pub grid_size: f64,
    /// The point at which a tile is aligned with a cell of a different size, in fractions of the cell.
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

/// Cuts a region from an image, clamped to the image's edges. LDtk allows partial tiles at a tileset's right and bottom
/// edges.
pub(super) fn part_inside(image: Image, origin: [u32; 2], size: [u32; 2]) -> Option<Image> {
    image.region(origin, [0, 1].map(|axis| size[axis].min(image.size()[axis].saturating_sub(origin[axis]))))
}
