//! Tile maps. Tiles are not entities: a cell takes four bytes, and a frame visits only the cells in view.

mod layout;
mod placed;
mod source;
mod tile;
mod visit;

use foldhash::HashMap;
use glam::DVec2;

pub(crate) use self::visit::CellRange;
pub use self::{
    layout::TileLayout,
    placed::PlacedTiles,
    source::TileSource,
    tile::{Tile, TileShape},
};
use crate::{
    frame::{Blend, Color, LayerId, MaterialId, unique_number},
    math::{Rect, turned_half},
    scene::{Appearance, Water},
};

const CHUNK_SIDE: i32 = 32;
type Cells = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// A square of cells. A map holds only the chunks that have a tile.
#[derive(Clone, Debug, PartialEq)]
struct Chunk {
    cells: Box<Cells>,
    /// How many of the chunk's cells hold a tile.
    filled: usize,
    /// The map's revision number when a cell of this chunk last changed.
    revision: IgnoredByEq<u64>,
}

/// A wrapper for caches and counters that `PartialEq` should ignore, so that two maps with the same tiles are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IgnoredByEq<T>(pub T);

impl<T> PartialEq for IgnoredByEq<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// An endless grid of tiles at its entity's position and scale. Rows run down the screen whichever way y points.
///
/// ```
/// use multiplane_core::*;
///
/// let mut map = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
/// let wall = map.add_tile(Tile::solid(Color::WHITE, [16.0, 16.0]));
/// map.set_row([-2, 7], &[wall, 0, wall]);
/// map.set([-2, 7], 0);
/// assert_eq!([-2, -1, 0].map(|x| map.get([x, 7]).is_some()), [false, false, true]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TileMap {
    /// The layer that the map is on. On a y-sorted layer, each tile is sorted among the sprites by the bottom of its
    /// cell.
    pub layer: LayerId,
    /// The map's draw order within its layer: a higher z is drawn in front.
    pub z: f32,
    /// A tint that multiplies the colour of every tile.
    pub color: Color,
    /// The blend mode, which says how the tiles combine with what is behind them.
    pub blend: Blend,
    /// The map's custom shader, which works like a [sprite's material](crate::Sprite::material).
    pub material: MaterialId,
    /// Whether the map is shown. A hidden map is neither drawn nor found by picking.
    pub visible: bool,
    /// Makes the map's tiles water, seen from above. Pass such a map to a painter before the sprites that it mirrors.
    pub water: Option<Water>,
    layout: TileLayout,
    pub(super) tiles: Vec<Tile>,
    chunks: HashMap<[i32; 2], Chunk>,
    /// A unique number that identifies the map to render caches. The number never changes, and clones share it.
    pub(crate) identity: IgnoredByEq<u64>,
    /// A version number for render caches. Every edit of a cell gives the map a new, globally unique revision.
    pub(crate) revision: IgnoredByEq<u64>,
    /// The highest tile number that any cell has ever been set to.
    highest_number: IgnoredByEq<u32>,
    /// Whether any kind of tile in the map is an `Appearance::Slot`, a placeholder that the host draws.
    pub(crate) has_slots: bool,
    /// The minimum and maximum coordinates of the cells that have held a tile since the map was last empty.
    pub(crate) used: Option<[[i32; 2]; 2]>,
    /// A bounding box that fits every kind of tile in the map, relative to a cell's bottom left corner.
    pub(crate) overhang: Rect,
}

impl TileMap {
    /// Creates an empty map on the `map` layer.
    pub fn new(layout: TileLayout) -> Self {
        Self {
            layer: LayerId::MAP,
            z: 0.0,
            color: Color::WHITE,
            blend: Blend::Normal,
            material: MaterialId::NONE,
            visible: true,
            water: None,
            layout,
            tiles: Vec::new(),
            chunks: HashMap::default(),
            identity: IgnoredByEq(unique_number()),
            revision: IgnoredByEq(0),
            highest_number: IgnoredByEq(0),
            has_slots: false,
            used: None,
            overhang: Rect::default(),
        }
    }

