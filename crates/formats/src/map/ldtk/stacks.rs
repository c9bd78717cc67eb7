//! LDtk draws a layer's tiles in the file's order, and a tile map draws one a cell, row by row. This finds for each
//! tile the lowest of several maps in which it still covers all that came before it.

use std::collections::HashMap;

/// The most tiles in one cell.
const STACK_LIMIT: usize = 64;
/// A chain of overlaps could ask for a map for each tile. Beyond this many, neighbours are left in the order of rows.
const MAX_OVERLAP_MAPS: usize = 32;
/// How many cells from its own a tile is taken to reach.
const MAX_REACH: f64 = 4.0;

#[derive(Default)]
pub(super) struct Stacks(HashMap<[i32; 2], Stack>);

#[derive(Default)]
struct Stack {
    /// How many tiles belong to this cell, and the lowest map above them.
    count: usize,
    free: usize,
    /// The map, row and column of the tile that is drawn last over any part of it.
    top: Option<(usize, [i32; 2])>,
}

impl Stacks {
    /// Returns the tile's map. `span` is where it starts and ends on each axis, in cells from its own cell's corner.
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
