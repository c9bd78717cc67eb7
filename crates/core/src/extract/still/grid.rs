//! A spatial hash with one loose grid for each size class of sprite. The grids suit any unit of length, and adding,
//! moving or removing a sprite takes constant time.

use foldhash::HashMap;
use glam::DVec2;

use crate::{
    frame::{Key, LayerId},
    math::Rect,
};

/// A cell is this many times as wide as the largest sprite that the cell can hold.
const SPRITES_ACROSS: f64 = 8.0;
/// The table from sprite ids to grid locations is stored in pages of this many ids, so that large ids waste no memory.
const PAGE_LENGTH: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct LooseGrid {
    layers: Vec<LayerIndex>,
    cells: Vec<Cell>,
    free_cells: Vec<u32>,
    places: HashMap<u32, Box<[Place; PAGE_LENGTH as usize]>>,
    len: usize,
}

#[derive(Clone, Debug, Default)]
struct LayerIndex {
    /// The bounding box of every sprite that has ever been on the layer.
    extent: Option<Rect>,
    levels: Vec<Level>,
}

/// The grid for the sprites whose longer side is at most `4^exponent`. Each sprite is in the cell that contains the
/// sprite's centre.
#[derive(Clone, Debug)]
struct Level {
    exponent: i32,
    cells: HashMap<[i64; 2], u32>,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    layer: usize,
    level: usize,
    position: [i64; 2],
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    key: Key,
    /// The sprite's left, top, right and bottom edges, in units of cells from the cell's corner.
    bounds: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    cell: u32,
    member: u32,
}

const NOWHERE: Place = Place { cell: u32::MAX, member: 0 };

impl Level {
    /// A rectangle's corners in units of this level's cells.
    fn in_cells(&self, rect: &Rect) -> [DVec2; 2] {
        let cell_size = 4f64.powi(self.exponent) * SPRITES_ACROSS;
        [rect.min, rect.max].map(|corner| DVec2::from(corner) / cell_size)
    }
}

/// A layer's index in `LooseGrid::layers`. Index 0 is reserved for sprites whose bounds are not finite.
fn slot_of(layer: LayerId) -> usize {
    layer.index() + 1
}

fn cell_at(point: DVec2) -> [i64; 2] {
    [point.x.floor() as i64, point.y.floor() as i64]
}

fn from_corner([min, max]: [DVec2; 2], cell: [i64; 2]) -> [f32; 4] {
    let [x, y] = cell.map(|coordinate| coordinate as f64);
    [min.x - x, min.y - y, max.x - x, max.y - y].map(|edge| edge as f32)
}

impl LooseGrid {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn extent(&self, layer: LayerId) -> Option<Rect> {
        self.layers.get(slot_of(layer))?.extent
    }

    /// Looks up the full key that is stored under an id, which is a key's low 32 bits.
    pub fn under(&self, id: u32) -> Option<Key> {
        let Place { cell, member } = self.places.get(&(id / PAGE_LENGTH))?[(id % PAGE_LENGTH) as usize];
        Some(self.cells.get(cell as usize)?.members[member as usize].key)
    }

    fn place_mut(&mut self, id: u32) -> &mut Place {
        &mut self.places.entry(id / PAGE_LENGTH).or_insert_with(|| Box::new([NOWHERE; _]))[(id % PAGE_LENGTH) as usize]
    }

