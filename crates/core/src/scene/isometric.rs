/// An isometric grid of diamonds. Cell x runs down to the right, and cell y down to the left.
///
/// ```
/// let grid = multiplane_core::Isometric::new([64.0, 32.0]);
/// assert_eq!(grid.cell_center([2, 0]), [64.0, 48.0]);
/// assert_eq!(grid.cell_at([60.0, 50.0]), [2, 0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Isometric {
    /// The width and height of one diamond in world units. Where y points up, make the height negative.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub tile: [f64; 2],
    /// The world position of the top corner of cell (0, 0).
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub origin: [f64; 2],
}

impl Isometric {
    /// Creates a grid of diamonds of this width and height, with the top corner of cell (0, 0) at the world's origin.
    pub const fn new(tile: [f64; 2]) -> Self {
        Self { tile, origin: [0.0; 2] }
    }

    builders! {
        with_origin => origin: [f64; 2],
    }

    /// Converts a point from cell coordinates to world coordinates. Whole numbers are the cells' top corners.
    pub fn to_world(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.origin[0] + (x - y) * self.tile[0] * 0.5, self.origin[1] + (x + y) * self.tile[1] * 0.5]
    }

    /// Converts a point from world coordinates to fractional cell coordinates: the inverse of
    /// [`to_world`](Self::to_world).
    pub fn to_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (across, down) = ((x - self.origin[0]) / self.tile[0], (y - self.origin[1]) / self.tile[1]);
        [down + across, down - across]
    }

    /// The cell that holds a world point.
    pub fn cell_at(&self, point: [f64; 2]) -> [i64; 2] {
        self.to_cells(point).map(|coordinate| coordinate.floor() as i64)
    }

    /// The world position of a cell's middle.
    pub fn cell_center(&self, cell: [i64; 2]) -> [f64; 2] {
        self.to_world(cell.map(|coordinate| coordinate as f64 + 0.5))
    }
}
