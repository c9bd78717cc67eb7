//! The order in which a grid's cells are drawn.

use super::layout::{Kind, TileLayout};
use crate::math::{Rect, per_axis};

/// A range of cells, as `[[first column, last column], [first row, last row]]` on the screen. In an isometric grid, a
/// cell's column is x - y and its row is x + y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellRange(pub [[i64; 2]; 2]);

impl CellRange {
    pub fn count(&self) -> f64 {
        self.sides()[0] * self.sides()[1]
    }

    /// Returns the range trimmed equally on opposite sides, so that it has at most `most` cells.
    pub fn cut_to(self, most: f64) -> Self {
        let sides = self.sides();
        let most_across = (most / sides[1].min(most.sqrt().max(1.0))).min(sides[0]);
        Self(per_axis(|axis| {
            let cut = ((sides[axis] - [most_across, most / most_across][axis]).max(0.0) / 2.0).ceil() as i64;
            [self.0[axis][0] + cut, self.0[axis][1] - cut]
        }))
    }

    fn sides(&self) -> [f64; 2] {
        self.0.map(|[first, last]| (last as f64 - first as f64 + 1.0).max(0.0))
    }
}

impl TileLayout {
    /// Returns the range of cells, between `least` and `most`, whose bottom left corner may be inside `window`.
    pub(crate) fn range_in(&self, window: &Rect, [least, most]: [[i32; 2]; 2]) -> CellRange {
        let [[left, top], [right, bottom]] = [least, most].map(|cell| cell.map(i64::from));
        let pitch = self.pitch();
        let limits = if self.kind == Kind::Isometric {
            [[left - bottom, right - top], [left + top, right + bottom]]
        } else {
            [[left, right], [top, bottom]]
        };
        CellRange(per_axis(|axis| {
            let [low, high] =
                [window.min[axis], window.max[axis]].map(|edge| (edge - self.cell[1] * axis as f64) / pitch[axis]);
            [((low - 1.0).ceil() as i64).max(limits[axis][0]), ((high + 1.0).floor() as i64).min(limits[axis][1])]
        }))
    }

    /// Returns the minimum and maximum cell coordinates that a range of screen columns and rows covers.
    pub(crate) fn cells_around(&self, CellRange([[left, right], [top, bottom]]): CellRange) -> [[i32; 2]; 2] {
        let corners = if self.kind == Kind::Isometric {
            [[top + left, top - right].map(|twice| twice >> 1), [bottom + right, bottom - left].map(|twice| twice >> 1)]
        } else {
            [[left, top], [right, bottom]]
        };
        corners.map(|cell| cell.map(|side| side.clamp(i32::MIN.into(), i32::MAX.into()) as i32))
    }

    /// Returns a bounding box of the bottom left corners of a range's cells, with a margin of one cell.
    pub(crate) fn feet_of(&self, CellRange(range): CellRange) -> Rect {
        let corner = |end: usize| {
            per_axis(|axis| range[axis][end] as f64 * self.pitch()[axis] + [-1.0, 2.0][end] * self.cell[axis])
        };
        Rect::new(corner(0), corner(1))
    }

    /// Whether tiles that fit in the box `overhang`, from their cells' bottom left, can never overlap. If so, their
    /// draw order does not matter.
    pub(crate) fn keeps_apart(&self, overhang: &Rect) -> bool {
        // The tolerance is for a tile that is rotated by 90 degrees, which comes out slightly larger through rounding.
        let fits = (0..2).all(|axis| overhang.size()[axis] <= self.cell[axis] * (1.0 + 1e-9));
        fits && matches!(self.kind, Kind::Orthogonal { .. })
    }

    /// Whether the columns are drawn from last to first, and whether the rows are.
    pub(crate) fn backward(&self) -> [bool; 2] {
        if let Kind::Orthogonal { backward } = self.kind { backward } else { [false; 2] }
    }

    /// Returns the number of draw passes ("lines") per row of cells: 2 where columns are staggered, so that alternate
    /// cells lie at different heights, and otherwise 1.
    pub(crate) fn lines_in_row(&self) -> usize {
        if matches!(self.kind, Kind::Staggered { axis: 0, .. }) { 2 } else { 1 }
    }

    /// Calls `visit` for each cell of a range, back to front, with the cell's coordinates and the index of its line. A
    /// line is a set of cells at the same height.
    #[inline]
    pub(crate) fn visit(&self, range: CellRange, mut visit: impl FnMut([i32; 2], usize)) {
        let CellRange([[first, last], [first_row, last_row]]) = range;
        let backward = self.backward();
        if range.count() == 0.0 {
            return;
        }
        for line in 0..(last_row - first_row + 1) as usize * self.lines_in_row() {
            let rows_done = (line / self.lines_in_row()) as i64;
            let row = if backward[1] { last_row - rows_done } else { first_row + rows_done };
            let (start, step) = match self.kind {
                Kind::Isometric => (first + ((first + row) & 1), 2),
                // The columns that are not shifted down are farther back, so they are drawn first.
                Kind::Staggered { axis: 0, even, .. } => (first + ((first + i64::from(even) + line as i64) & 1), 2),
                _ => (first, 1),
            };
            for column in (start..last + 1).step_by(step) {
                let cell = match self.kind {
                    Kind::Isometric => [(row + column) / 2, (row - column) / 2],
                    _ => [if backward[0] { first + last - column } else { column }, row],
                };
                visit(cell.map(|side| side as i32), line);
            }
        }
    }
}
