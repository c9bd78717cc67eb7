use std::collections::HashSet;

use multiplane_core::{Grid, Isometric, Key};

/// A grid of a scene whose cells are recycled to stay around a target, for an endless world.
/// [`SceneData::sprites_in_grid`](crate::SceneData::sprites_in_grid) gives the grid's sprites.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridData {
    /// The grid's key. The grid's cells have the keys that follow: see [`cell_key`](Self::cell_key).
    pub key: Key,
    /// The grid's name in the file.
    pub name: String,
    /// The grid's cells. Recenter the grid on its target each frame.
    pub grid: Grid,
    /// The key of the sprite, map object or camera that the grid is kept centred on.
    pub target: Key,
    /// The grid's cells at the start. Sprites are always listed in this cell order, so a sprite keeps its key when its
    /// cell is recycled.
    pub(crate) first_cells: Vec<[i64; 2]>,
}

impl GridData {
    /// The key of the cell that has this index in `grid.cells()`, before the grid has moved.
    pub fn cell_key(&self, index: usize) -> Key {
        Key(self.key.0 + 1 + index as u64)
    }
}

/// A scene's isometric grid, and the cells that sprites block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WalkableGrid {
    /// The projection between cells and world positions.
    pub grid: Isometric,
    /// The number of cells along each axis. Cells count from 0.
    pub size: [i64; 2],
    /// The cells that the footprints of sprites cover.
    pub blocked: HashSet<[i64; 2]>,
}

impl WalkableGrid {
    /// Whether a cell is inside the grid and not blocked.
    pub fn is_open(&self, cell: [i64; 2]) -> bool {
        (0..2).all(|axis| (0..self.size[axis]).contains(&cell[axis])) && !self.blocked.contains(&cell)
    }
}