    builders! {
        with_layer => layer: LayerId,
        with_z => z: f32,
        with_color => color: Color,
        with_blend => blend: Blend,
        with_water => water: Water as Some,
        with_visible => visible: bool,
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: impl Into<MaterialId>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Returns the map's layout: the shape, size and arrangement of its cells.
    pub fn layout(&self) -> &TileLayout {
        &self.layout
    }

    /// Adds a kind of tile, and returns the number to pass to [`set`](Self::set). Numbers start at 1, and 0 is an empty
    /// cell.
    pub fn add_tile(&mut self, tile: Tile) -> u32 {
        let half = turned_half(DVec2::from(tile.size).abs() * 0.5, tile.rotation);
        self.overhang = self.overhang.union(&Rect::around(tile.center.into(), half));
        if self.highest_number.0 as usize > self.tiles.len() {
            self.revise_all();
        }
        self.has_slots |= tile.appearance == Appearance::Slot;
        self.tiles.push(tile);
        self.tiles.len() as u32
    }

    /// Puts the tile with this number in a cell, or empties the cell with 0. An unknown number shows nothing.
    ///
    /// The call takes constant time, and shows in the next frame. Emptying a block of 32 x 32 cells frees its memory.
    pub fn set(&mut self, cell: [i32; 2], number: u32) {
        self.set_row(cell, &[number]);
    }

    /// Sets a row of cells to these tile numbers, starting at the given cell and going toward +x.
    pub fn set_row(&mut self, [mut x, y]: [i32; 2], mut numbers: &[u32]) {
        self.revision = IgnoredByEq(unique_number());
        self.highest_number.0 = numbers.iter().copied().fold(self.highest_number.0, u32::max);
        while !numbers.is_empty() && x.checked_add(CHUNK_SIDE).is_some() {
            let (key, offset) = locate([x, y]);
            let (here, rest) = numbers.split_at(numbers.len().min((CHUNK_SIDE - x.rem_euclid(CHUNK_SIDE)) as usize));
            let is_tile = |&number: &u32| number != 0;
            if let Some((first, last)) = here.iter().position(is_tile).zip(here.iter().rposition(is_tile)) {
                let [first, last] = [x + first as i32, x + last as i32];
                let [least, most] = self.used.unwrap_or([[first, y], [last, y]]);
                self.used = Some([[least[0].min(first), least[1].min(y)], [most[0].max(last), most[1].max(y)]]);
                let empty = || Chunk { cells: Box::new([0; _]), filled: 0, revision: IgnoredByEq(0) };
                self.chunks.entry(key).or_insert_with(empty);
            }
            if let Some(chunk) = self.chunks.get_mut(&key) {
                let cells = &mut chunk.cells[offset..][..here.len()];
                chunk.filled += here.iter().filter(|number| is_tile(number)).count();
                chunk.filled -= cells.iter().filter(|number| is_tile(number)).count();
                cells.copy_from_slice(here);
                chunk.revision = self.revision;
                if chunk.filled == 0 {
                    self.free_chunk(key);
                }
            }
            x += here.len() as i32;
            numbers = rest;
        }
    }

    fn free_chunk(&mut self, key: [i32; 2]) {
        self.chunks.remove(&key);
        if self.chunks.len() <= self.chunks.capacity() / 8 {
            self.chunks.shrink_to(self.chunks.len() * 2);
        }
        if self.chunks.is_empty() {
            self.used = None;
        }
    }

    /// Returns the tile in a cell, or `None` if the cell is empty.
    pub fn get(&self, cell: [i32; 2]) -> Option<&Tile> {
        self.tile(self.number(cell))
    }

    /// Returns the tile number that a cell was [`set`](Self::set) to, or 0 for an empty cell.
    pub fn number(&self, cell: [i32; 2]) -> u32 {
        let (key, offset) = locate(cell);
        self.chunks.get(&key).map_or(0, |chunk| chunk.cells[offset])
    }

    /// Iterates over every cell that holds a tile. Cells come in blocks of 32 x 32, row by row within each block.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 2], &Tile)> {
        let mut chunks: Vec<_> = self.chunks.iter().collect();
        chunks.sort_unstable_by_key(|&(&[x, y], _)| [y, x]);
        chunks.into_iter().flat_map(move |(&[left, top], chunk)| {
            chunk.cells.iter().zip(0..).filter_map(move |(&number, at)| {
                let tile = self.tile(number)?;
                Some(([left * CHUNK_SIDE + at % CHUNK_SIDE, top * CHUNK_SIDE + at / CHUNK_SIDE], tile))
            })
        })
    }

    /// Returns the bounding box of all cells that have held a tile since the map was last empty. The box is relative to
    /// the map's position, with y down.
    pub fn extent(&self) -> Option<Rect> {
        let [[left, top], [right, bottom]] = self.used?;
        // A staggered row or column sticks out beyond the corner cells, so their neighbours are measured too.
        let near = |low: i32, high: i32| [low, low.saturating_add(1).min(high), high.saturating_sub(1).max(low), high];
        let cells = near(top, bottom).into_iter().flat_map(|y| near(left, right).map(|x| self.layout.cell_box([x, y])));
        cells.reduce(|all, cell| all.union(&cell))
    }

    /// Returns the memory that the map's cells take, in bytes.
    pub fn cell_bytes(&self) -> usize {
        self.chunks.len() * size_of::<Cells>()
    }

    #[inline]
    pub(crate) fn tile(&self, number: u32) -> Option<&Tile> {
        self.tiles.get((number as usize).wrapping_sub(1))
    }

    /// Returns a function that works like [`number`](Self::number), but caches the last chunk, so that reading
    /// neighbouring cells is fast.
    pub(crate) fn reader(&self) -> impl FnMut([i32; 2]) -> u32 {
        let mut last: Option<([i32; 2], Option<&Cells>)> = None;
        move |cell| {
            let (key, offset) = locate(cell);
            last.take_if(|(known, _)| *known != key);
            let (_, chunk) = last.get_or_insert_with(|| (key, self.chunks.get(&key).map(|chunk| &*chunk.cells)));
            chunk.map_or(0, |chunk| chunk[offset])
        }
    }

    /// Returns the revision numbers of the chunks that cover the rectangle of cells from `least` to `most`.
    pub(crate) fn revisions(&self, [least, most]: [[i32; 2]; 2]) -> impl Iterator<Item = u64> {
        let [[left, top], [right, bottom]] = [least, most].map(|cell| locate(cell).0);
        let keys = (top..=bottom).flat_map(move |y| (left..=right).map(move |x| [x, y]));
        keys.map(|key| self.chunks.get(&key).map_or(0, |chunk| chunk.revision.0))
    }

    /// Gives every chunk a new revision, which invalidates render caches. Call this when a tile number's picture
    /// changes.
    pub(in crate::scene) fn revise_all(&mut self) {
        self.revision = IgnoredByEq(unique_number());
        self.chunks.values_mut().for_each(|chunk| chunk.revision = self.revision);
    }
}

/// Returns the coordinates of the chunk that holds a cell, and the cell's index within that chunk.
#[inline]
fn locate([x, y]: [i32; 2]) -> ([i32; 2], usize) {
    let index = y.rem_euclid(CHUNK_SIDE) * CHUNK_SIDE + x.rem_euclid(CHUNK_SIDE);
    ([x.div_euclid(CHUNK_SIDE), y.div_euclid(CHUNK_SIDE)], index as usize)
}
