use crate::math::{clamp, per_axis, positive_or};

/// A block of cells that tiles the plane by moving the rows and columns left behind a target to the front.
///
/// Cells are numbered across the whole plane, so the same place always has the same number: seed its content with it.
/// In a world that wraps they count on from lap to lap, so take them modulo the cells in a lap.
/// For the `wrap` system, spawn the grid with a `Target`, and an entity with a `GridCell` for each of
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
    /// How far beyond half a cell from the grid's centre the target may go, so that pacing on a border moves nothing.
    pub margin: f64,
    /// A paused grid stays where it is.
    pub paused: bool,
    size: [u16; 2],
    cell_size: [f64; 2],
    start: [f64; 2],
    /// The cells that it has moved since the start.
    moved: [i64; 2],
}

/// Cell numbers stay where f64 counts exactly.
const FARTHEST_CELL: f64 = (1u64 << 52) as f64;

impl Grid {
    /// `size` columns and rows (at least one of each) of cells `cell_size` large, centred on the origin.
    pub fn new(size: [u16; 2], cell_size: [f64; 2]) -> Self {
        let (size, cell_size) = (size.map(|count| count.max(1)), cell_size.map(|side| positive_or(side, 0.0)));
        Self { margin: 0.0, paused: false, size, cell_size, start: [0.0; 2], moved: [0; 2] }
    }

    /// Starts centred on this point.
    #[must_use]
    pub fn with_center(self, start: [f64; 2]) -> Self {
        Self { start, ..self }
    }

    builders! {
        with_margin => margin: f64,
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> [f64; 2] {
        self.cell_size
    }

    /// The middle of the block as it stands now.
    pub fn center(&self) -> [f64; 2] {
        per_axis(|axis| self.start[axis] + self.moved[axis] as f64 * self.cell_size[axis])
    }

    /// The cells that it covers now, row by row. A 3 x 3 grid starts with those from (-1, -1) to (1, 1).
    pub fn cells(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [columns, rows] = per_axis(|axis| self.first(axis)..self.first(axis) + i64::from(self.size[axis]));
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// The world position of a cell's middle.
    pub fn cell_center(&self, cell: [i64; 2]) -> [f64; 2] {
        let half_if_even = |axis: usize| f64::from(1 - self.size[axis] % 2) * 0.5;
        per_axis(|axis| self.start[axis] + (cell[axis] as f64 + half_if_even(axis)) * self.cell_size[axis])
    }

    /// Moves the block to surround `target`, however far away it is, and says whether it moved.
    pub fn recenter(&mut self, target: [f64; 2]) -> bool {
        if self.paused {
            return false;
        }
        let (before, center) = (self.moved, self.center());
        for axis in 0..2 {
            let (away, cell) = (target[axis] - center[axis], self.cell_size[axis]);
            let cells = (away / cell).round();
            if away.abs() > cell * 0.5 + positive_or(self.margin, 0.0) && cells.is_finite() {
                self.moved[axis] = clamp(self.moved[axis] as f64 + cells, -FARTHEST_CELL, FARTHEST_CELL) as i64;
            }
        }
        self.moved != before
    }

    /// The cell that whatever stands in `cell` belongs in now: the same one, unless it has been left behind.
    pub fn recycled(&self, cell: [i64; 2]) -> [i64; 2] {
        per_axis(|axis| {
            self.first(axis) + cell[axis].saturating_sub(self.first(axis)).rem_euclid(self.size[axis].into())
        })
    }

    fn first(&self, axis: usize) -> i64 {
        self.moved[axis] - i64::from(self.size[axis] / 2)
    }
}
