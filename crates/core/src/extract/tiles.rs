//! Paints the visible part of a tile map.

use glam::DVec2;

use super::{painter::Painter, placed_map::PlacedMap};
use crate::{
    frame::Key,
    math::round_half_up,
    scene::{ReadTransform, TileMap, Transform},
};

impl Painter<'_> {
    /// Adds the visible tiles of a map. `key` identifies the map and breaks ties in the draw order, as in
    /// [`sprite`](Self::sprite).
    pub fn tiles(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, map: &TileMap) {
        self.paint_tiles(key.into(), Transform::read(transform), map);
    }

    fn paint_tiles(&mut self, key: Key, pose: Transform, map: &TileMap) {
        if !(map.visible && self.scratch.bin(map.layer).is_some_and(|bin| bin.canvas.shown)) {
            return;
        }
        let Some((used, extent)) = map.used.zip(map.extent()) else { return };
        let bin = &mut self.scratch.bins[map.layer.index()];
        let spans = &mut self.scratch.orders[map.layer.index()].spans;
        bin.flush_queue();
        let canvas = bin.canvas;
        let position = DVec2::from(pose.position);
        let origin = canvas.view.grids.map_or(position, |grids| (position / grids.art).map(round_half_up) * grids.art);
        let placed = PlacedMap { map, key, origin, scale: pose.scale.into(), y_sign: canvas.view.projection.y_sign };

        let copies = canvas.view.tiling.copies(&placed.reach_of(&extent), &canvas.window, &canvas.view.visible);
        self.truncated |= copies.truncated;
        let mut retained = self.scratch.retained.tile_map(&placed, &canvas, self.stage);
        for copy in copies.iter() {
            let range = map.layout().range_in(&placed.feet_in(&canvas.window, &copy), used);
            let is_whole = range.count() <= f64::from(self.copy_budget);
            match &mut retained {
                Some(retained) if is_whole => retained.paint(&placed, range, &copy, bin, spans, self.stage),
                _ => {
                    let mut number_at = map.reader();
                    let affordable = if is_whole { range } else { range.cut_to(self.copy_budget.into()) };
                    map.layout().visit(affordable, |cell, _| {
                        if let Some(tile) = map.tile(number_at(cell)) {
                            placed.paint_cell(bin, self.stage, cell, tile, &copy);
                        }
                    });
                }
            }
            self.truncated |= !is_whole;
            self.copy_budget = self.copy_budget.saturating_sub(range.count() as u32);
            if self.copy_budget == 0 {
                break;
            }
        }
    }
}
