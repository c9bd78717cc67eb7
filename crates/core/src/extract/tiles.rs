use glam::DVec2;

use crate::{
    extract::Painter,
    frame::Key,
    math::{Rect, round_half_up},
    scene::{Look, ReadTransform, Shape, Sprite, TileMap, Transform},
};

impl Painter<'_> {
    /// Adds the tiles of a map that show. `key` is as for [`sprite`](Self::sprite).
    pub fn tiles(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, map: &TileMap) {
        let key = key.into();
        let Some(batch) = self.scratch.batch(map.layer) else { return };
        let canvas = batch.canvas;
        if !(canvas.shown && map.visible) {
            return;
        }
        let Some((used, extent)) = map.used.zip(map.extent()) else { return };
        let (pose, y_sign) = (Transform::read(transform), canvas.view.projection.y_sign);
        let (scale, position) = (DVec2::from(pose.scale), DVec2::from(pose.position));
        let origin = canvas.view.grids.map_or(position, |grids| (position / grids.art).map(round_half_up) * grids.art);
        let to_layer = |point: DVec2| origin + point * scale * DVec2::new(1.0, y_sign);
        let between = |[a, b]: [DVec2; 2]| Rect::between(a, b);
        let [back, forward] = [map.overhang.min, map.overhang.max].map(DVec2::from);

        let content = between([DVec2::from(extent.min) + back, DVec2::from(extent.max) + forward].map(to_layer));
        let copies = canvas.view.tiling.copies(&content, &canvas.window, &canvas.view.visible);
        let (mut budget, mut tile_at) = (self.copy_budget, map.reader());
        self.truncated |= copies.truncated;
        for copy in copies.iter() {
            let mirror = DVec2::from(copy.mirrored.map(|mirrored| if mirrored { -1.0 } else { 1.0 }));
            let to_map = |corner: [f64; 2]| {
                ((DVec2::from(corner) - DVec2::from(copy.offset)) * mirror - origin) / (scale * DVec2::new(1.0, y_sign))
            };
            let seen = between([canvas.window.min, canvas.window.max].map(to_map));
            // A tile stands on its cell's bottom left corner, its foot, and can reach into view from outside.
            let feet = Rect::new((DVec2::from(seen.min) - forward).into(), (DVec2::from(seen.max) - back).into());
            let whole = map.layout().visit(&feet, used, &mut budget, |cell| {
                let Some(tile) = tile_at(cell) else { return };
                let cell = map.layout().cell_box(cell);
                let foot = DVec2::new(cell.min[0], cell.max[1]);
                let shape = Shape {
                    center: to_layer(foot + DVec2::from(tile.center)),
                    half: (DVec2::from(tile.size) * scale).abs() * 0.5,
                    rotation: tile.rotation * y_sign * (scale.x * scale.y).signum(),
                    flip: [tile.flip[0] ^ (scale.x < 0.0), tile.flip[1] ^ (scale.y < 0.0)],
                };
                let frame = tile.animation.as_ref().and_then(|animation| animation.frame_at(self.stage.time));
                let sprite = Sprite::solid(tile.color.tinted(map.color), tile.size).with_z(map.z).with_blend(map.blend);
                let sprite = Sprite { look: frame.map_or(tile.look, Look::Image), ..sprite };
                batch.add(self.stage, key, copy.apply(to_layer(foot).into())[1], &copy.apply_to_shape(&shape), &sprite);
            });
            self.truncated |= !whole;
            if budget == 0 {
                break;
            }
        }
        self.copy_budget = budget;
    }
}