    /// Inserts a sprite, replacing any sprite whose key has the same low 32 bits. A sprite whose bounds are not finite
    /// is counted, but no query finds it.
    pub fn insert(&mut self, key: Key, layer: LayerId, bounds: &Rect) {
        self.remove(key.0 as u32);
        let is_finite = DVec2::from(bounds.size()).is_finite();
        let (layer, bounds) = if is_finite { (slot_of(layer), bounds) } else { (0, &Rect::default()) };
        let size = DVec2::from(bounds.size());
        self.layers.resize_with(self.layers.len().max(layer + 1), LayerIndex::default);

        let LayerIndex { extent, levels } = &mut self.layers[layer];
        *extent = Some(extent.map_or(*bounds, |extent| extent.union(bounds)));
        let exponent = (size.max_element().log2() / 2.0).ceil().max(-16.0) as i32;
        let level = levels.iter().position(|level| level.exponent == exponent).unwrap_or_else(|| {
            levels.push(Level { exponent, cells: HashMap::default() });
            levels.len() - 1
        });
        let corners = levels[level].in_cells(bounds);
        let position = cell_at(corners[0].midpoint(corners[1]));
        let cell = *levels[level].cells.entry(position).or_insert_with(|| {
            self.free_cells.pop().unwrap_or_else(|| {
                self.cells.push(Cell::default());
                self.cells.len() as u32 - 1
            })
        });
        let home = &mut self.cells[cell as usize];
        *home = Cell { layer, level, position, members: std::mem::take(&mut home.members) };
        let place = Place { cell, member: home.members.len() as u32 };
        home.members.push(Member { key, bounds: from_corner(corners, position) });
        *self.place_mut(key.0 as u32) = place;
        self.len += 1;
    }

    pub fn remove(&mut self, id: u32) {
        let Some(page) = self.places.get_mut(&(id / PAGE_LENGTH)) else { return };
        let place = std::mem::replace(&mut page[(id % PAGE_LENGTH) as usize], NOWHERE);
        if place == NOWHERE {
            return;
        }
        if page.iter().all(|&other| other == NOWHERE) {
            self.places.remove(&(id / PAGE_LENGTH));
        }
        let cell = &mut self.cells[place.cell as usize];
        cell.members.swap_remove(place.member as usize);
        if let Some(&moved) = cell.members.get(place.member as usize) {
            *self.place_mut(moved.key.0 as u32) = place;
        } else if cell.members.is_empty() {
            self.layers[cell.layer].levels[cell.level].cells.remove(&cell.position);
            self.free_cells.push(place.cell);
        }
        self.len -= 1;
    }

    /// Appends to `found` the keys of the layer's sprites whose bounds touch `window`.
    pub fn query(&self, layer: LayerId, window: &Rect, found: &mut Vec<Key>) {
        for level in self.layers.get(slot_of(layer)).into_iter().flat_map(|layer| &layer.levels) {
            let corners = level.in_cells(window);
            let mut visit = |&cell: &u32| {
                let Cell { position, members, .. } = &self.cells[cell as usize];
                let [left, top, right, bottom] = from_corner(corners, *position);
                let touches = |[l, t, r, b]: [f32; 4]| (l <= right) & (left <= r) & (t <= bottom) & (top <= b);
                found.extend(members.iter().filter(|member| touches(member.bounds)).map(|member| member.key));
            };
            let overhang = 0.5 / SPRITES_ACROSS;
            let (first, last) = (cell_at(corners[0] - overhang), cell_at(corners[1] + overhang));
            let [columns, rows] = [0, 1].map(|axis| first[axis]..=last[axis]);
            if (corners[1] - corners[0] + 2.0).element_product() < level.cells.len() as f64 {
                rows.flat_map(|y| columns.clone().map(move |x| [x, y]))
                    .filter_map(|position| level.cells.get(&position))
                    .for_each(visit);
            } else {
                let inside = level.cells.iter().filter(|([x, y], _)| columns.contains(x) && rows.contains(y));
                inside.for_each(|(_, cell)| visit(cell));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removed_sprites_leave_nothing_behind_and_their_cells_are_reused() {
        let mut grid = LooseGrid::default();
        for round in 0..20 {
            let ids = (0..3000).map(|number| u32::MAX - round * 3000 - number);
            for (number, id) in ids.clone().enumerate() {
                let bounds = Rect::centered([number as f64 * 100.0, f64::from(round) * 1e4], [1.0; 2]);
                grid.insert(Key(id.into()), LayerId::MAP, &bounds);
            }
            ids.for_each(|id| grid.remove(id));
            assert_eq!((grid.len(), grid.places.len()), (0, 0));
        }
        assert_eq!(grid.cells.len(), 3000);
    }
}
