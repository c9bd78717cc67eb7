//! Paints the part of a tile map that shows.

use glam::DVec2;

use super::bin::Bin;
use crate::{
    extract::Painter,
    frame::Key,
    math::{Rect, round_half_up},
    parallax::LayerCopy,
    scene::{Look, ReadTransform, Shape, Sprite, Tile, TileMap, Transform},
    stage::Stage,
};

/// A tile map on its layer.
#[derive(Clone, Copy)]
pub(super) struct StandingMap<'a> {
    pub map: &'a TileMap,
    pub key: Key,
    pub origin: DVec2,
    pub scale: DVec2,
    pub y_sign: f64,
}

impl StandingMap<'_> {
    #[inline]
    fn to_layer(self, point: DVec2) -> DVec2 {
        self.origin + point * self.scale * DVec2::new(1.0, self.y_sign)
    }

    /// The box on the layer that tiles can cover, if the bottom left corners of their cells are within `feet`.
    pub fn reach_of(&self, feet: &Rect) -> Rect {
        let corner = |foot: [f64; 2], overhang: [f64; 2]| self.to_layer(DVec2::from(foot) + DVec2::from(overhang));
        Rect::between(corner(feet.min, self.map.overhang.min), corner(feet.max, self.map.overhang.max))
    }

    /// Where a cell's bottom left corner, its foot, can be for a copy of its tile to reach into `window`.
    fn feet_in(&self, window: &Rect, copy: &LayerCopy) -> Rect {
        let mirror = DVec2::from(copy.mirrored.map(|mirrored| if mirrored { -1.0 } else { 1.0 }));
        let to_map = |corner: [f64; 2]| {
            ((DVec2::from(corner) - DVec2::from(copy.offset)) * mirror - self.origin)
                / (self.scale * DVec2::new(1.0, self.y_sign))
        };
        let (seen, Rect { min: back, max: forward }) =
            (Rect::between(to_map(window.min), to_map(window.max)), self.map.overhang);
        Rect::new(
            (DVec2::from(seen.min) - DVec2::from(forward)).into(),
            (DVec2::from(seen.max) - DVec2::from(back)).into(),
        )
    }

    #[inline(always)]
    pub fn paint_cell(&self, bin: &mut Bin, stage: &Stage, cell: [i32; 2], tile: &Tile, copy: &LayerCopy) {
        let (Self { map, key, scale, y_sign, .. }, cell) = (*self, self.map.layout().cell_box(cell));
        let foot = DVec2::new(cell.min[0], cell.max[1]);
        let shape = Shape {
            center: self.to_layer(foot + DVec2::from(tile.center)),
            half: (DVec2::from(tile.size) * scale).abs() * 0.5,
            rotation: tile.rotation * y_sign * (scale.x * scale.y).signum(),
            flip: [tile.flip[0] ^ (scale.x < 0.0), tile.flip[1] ^ (scale.y < 0.0)],
        };
        let sprite = Sprite::solid(tile.color.tinted(map.color), tile.size);
        let sprite = Sprite { z: map.z, blend: map.blend, material: map.material, ..sprite };
        let y = copy.apply(self.to_layer(foot).into())[1];
        bin.add(stage, key, y, &copy.apply_to_shape(&shape), look_of(tile, stage), &sprite);
    }
}

#[inline]
pub(super) fn look_of(tile: &Tile, stage: &Stage) -> Look {
    tile.animation.as_ref().and_then(|animation| animation.frame_at(stage.time)).map_or(tile.look, Look::Image)
}

impl Painter<'_> {
    /// Adds the tiles of a map that show. `key` is as for [`sprite`](Self::sprite).
    pub fn tiles(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, map: &TileMap) {
        self.paint_tiles(key.into(), Transform::read(transform), map);
    }

    fn paint_tiles(&mut self, key: Key, pose: Transform, map: &TileMap) {
        let (true, Some(_)) = (map.visible, self.scratch.bin(map.layer).filter(|bin| bin.canvas.shown)) else { return };
        let Some((used, extent)) = map.used.zip(map.extent()) else { return };
        let bin = &mut self.scratch.bins[map.layer.index()];
        bin.settle();
        let (canvas, position) = (bin.canvas, DVec2::from(pose.position));
        let origin = canvas.view.grids.map_or(position, |grids| (position / grids.art).map(round_half_up) * grids.art);
        let standing =
            StandingMap { map, key, origin, scale: pose.scale.into(), y_sign: canvas.view.projection.y_sign };

        let copies = canvas.view.tiling.copies(&standing.reach_of(&extent), &canvas.window, &canvas.view.visible);
        self.truncated |= copies.truncated;
        let mut retained = self.scratch.retained.tile_map(&standing, &canvas, self.stage);
        for copy in copies.iter() {
            let range = map.layout().range_in(&standing.feet_in(&canvas.window, &copy), used);
            let is_whole = range.count() <= f64::from(self.copy_budget);
            match &mut retained {
                Some(retained) if is_whole => retained.paint(&standing, range, &copy, bin, self.stage),
                _ => {
                    let mut number_at = map.reader();
                    map.layout().visit(
                        if is_whole { range } else { range.cut_to(self.copy_budget.into()) },
                        |cell, _| {
                            if let Some(tile) = map.tile(number_at(cell)) {
                                standing.paint_cell(bin, self.stage, cell, tile, &copy);
                            }
                        },
                    );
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
