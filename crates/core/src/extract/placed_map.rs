//! Converts between a tile map's cells and positions on the map's layer.

use glam::DVec2;

use super::bin::Bin;
use crate::{
    frame::Key,
    math::Rect,
    parallax::LayerCopy,
    scene::{Appearance, Shape, Sprite, Tile, TileMap},
    stage::Stage,
};

/// A tile map, with its position and scale on its layer.
#[derive(Clone, Copy)]
pub(super) struct PlacedMap<'a> {
    pub map: &'a TileMap,
    pub key: Key,
    pub origin: DVec2,
    pub scale: DVec2,
    pub y_sign: f64,
}

impl PlacedMap<'_> {
    #[inline]
    fn to_layer(self, point: DVec2) -> DVec2 {
        self.origin + point * self.scale * DVec2::new(1.0, self.y_sign)
    }

    /// The box on the layer that tiles can cover, if the bottom left corners of their cells (their feet) lie within
    /// `feet`.
    pub fn reach_of(&self, feet: &Rect) -> Rect {
        let corner = |foot: [f64; 2], overhang: [f64; 2]| self.to_layer(DVec2::from(foot) + DVec2::from(overhang));
        Rect::between(corner(feet.min, self.map.overhang.min), corner(feet.max, self.map.overhang.max))
    }

    /// The box, in map coordinates, that a cell's bottom left corner (its foot) must lie in for the cell's tile to
    /// overlap `window` in this `copy` of the map.
    pub fn feet_in(&self, window: &Rect, copy: &LayerCopy) -> Rect {
        let mirror = DVec2::from(copy.mirrored.map(|mirrored| if mirrored { -1.0 } else { 1.0 }));
        let to_map = |corner: [f64; 2]| {
            ((DVec2::from(corner) - DVec2::from(copy.offset)) * mirror - self.origin)
                / (self.scale * DVec2::new(1.0, self.y_sign))
        };
        let seen = Rect::between(to_map(window.min), to_map(window.max));
        let min = DVec2::from(seen.min) - DVec2::from(self.map.overhang.max);
        let max = DVec2::from(seen.max) - DVec2::from(self.map.overhang.min);
        Rect::new(min.into(), max.into())
    }

    #[inline(always)]
    pub fn paint_cell(&self, bin: &mut Bin, stage: &Stage, cell: [i32; 2], tile: &Tile, copy: &LayerCopy) {
        let Self { map, key, scale, y_sign, .. } = *self;
        let cell = map.layout().cell_box(cell);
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
        bin.add(stage, key, y, &copy.apply_to_shape(&shape), appearance_of(tile, stage), &sprite);
    }
}

#[inline]
pub(super) fn appearance_of(tile: &Tile, stage: &Stage) -> Appearance {
    let frame = tile.animation.as_ref().and_then(|animation| animation.frame_at(stage.time));
    frame.map_or(tile.appearance, Appearance::Image)
}
