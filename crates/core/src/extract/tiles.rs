//! Paints the visible part of a tile map.

use glam::DVec2;

use super::{canvas::Canvas, painter::Painter, placed_map::PlacedMap};
use crate::{
    frame::Key,
    math::round_half_up,
    scene::{Appearance, ReadTransform, Shape, Sprite, TileMap, Transform},
};

impl Painter<'_> {
    /// Adds the visible tiles of a map. `key` identifies the map and breaks ties in the draw order, as in
    /// [`sprite`](Self::sprite).
    pub fn tiles(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, map: &TileMap) {
        let (key, pose) = (key.into(), Transform::read(transform));
        let Some(water) = map.water.filter(|_| self.has_water_in_view(&pose, map)) else {
            return self.paint_tiles(key, pose, map);
        };
        self.note_water(map.layer);
        self.scratch.contents.water_maps.push((key, map.layer, water));
        self.add_marker(key, map, -1.0);
        self.paint_tiles(key, pose, map);
        self.add_marker(key, map, 1.0);
    }

    fn has_water_in_view(&mut self, pose: &Transform, map: &TileMap) -> bool {
        let Some(Canvas { view, window, shown, picking, .. }) = self.scratch.bin(map.layer).map(|bin| bin.canvas)
        else {
            return false;
        };
        let is_in_view = |bounds| view.tiling.copies(&bounds, &window, &view.visible).iter().next().is_some();
        shown && !picking && map.visible && map.bounds(pose, view.projection.y_sign < 0.0).is_some_and(is_in_view)
    }

    /// Adds a slot that sorts just before all of a map's tiles if `side` is -1, or just after them if it is 1.
    fn add_marker(&mut self, key: Key, map: &TileMap, side: f64) {
        let bin = &mut self.scratch.bins[map.layer.index()];
        let projection = bin.canvas.view.projection;
        let y = projection.center.y + side * projection.y_sign * 16.0 * projection.half_extent().y;
        let shape = Shape { center: projection.center, half: DVec2::ONE, rotation: 0.0, flip: [false; 2] };
        bin.flush_queue();
        bin.add(self.stage, key, y, &shape, Appearance::Slot, &Sprite::slot([0.0; 2]).with_z(map.z));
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
