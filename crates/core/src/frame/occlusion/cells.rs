//! Divides a viewport into square cells, and stores sets of cells as bits.

use std::ops::Range;

use crate::{frame::Viewport, math::Rect};

/// One row of a set of cells, with the leftmost cell in the lowest bit.
pub(super) type Row = u128;

/// The side of a cell in pixels, unless the viewport is so wide that a row would not fit in a [`Row`].
const MIN_CELL_SIDE: u32 = 16;

/// The bits of a range of columns.
#[inline]
pub(super) fn bits(columns: &Range<usize>) -> Row {
    Row::MAX.unbounded_shr((Row::BITS as usize - columns.len()) as u32).unbounded_shl(columns.start as u32)
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cells {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Cells {
    pub fn count(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Halves the rectangle across its longer side.
    pub fn halves(&self) -> [Self; 2] {
        let halve = |&Range { start, end }: &Range<usize>| [start..start.midpoint(end), start.midpoint(end)..end];
        if self.columns.len() > self.rows.len() {
            halve(&self.columns).map(|columns| Self { columns, rows: self.rows.clone() })
        } else {
            halve(&self.rows).map(|rows| Self { columns: self.columns.clone(), rows })
        }
    }
}

/// The cells of one viewport. The cells of the last column and the last row may be cut short.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub viewport: Viewport,
    /// The side of a cell in pixels.
    pub side: u32,
}

impl Grid {
    pub fn new(viewport: Viewport) -> Self {
        let longest = viewport.size[0].max(viewport.size[1]);
        Self { viewport, side: longest.div_ceil(Row::BITS).next_power_of_two().max(MIN_CELL_SIDE) }
    }

    pub fn all(&self) -> Cells {
        let [columns, rows] = self.viewport.size.map(|pixels| 0..pixels.div_ceil(self.side) as usize);
        Cells { columns, rows }
    }

    /// The cells that a rectangle of pixels may touch.
    #[inline]
    pub fn touched_by(&self, pixels: &Rect) -> Cells {
        let [columns, rows] = [0, 1].map(|axis| {
            let Viewport { origin, size } = self.viewport;
            let inside = |edge: f64| ((edge - f64::from(origin[axis])) as u32).min(size[axis]);
            let end = inside(pixels.max[axis] + 1.0).div_ceil(self.side);
            (inside(pixels.min[axis]) / self.side) as usize..end as usize
        });
        Cells { columns, rows }
    }

    /// The pixels of a rectangle of cells.
    #[inline]
    pub fn pixels_of(&self, cells: &Cells) -> Viewport {
        let edge = |cell: usize, axis: usize| (cell as u32).saturating_mul(self.side).min(self.viewport.size[axis]);
        let [left, top] = [edge(cells.columns.start, 0), edge(cells.rows.start, 1)];
        let [x, y] = self.viewport.origin;
        Viewport {
            origin: [x + left, y + top],
            size: [edge(cells.columns.end, 0) - left, edge(cells.rows.end, 1) - top],
        }
    }
}

/// A set of the cells of a grid.
#[derive(Clone, Debug)]
pub(super) struct CellSet {
    pub rows: Vec<Row>,
    /// The bits of a row that stand for cells of the grid.
    full_row: Row,
}

impl CellSet {
    pub fn empty(grid: &Grid) -> Self {
        let Cells { columns, rows } = grid.all();
        Self { rows: vec![0; rows.len()], full_row: bits(&columns) }
    }

    /// The cells that lie wholly inside the half-plane `a x + b y + c > 0`.
    pub fn inside(grid: &Grid, half_plane: [f32; 3]) -> Self {
        let [a, b, c] = half_plane.map(f64::from);
        let mut set = Self::empty(grid);
        let side = f64::from(grid.side);
        let [left, top] = grid.viewport.origin.map(f64::from);
        let columns = grid.all().columns.end;
        for (row, y) in set.rows.iter_mut().zip(0..) {
            // The least value over the row's first cell. Each later cell adds `a * side`.
            let least = a * left + b * (top + f64::from(y) * side) + c + (a.min(0.0) + b.min(0.0)) * side;
            let crossing = ((-least / (a * side)).ceil() as usize).min(columns);
            *row = match a {
                _ if a > 0.0 => bits(&(crossing..columns)),
                _ if a < 0.0 => bits(&(0..crossing)),
                _ => bits(&(0..if least >= 0.0 { columns } else { 0 })),
            };
        }
        set
    }

    #[inline]
    pub fn insert(&mut self, cells: &Cells) {
        let bits = bits(&cells.columns);
        self.rows[cells.rows.clone()].iter_mut().for_each(|row| *row |= bits);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row |= other);
    }

    pub fn remove_all(&mut self, other: &Self) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row &= !other);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    #[inline]
    pub fn has_all(&self, cells: &Cells) -> bool {
        let bits = bits(&cells.columns);
        self.rows[cells.rows.clone()].iter().all(|row| row & bits == bits)
    }

    #[inline]
    pub fn has_any(&self, cells: &Cells) -> bool {
        let bits = bits(&cells.columns);
        self.rows[cells.rows.clone()].iter().any(|row| row & bits != 0)
    }

    /// The box around the set's cells within a rectangle, and the number of those cells. `None` if there are none.
    pub fn bounds_within(&self, cells: &Cells) -> Option<(Cells, usize)> {
        let bits = bits(&cells.columns);
        let rows = &self.rows[cells.rows.clone()];
        let first = rows.iter().position(|row| row & bits != 0)?;
        let last = rows.iter().rposition(|row| row & bits != 0)?;
        let used = rows.iter().fold(0, |used, row| used | row) & bits;
        let columns = used.trailing_zeros() as usize..used.ilog2() as usize + 1;
        let count = rows.iter().map(|row| (row & bits).count_ones() as usize).sum();
        Some((Cells { columns, rows: cells.rows.start + first..cells.rows.start + last + 1 }, count))
    }

    /// The cells that are not in the set.
    #[must_use]
    pub fn inverted(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| *row ^= self.full_row);
        self
    }

    /// The set, with every cell that is within `steps` cells of it, diagonals included.
    #[must_use]
    pub fn grown(mut self, steps: u32) -> Self {
        for _ in 0..steps.min(Row::BITS) {
            let mut above = 0;
            for y in 0..self.rows.len() {
                let column_of_three = above | self.rows[y] | self.rows.get(y + 1).unwrap_or(&0);
                above = self.rows[y];
                self.rows[y] = (column_of_three | column_of_three << 1 | column_of_three >> 1) & self.full_row;
            }
        }
        self
    }

    /// The set, without every cell that is within `steps` cells of a cell outside the set.
    #[must_use]
    pub fn shrunk(self, steps: u32) -> Self {
        self.inverted().grown(steps).inverted()
    }
}
