//! Places tiles in a layer's cells, and clips the tiles to their level.

use multiplane_core::{Image, Rect, Tile, TileMap};

/// The settings and the clip rectangle that all the tile maps of one LDtk layer in one level share.
pub(super) struct LayerCanvas {
    /// An empty tile map with the layer's settings.
    pub blank: TileMap,
    /// The level's rectangle, measured from the corner of the layer's first cell.
    pub clip: Rect,
}

impl LayerCanvas {
    /// The part of `rect` that is inside the level. The result has no size if `rect` is outside.
    pub fn clipped(&self, rect: Rect) -> Rect {
        Rect::new(self.clip.clamp(rect.min), self.clip.clamp(rect.max))
    }

    /// Sets a tile's size and centre so that the tile covers `rect` when it is placed in `cell`.
    pub fn position(&self, tile: &mut Tile, cell: [i32; 2], rect: Rect) {
        let cell = self.blank.layout().cell_box(cell);
        let [x, y] = rect.center();
        tile.size = rect.size();
        tile.center = [x - cell.min[0], y - cell.max[1]];
    }

    /// Crops a tile's image to the level, and returns the cropped image with the rectangle that it covers. The
    /// uncropped tile fills `square`, unless the edge of the tileset cuts the image short.
    pub fn crop(&self, image: Image, square: Rect, flip: [bool; 2]) -> Option<(Image, Rect)> {
        let mut shown = self.clipped(square);
        let mut origin = [0; 2];
        let mut size = [0; 2];
        for axis in 0..2 {
            // Texels count from the far side of a mirrored tile.
            let (start, direction) = if flip[axis] { (square.max[axis], -1.0) } else { (square.min[axis], 1.0) };
            let texel = |edge: f64| (((edge - start) * direction).round() as u32).min(image.size()[axis]);
            let ends = [texel(shown.min[axis]), texel(shown.max[axis])];
            origin[axis] = ends[0].min(ends[1]);
            size[axis] = ends[0].abs_diff(ends[1]);
            shown.min[axis] = start + f64::from(ends[0]) * direction;
            shown.max[axis] = start + f64::from(ends[1]) * direction;
        }
        Some((image.region(origin, size)?, shown))
    }
}

/// A hashable form of a tile's size and position, which tells apart tiles that have the same image.
pub(super) fn shape_bits(tile: &Tile) -> [[u64; 2]; 2] {
    [tile.size, tile.center].map(|pair| pair.map(f64::to_bits))
}
