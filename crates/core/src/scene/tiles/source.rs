//! Fills an endless tile map around the cameras.

use std::fmt;

use foldhash::HashSet;

use super::{CHUNK_SIDE, PlacedTiles, TileMap};
use crate::{math::Rect, scene::ReadTransform};

/// The most chunks on each axis that are filled for one view. A view that is wider gets those in its middle.
const SPAN_LIMIT: i32 = 64;

/// Fills the [`TileMap`] of its entity from a function, in chunks of 32 x 32 cells, as cameras come near. A chunk that
/// every camera has left is emptied, and loses any cell that you have set there.
///
/// ```
/// use multiplane_core::*;
///
/// let mut map = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
/// let wall = map.add_tile(Tile::solid(Color::WHITE, [16.0, 16.0]));
/// let mut source = TileSource::new(move |[_, y]| if y > 3 { wall } else { 0 });
/// source.update(&mut map, &Transform::IDENTITY, false, [Rect::centered([16e6, 0.0], [800.0, 600.0])]);
/// assert!(map.get([1_000_000, 4]).is_some());
/// ```
pub struct TileSource {
    /// How many cells beyond a view are filled, for things that walk there or for tall tiles. The default is 8.
    pub margin: u16,
    number_at: Box<dyn FnMut([i32; 2]) -> u32 + Send + Sync>,
    filled: HashSet<[i32; 2]>,
    /// The first and the last chunk around each view, at the last update.
    wanted: Vec<[[i32; 2]; 2]>,
}

impl TileSource {
    /// `number_at` gives the tile number of a cell, or 0 for none. It is called again when a camera returns.
    pub fn new(number_at: impl FnMut([i32; 2]) -> u32 + Send + Sync + 'static) -> Self {
        Self { margin: 8, number_at: Box::new(number_at), filled: HashSet::default(), wanted: Vec::new() }
    }

    builders! {
        with_margin => margin: u16,
    }

    /// Fills the map under these rectangles of its layer, and empties it away from them. `present` calls this.
    pub fn update(
        &mut self,
        map: &mut TileMap,
        transform: &impl ReadTransform,
        y_up: bool,
        views: impl IntoIterator<Item = Rect>,
    ) {
        let (placed, margin) = (map.placed(transform, y_up), self.margin.into());
        self.wanted.clear();
        self.wanted.extend(views.into_iter().map(|view| chunks_under(&placed, view, margin)));

        // A chunk is kept while it is next to a wanted one, so that a camera which hovers at an edge refills nothing.
        let is_near = |chunk: &[i32; 2]| {
            self.wanted
                .iter()
                .any(|[least, most]| (0..2).all(|axis| (least[axis] - 1..=most[axis] + 1).contains(&chunk[axis])))
        };
        for chunk in self.filled.extract_if(|chunk| !is_near(chunk)) {
            fill(map, chunk, |_| 0);
        }
        for &[[left, top], [right, bottom]] in &self.wanted {
            for chunk in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
                if self.filled.insert(chunk) {
                    fill(map, chunk, &mut self.number_at);
                }
            }
        }
    }
}

fn chunks_under(placed: &PlacedTiles<'_>, Rect { min, max }: Rect, margin: i32) -> [[i32; 2]; 2] {
    let corners = [min, [min[0], max[1]], max, [max[0], min[1]]].map(|corner| placed.cell_at(corner));
    let [columns, rows] = [0, 1].map(|axis| {
        let mut cells = corners.map(|cell| cell[axis]);
        cells.sort_unstable();
        let [first, last] =
            [cells[0].saturating_sub(margin), cells[3].saturating_add(margin)].map(|cell| cell.div_euclid(CHUNK_SIDE));
        let excess = (last - first + 1 - SPAN_LIMIT).max(0);
        [first + excess / 2, last - (excess + 1) / 2]
    });
    [[columns[0], rows[0]], [columns[1], rows[1]]]
}

fn fill(map: &mut TileMap, chunk: [i32; 2], mut number_at: impl FnMut([i32; 2]) -> u32) {
    let [left, top] = chunk.map(|index| index * CHUNK_SIDE);
    for y in (0..CHUNK_SIDE).map(|row| top + row) {
        let row: [u32; CHUNK_SIDE as usize] = std::array::from_fn(|column| number_at([left + column as i32, y]));
        map.set_row([left, y], &row);
    }
}

impl fmt::Debug for TileSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileSource").field("margin", &self.margin).finish_non_exhaustive()
    }
}
