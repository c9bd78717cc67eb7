use glam::DVec2;

use crate::{
    math::{Rect, Scalar, to_point},
    scene::{ReadTransform, TileMap, TileShape, Transform},
};

/// A [`TileMap`] together with its position and scale, for collision queries. [`TileMap::placed`] creates one. Points
/// are in the coordinates of the map's layer, which are world coordinates if the layer has no parallax.
///
/// ```
/// use multiplane_core::{scene::TileShape, *};
///
/// let mut map = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
/// let mut slope = Tile::solid(Color::WHITE, [16.0, 16.0]).with_flip([true, false]);
/// slope.shapes = [TileShape::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]])].into();
/// let slope = map.add_tile(slope);
/// map.set([2, 0], slope);
///
/// let placed = map.placed(&Transform::at([100.0, 0.0]), false);
/// assert_eq!(placed.cell_at([140.0, 8.0]), [2, 0]);
/// let near = placed.cells_in(Rect::centered([130.0, 0.0], [10.0, 10.0]));
/// let shapes: Vec<TileShape> = near.flat_map(|cell| placed.shapes(cell)).collect();
/// assert_eq!(shapes[0].points, [[148.0, 16.0], [132.0, 0.0], [132.0, 16.0]]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PlacedTiles<'a> {
    map: &'a TileMap,
    origin: DVec2,
    /// The map's scale. The y component is negated in a world whose y points up.
    scale: DVec2,
}

impl TileMap {
    /// Pairs the map with its transform, for finding cells and collision shapes by position. `y_up` says whether the
    /// world's y points up.
    pub fn placed(&self, transform: &impl ReadTransform, y_up: bool) -> PlacedTiles<'_> {
        let Transform { position, scale, .. } = Transform::read(transform);
        let y_sign = if y_up { -1.0 } else { 1.0 };
        PlacedTiles { map: self, origin: position.into(), scale: DVec2::from(scale) * DVec2::new(1.0, y_sign) }
    }

    /// Returns the map's [`extent`](Self::extent) in the coordinates of its layer. `y_up` says whether the world's y
    /// points up.
    pub fn bounds(&self, transform: &impl ReadTransform, y_up: bool) -> Option<Rect> {
        let placed = self.placed(transform, y_up);
        self.extent().map(|Rect { min, max }| Rect::between(placed.to_layer(min.into()), placed.to_layer(max.into())))
    }
}

impl<'a> PlacedTiles<'a> {
    /// Returns the underlying tile map, for reading what its cells hold.
    pub fn map(&self) -> &'a TileMap {
        self.map
    }

    /// Returns the cell that contains a point, whether or not the cell has a tile.
    pub fn cell_at<S: Scalar>(&self, point: impl Into<[S; 2]>) -> [i32; 2] {
        let point = to_point(point);
        self.map.layout().cell_at(self.to_map(point))
    }

    /// Returns the position of a cell's centre, in the coordinates of the map's layer.
    pub fn cell_center(&self, cell: [i32; 2]) -> [f64; 2] {
        self.to_layer(self.map.layout().cell_box(cell).center().into()).into()
    }

    /// Returns the corners of a cell's outline: a rectangle, a diamond or a hexagon.
    pub fn cell_corners(&self, cell: [i32; 2]) -> impl Iterator<Item = [f64; 2]> + use<'a> {
        let placed = *self;
        self.map.layout().corners(cell).into_iter().map(move |corner| placed.to_layer(corner).into())
    }

    /// Returns the cells that overlap a rectangle, row by row, whether or not they have a tile. Touching at an edge
    /// does not count. A rectangle that is not finite overlaps no cells.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + use<'a> {
        let layout = self.map.layout();
        let [a, b] = [rect.min, rect.max].map(|corner| self.to_map(corner));
        let corners = [a, DVec2::new(a.x, b.y), b, DVec2::new(b.x, a.y)].map(|corner| layout.cell_at(corner));
        // A staggered row or column can overlap the rectangle between two corners, so the range is widened by one cell.
        let [columns, rows] = [0, 1].map(|axis| {
            let [a, b, c, d] = corners.map(|cell| cell[axis]);
            a.min(b).min(c).min(d).saturating_sub(1)..=a.max(b).max(c).max(d).saturating_add(1)
        });
        let rows = rows.take(if (b - a).is_finite() { usize::MAX } else { 0 });
        let rect = Rect::between(a, b);
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y])).filter(move |&cell| layout.overlaps(cell, &rect))
    }

    /// Returns the collision shapes of a cell's tile, flipped, rotated and positioned to match the tile's picture.
    ///
    /// The shapes of a tile that is larger than its cell reach into other cells, so widen your search by that overhang.
    pub fn shapes(&self, cell: [i32; 2]) -> impl Iterator<Item = TileShape> + use<'a> {
        let placed = *self;
        let Rect { min: [left, _], max: [_, bottom] } = self.map.layout().cell_box(cell);
        self.map.get(cell).into_iter().flat_map(move |tile| {
            let middle = DVec2::new(left, bottom) + DVec2::from(tile.center);
            let mirror = DVec2::from(tile.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }));
            // Tiny values are rounded to zero, so that vertical edges stay exactly vertical after a quarter turn.
            let turn = DVec2::from_angle(tile.rotation).map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
            let place = move |&point: &[f64; 2]| {
                let from_middle = (DVec2::from(point) - DVec2::from(tile.size) / 2.0) * mirror;
                placed.to_layer(middle + turn.rotate(from_middle)).into()
            };
            tile.shapes.iter().map(move |shape| TileShape {
                points: shape.points.iter().map(place).collect(),
                class: shape.class.clone(),
                ..*shape
            })
        })
    }

    fn to_layer(self, point: DVec2) -> DVec2 {
        self.origin + point * self.scale
    }

    fn to_map(self, point: [f64; 2]) -> DVec2 {
        (DVec2::from(point) - self.origin) / self.scale
    }
}
