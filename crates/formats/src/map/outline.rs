//! Merges a tile map's solid tiles into collision outlines.

use i_overlay::{core::fill_rule::FillRule, float::simplify::SimplifyShape};
use multiplane_core::{Rect, Tile, scene::PlacedTiles, scene::TileShape};

/// Returns the outline of a tile map's solid parts, as closed loops of points in layer coordinates. Shapes that touch
/// are merged, so a sliding body catches on no seams. Give each loop to a physics engine as a closed polyline.
///
/// `is_solid` is called for each closed collision shape of a tile. For a tile with no shapes, `is_solid` is called with
/// `None`, and decides for the whole cell. Along an edge that runs toward +x, the solid is on the +y side.
///
/// This function visits every tile, so call it only when a level loads or changes.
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
    /// The axis-aligned solids, already joined along rows, which leaves the general polygon union far less work.
    boxes: Vec<Rect>,
    /// The other solids, all with the same winding order. A polygon wound the other way would cut a hole in an overlap.
    polygons: Vec<Vec<[f64; 2]>>,
}

impl Solids {
    fn add(&mut self, mut points: Vec<[f64; 2]>) {
        // The range check also rejects NaN coordinates.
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

/// Twice a polygon's signed area. The result is positive if the polygon winds from +x toward +y.
fn twice_the_area(points: &[[f64; 2]]) -> f64 {
    let from_first = |point: [f64; 2]| [point[0] - points[0][0], point[1] - points[0][1]];
    let edges = points.windows(2).map(|edge| [from_first(edge[0]), from_first(edge[1])]);
    edges.map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum()
}
