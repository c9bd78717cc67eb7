//! The edge between a tile map's solid parts and the rest.

use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};
use multiplane_core::{Rect, Tile, scene::PlacedTiles, scene::TileShape};

/// The outline of a tile map's solid parts, as closed loops of corners on its layer. Shapes that touch are merged, so a
/// body that slides along them meets no seams. Give each loop to a physics engine as a closed polyline.
///
/// `is_solid` is asked about each closed collision shape of a tile. For a tile with no shapes it is asked with `None`,
/// and then the whole cell counts. Walking along a loop, the solid is on the side that +y is on when walking toward +x.
///
/// It visits every tile, so call it when a level loads or changes.
///
/// ```
/// use multiplane_core::*;
///
/// let mut map = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
/// let wall = map.add_tile(Tile::solid(Color::WHITE, [16.0, 16.0]));
/// map.set_row([0, 0], &[wall, wall, wall, 0, wall]);
/// map.set([0, 1], wall);
///
/// let loops = multiplane_formats::solid_outline(&map.placed(&Transform::default(), false), |_, _| true);
/// assert_eq!(loops.iter().map(Vec::len).collect::<Vec<_>>(), [6, 4]);
/// ```
pub fn solid_outline(
    tiles: &PlacedTiles<'_>,
    mut is_solid: impl FnMut(&Tile, Option<&TileShape>) -> bool,
) -> Vec<Vec<[f64; 2]>> {
    let mut solids = Solids::default();
    for (cell, tile) in tiles.map().iter() {
        if tile.shapes.is_empty() && is_solid(tile, None) {
            solids.add(tiles.cell_corners(cell).collect());
        }
        for shape in tiles.shapes(cell).filter(|shape| shape.closed && is_solid(tile, Some(shape))) {
            solids.add(shape.points);
        }
    }
    let mut polygons = solids.polygons;
    polygons
        .extend(solids.boxes.into_iter().map(|Rect { min, max }| vec![min, [max[0], min[1]], max, [min[0], max[1]]]));
    polygons.simplify_shape(FillRule::NonZero).into_iter().flatten().collect()
}

#[derive(Default)]
struct Solids {
    /// Most solids are boxes in rows, and joining those first leaves the general merge far less to do.
    boxes: Vec<Rect>,
    /// All wind the same way, or a mirrored one would cut a hole where it overlaps another.
    polygons: Vec<Vec<[f64; 2]>>,
}

impl Solids {
    fn add(&mut self, mut points: Vec<[f64; 2]>) {
        // This also leaves out what is not a number.
        if points.len() < 3 || !points.as_flattened().iter().all(|side| side.abs() < 1e15) {
            return;
        }
        match (as_box(&points), self.boxes.last_mut()) {
            (Some(next), Some(row))
                if [row.max[0], row.min[1], row.max[1]] == [next.min[0], next.min[1], next.max[1]] =>
            {
                row.max = next.max;
            }
            (Some(next), _) => self.boxes.push(next),
            (None, _) => {
                if twice_the_area(&points) < 0.0 {
                    points.reverse();
                }
                self.polygons.push(points);
            }
        }
    }
}

fn as_box(points: &[[f64; 2]]) -> Option<Rect> {
    let &[a, b, c, d] = points else { return None };
    let others = [[c[0], a[1]], [a[0], c[1]]];
    ([b, d] == others || [d, b] == others).then(|| Rect::new(a, a).union(&Rect::new(c, c)))
}

/// Positive if it winds from +x toward +y.
fn twice_the_area(points: &[[f64; 2]]) -> f64 {
    let from_first = |point: [f64; 2]| [point[0] - points[0][0], point[1] - points[0][1]];
    points
        .windows(2)
        .map(|edge| [from_first(edge[0]), from_first(edge[1])])
        .map(|[a, b]| a[0] * b[1] - a[1] * b[0])
        .sum()
}
