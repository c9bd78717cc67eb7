//! Splits an LDtk layer's overlapping tiles among a stack of tile maps. LDtk draws tiles in the file's order, but a
//! tile map draws one tile per cell, row by row. So each tile goes in the lowest map in which it is still drawn over
//! the earlier tiles that it overlaps.

use std::collections::HashMap;

/// The maximum number of tiles stacked in one cell.
const STACK_LIMIT: usize = 64;
/// The maximum number of tile maps added for overlaps between cells, since a chain of overlaps could need one map per
/// tile. Further overlaps are drawn in row order.
const MAX_OVERLAP_MAPS: usize = 32;
/// The maximum distance, in cells, at which a large tile is checked for overlap with other tiles.
const MAX_REACH: f64 = 4.0;

#[derive(Default)]
pub(super) struct Stacks(HashMap<[i32; 2], Stack>);

#[derive(Default)]
struct Stack {
    /// The number of tiles that belong to this cell.
    count: usize,
    /// The index of the lowest tile map that is above all of this cell's tiles.
    free: usize,
    /// The tile map index, row and column of the last-drawn tile that covers any part of this cell.
    top: Option<(usize, [i32; 2])>,
}

impl Stacks {
    /// Returns the index of the tile map that a tile goes in. `span` is the tile's start and end on each axis, in cells
    /// from the corner of the tile's own cell.
    pub fn add(&mut self, cell @ [x, y]: [i32; 2], span: [[f64; 2]; 2]) -> Result<usize, String> {
        let [columns, rows] =
            span.map(|[start, end]| start.floor().max(-MAX_REACH) as i32..end.ceil().min(MAX_REACH) as i32);
        let covered = rows.flat_map(|row| columns.clone().map(move |column| [x + column, y + row]));
        let under = covered.clone().filter_map(|cell| self.0.get(&cell)?.top).max();
        let over = under.map_or(0, |(height, place)| height + usize::from(place >= [y, x]));

        let own = self.0.entry(cell).or_default();
        if own.count == STACK_LIMIT {
            return Err(format!("a cell has more than {STACK_LIMIT} tiles"));
        }
        let height = own.free.max(over.min(MAX_OVERLAP_MAPS));
        own.count += 1;
        own.free = height + 1;
        for cell in covered {
            let top = &mut self.0.entry(cell).or_default().top;
            *top = Some((height, [y, x])).max(*top);
        }
        Ok(height)
    }
}
