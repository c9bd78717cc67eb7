use crate::math::{clamp, per_axis, positive_or};

/// A small block of cells that covers an endless plane. As a target moves, the rows and columns that it leaves behind
/// are recycled to the front.
///
/// Cells are numbered across the whole plane, so the same place always has the same coordinates, which can seed its
/// content. In a world that wraps, the coordinates keep counting past the edge, so take them modulo the world's size in
/// cells. For the `wrap` system, spawn the grid with a `Target`, and an entity with a `GridCell` for each of
/// [`cells`](Self::cells).
///
/// ```
/// let mut grid = multiplane_core::Grid::new([3, 3], [24.0, 24.0]).with_margin(1.0);
/// assert!(grid.recenter([13.5, 0.0]));
/// assert_eq!(grid.recycled([-1, 0]), [2, 0]);
/// assert_eq!(grid.cell_center([2, 0]), [48.0, 0.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The distance beyond half a cell from the grid's centre that the target may go before the grid moves. A margin
    /// stops a target that paces on a cell border from recycling cells over and over.
    pub margin: f64,
    /// Whether recycling is paused. A paused grid stays where it is.
    pub paused: bool,
    size: [u16; 2],
    cell_size: [f64; 2],
    start: [f64; 2],
    /// How many cells the grid has moved from its start, on each axis.
    moved: [i64; 2],
}

/// The largest cell coordinate, chosen so that f64 still represents every coordinate exactly.
const FARTHEST_CELL: f64 = (1u64 << 52) as f64;

impl Grid {
    /// Creates a grid centred on the origin, with `size` columns and rows (at least one of each) of cells of
    /// `cell_size`.
    pub fn new(size: [u16; 2], cell_size: [f64; 2]) -> Self {
        let size = size.map(|count| count.max(1));
        let cell_size = cell_size.map(|side| positive_or(side, 0.0));
        Self { margin: 0.0, paused: false, size, cell_size, start: [0.0; 2], moved: [0; 2] }
    }

    /// Sets the world position on which the grid is centred at the start.
    #[must_use]
    pub fn with_center(self, start: [f64; 2]) -> Self {
        Self { start, ..self }
    }

    builders! {
        with_margin => margin: f64,
        with_paused => paused: bool,
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> [f64; 2] {
        self.cell_size
    }

    /// Returns the world position of the grid's current centre.
    pub fn center(&self) -> [f64; 2] {
        per_axis(|axis| self.start[axis] + self.moved[axis] as f64 * self.cell_size[axis])
    }

    /// Returns the cells that the grid covers now, row by row. A 3 x 3 grid starts with the cells from (-1, -1) to (1,
    /// 1).
    pub fn cells(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [columns, rows] = per_axis(|axis| self.first(axis)..self.first(axis) + i64::from(self.size[axis]));
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// The world position of a cell's middle.
    pub fn cell_center(&self, cell: [i64; 2]) -> [f64; 2] {
        let half_if_even = |axis: usize| f64::from(1 - self.size[axis] % 2) * 0.5;
        per_axis(|axis| self.start[axis] + (cell[axis] as f64 + half_if_even(axis)) * self.cell_size[axis])
    }

    /// Moves the grid by whole cells to surround `target`, however far away, and returns whether the grid moved.
    pub fn recenter(&mut self, target: [f64; 2]) -> bool {
        if self.paused {
            return false;
        }
        let before = self.moved;
        for (axis, center) in self.center().into_iter().enumerate() {
            let away = target[axis] - center;
            let cell = self.cell_size[axis];
            let cells = (away / cell).round();
            if away.abs() > cell * 0.5 + positive_or(self.margin, 0.0) && cells.is_finite() {
                self.moved[axis] = clamp(self.moved[axis] as f64 + cells, -FARTHEST_CELL, FARTHEST_CELL) as i64;
            }
        }
        self.moved != before
    }

    /// Returns the cell to which the contents of `cell` should move. The result is `cell` itself unless the grid has
    /// left that cell behind.
    pub fn recycled(&self, cell: [i64; 2]) -> [i64; 2] {
        per_axis(|axis| {
            self.first(axis) + cell[axis].saturating_sub(self.first(axis)).rem_euclid(self.size[axis].into())
        })
    }

    fn first(&self, axis: usize) -> i64 {
        self.moved[axis] - i64::from(self.size[axis] / 2)
    }
}
