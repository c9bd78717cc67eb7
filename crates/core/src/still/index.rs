//! A loose grid for each size of sprite. It suits any unit, and adding, moving or removing one costs a constant.

use foldhash::HashMap;
use glam::DVec2;
use hecs::Entity;

use crate::{LayerId, Rect};

/// A cell is this many times as wide as the largest sprite that it holds.
const SPRITES_ACROSS: f64 = 8.0;
/// How many entities one sweep checks.
const SWEEP_LENGTH: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct SpatialIndex {
    layers: Vec<LayerIndex>,
    cells: Vec<Cell>,
    free_cells: Vec<u32>,
    place_of_id: Vec<Place>,
    len: usize,
    next_to_sweep: usize,
}

#[derive(Clone, Debug, Default)]
struct LayerIndex {
    /// The box around all that has ever been on the layer.
    extent: Option<Rect>,
    levels: Vec<Level>,
}

/// The sprites whose longer side is at most `4^exponent`, each in the cell that holds its middle.
#[derive(Clone, Debug)]
struct Level {
    exponent: i32,
    cells: HashMap<[i64; 2], u32>,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    layer: usize,
    level: usize,
    key: [i64; 2],
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    entity: Entity,
    /// Left, top, right and bottom, in cells from the cell's corner.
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

/// The first slot is for sprites that are nowhere.
fn slot_of(layer: LayerId) -> usize {
    layer.index() + 1
}

fn key_of(point: DVec2) -> [i64; 2] {
    [point.x.floor() as i64, point.y.floor() as i64]
}

fn from_corner([min, max]: [DVec2; 2], key: [i64; 2]) -> [f32; 4] {
    let [x, y] = key.map(|coordinate| coordinate as f64);
    [min.x - x, min.y - y, max.x - x, max.y - y].map(|edge| edge as f32)
}

impl SpatialIndex {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn extent(&self, layer: LayerId) -> Option<Rect> {
        self.layers.get(slot_of(layer))?.extent
    }

    /// The entity that it holds under an id.
    pub fn under(&self, id: u32) -> Option<Entity> {
        let Place { cell, member } = *self.place_of_id.get(id as usize)?;
        Some(self.cells.get(cell as usize)?.members[member as usize].entity)
    }

    /// Replaces whatever the index holds under the entity's id. With bounds that are not finite, it is counted but
    /// never found.
    pub fn insert(&mut self, entity: Entity, layer: LayerId, bounds: &Rect) {
        self.remove(entity);
        let is_finite = DVec2::from(bounds.size()).is_finite();
        let (layer, bounds) = if is_finite { (slot_of(layer), bounds) } else { (0, &Rect::default()) };
        let (id, size) = (entity.id() as usize, DVec2::from(bounds.size()));
        self.layers.resize_with(self.layers.len().max(layer + 1), LayerIndex::default);
        self.place_of_id.resize(self.place_of_id.len().max(id + 1), NOWHERE);

        let LayerIndex { extent, levels } = &mut self.layers[layer];
        *extent = Some(extent.map_or(*bounds, |extent| extent.union(bounds)));
        let exponent = (size.max_element().log2() / 2.0).ceil().max(-16.0) as i32;
        let level = levels.iter().position(|level| level.exponent == exponent).unwrap_or_else(|| {
            levels.push(Level { exponent, cells: HashMap::default() });
            levels.len() - 1
        });
        let corners = levels[level].in_cells(bounds);
        let key = key_of(corners[0].midpoint(corners[1]));
        let cell = *levels[level].cells.entry(key).or_insert_with(|| {
            self.free_cells.pop().unwrap_or_else(|| {
                self.cells.push(Cell::default());
                self.cells.len() as u32 - 1
            })
        });
        let home = &mut self.cells[cell as usize];
        (home.layer, home.level, home.key) = (layer, level, key);
        self.place_of_id[id] = Place { cell, member: home.members.len() as u32 };
        home.members.push(Member { entity, bounds: from_corner(corners, key) });
        self.len += 1;
    }

    pub fn remove(&mut self, entity: Entity) {
        let Some(place) = self.place_of_id.get_mut(entity.id() as usize).filter(|place| **place != NOWHERE) else {
            return;
        };
        let place = std::mem::replace(place, NOWHERE);
        let cell = &mut self.cells[place.cell as usize];
        cell.members.swap_remove(place.member as usize);
        if let Some(moved) = cell.members.get(place.member as usize) {
            self.place_of_id[moved.entity.id() as usize] = place;
        } else if cell.members.is_empty() {
            self.layers[cell.layer].levels[cell.level].cells.remove(&cell.key);
            self.free_cells.push(place.cell);
        }
        self.len -= 1;
    }

    /// Checks the next few entities, and forgets those that are gone.
    pub fn sweep(&mut self, is_alive: impl Fn(Entity) -> bool) {
        for _ in 0..SWEEP_LENGTH.min(self.place_of_id.len()) {
            self.next_to_sweep = (self.next_to_sweep + 1) % self.place_of_id.len();
            if let Some(entity) = self.under(self.next_to_sweep as u32).filter(|&entity| !is_alive(entity)) {
                self.remove(entity);
            }
        }
    }

    /// Appends the entities whose bounds touch `window`.
    pub fn query(&self, layer: LayerId, window: &Rect, found: &mut Vec<Entity>) {
        for level in self.layers.get(slot_of(layer)).into_iter().flat_map(|layer| &layer.levels) {
            let corners = level.in_cells(window);
            let mut visit = |&cell: &u32| {
                let Cell { key, members, .. } = &self.cells[cell as usize];
                let [left, top, right, bottom] = from_corner(corners, *key);
                let touches = |[l, t, r, b]: [f32; 4]| (l <= right) & (left <= r) & (t <= bottom) & (top <= b);
                found.extend(members.iter().filter(|member| touches(member.bounds)).map(|member| member.entity));
            };
            let overhang = 0.5 / SPRITES_ACROSS;
            let (first, last) = (key_of(corners[0] - overhang), key_of(corners[1] + overhang));
            let [columns, rows] = [0, 1].map(|axis| first[axis]..=last[axis]);
            if (corners[1] - corners[0] + 2.0).element_product() < level.cells.len() as f64 {
                rows.flat_map(|y| columns.clone().map(move |x| [x, y]))
                    .filter_map(|key| level.cells.get(&key))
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
    fn despawned_sprites_are_forgotten_and_their_cells_reused() {
        let (mut world, mut index) = (hecs::World::new(), SpatialIndex::default());
        for round in 0..20 {
            let entities: Vec<_> = (0..3000).map(|_| world.spawn(())).collect();
            for (n, &entity) in entities.iter().enumerate() {
                index.insert(
                    entity,
                    LayerId::MAP,
                    &Rect::centered([n as f64 * 100.0, f64::from(round) * 1e4], [1.0; 2]),
                );
            }
            entities.into_iter().for_each(|entity| world.despawn(entity).unwrap());
            (0..3).for_each(|_| index.sweep(|entity| world.contains(entity)));
            assert_eq!(index.len(), 0);
        }
        assert_eq!(index.cells.len(), 3000);
    }
}
