//! Collision queries against the tile map.

use multiplane::{formats::MapLayer, hecs::World, scene::TileShape, *};

/// The collision shapes near an area, from the layers whose class in Tiled is `solid`.
pub fn shapes_in(world: &World, area: Rect) -> Vec<TileShape> {
    let mut shapes = Vec::new();
    for (transform, tiles, layer) in &mut world.query::<(&Transform, &TileMap, &MapLayer)>() {
        if layer.class == "solid" {
            let tiles = tiles.placed(transform, false);
            shapes.extend(tiles.cells_in(area).flat_map(|cell| tiles.shapes(cell)));
        }
    }
    shapes
}

/// Returns the top y and bottom y of a collision shape within the x range from `left` to `right`, or `None` if the
/// shape is outside that range.
pub fn span(shape: &TileShape, [left, right]: [f64; 2]) -> Option<[f64; 2]> {
    let edges = shape.points.iter().zip(shape.points.iter().cycle().skip(1));
    let across = edges.filter(|(a, b)| a[0] != b[0] && a[0].min(b[0]) < right && left < a[0].max(b[0]));
    let y_at = |a: &[f64; 2], b: &[f64; 2], x: f64| a[1] + (b[1] - a[1]) * ((x - a[0]) / (b[0] - a[0])).clamp(0.0, 1.0);
    let heights = across.flat_map(|(a, b)| [y_at(a, b, left), y_at(a, b, right)]);
    heights.map(|y| [y, y]).reduce(|[top, bottom], [y, _]| [top.min(y), bottom.max(y)])
}
