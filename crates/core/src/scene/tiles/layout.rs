use arrayvec::ArrayVec;
use glam::DVec2;

use crate::math::{Rect, per_axis, positive_or};

/// Where the cells of a [`TileMap`](crate::TileMap) are, and the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileLayout {
    cell: [f64; 2],
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Orthogonal {
        backward: [bool; 2],
    },
    Isometric,
    /// `axis` is the one along which lines of cells interlock, and `side` the length of a hexagon's sides along it.
    Staggered {
        axis: usize,
        even: bool,
        side: f64,
    },
}

impl TileLayout {
    /// Rectangles of this size, with cell (0, 0) at the top left.
    pub fn orthogonal(cell: [f64; 2]) -> Self {
        Self { cell: cell.map(|side| positive_or(side, 1.0)), kind: Kind::Orthogonal { backward: [false; 2] } }
    }

    /// Diamonds, placed as by [`Isometric`](crate::Isometric).
    pub fn isometric(cell: [f64; 2]) -> Self {
        Self { kind: Kind::Isometric, ..Self::orthogonal(cell) }
    }

    /// Rows in which every odd one, or every `even` one, is moved right by half a cell. With a `side` of 0 the cells are
    /// diamonds; otherwise they are hexagons whose upright sides are that long.
    pub fn staggered_rows(cell: [f64; 2], side: f64, even: bool) -> Self {
        Self { kind: Kind::Staggered { axis: 1, even, side: positive_or(side, 0.0) }, ..Self::orthogonal(cell) }
    }

    /// As [`staggered_rows`](Self::staggered_rows), with columns that are moved down.
    pub fn staggered_columns(cell: [f64; 2], side: f64, even: bool) -> Self {
        Self { kind: Kind::Staggered { axis: 0, even, side: positive_or(side, 0.0) }, ..Self::orthogonal(cell) }
    }

    /// Draws an orthogonal grid from the right, or from the bottom. It matters where tiles overlap.
    #[must_use]
    pub fn with_backward(self, backward: [bool; 2]) -> Self {
        Self {
            kind: if let Kind::Orthogonal { .. } = self.kind { Kind::Orthogonal { backward } } else { self.kind },
            ..self
        }
    }

    /// The box around a cell, from the map's position, with y down.
    #[inline]
    pub fn cell_box(&self, cell: [i32; 2]) -> Rect {
        let ([x, y], pitch) = (cell.map(f64::from), self.pitch());
        let mut corner = [x * pitch[0], y * pitch[1]];
        match self.kind {
            Kind::Orthogonal { .. } => {}
            Kind::Isometric => corner = [(x - y - 1.0) * pitch[0], (x + y) * pitch[1]],
            Kind::Staggered { axis, even, .. } => {
                corner[1 - axis] += f64::from((cell[axis] & 1 == 0) == even) * pitch[1 - axis] / 2.0
            }
        }
        Rect::new(corner, per_axis(|axis| corner[axis] + self.cell[axis]))
    }

    /// The corners of a cell, clockwise on screen: a rectangle, a diamond or a hexagon.
    pub(super) fn corners(&self, cell: [i32; 2]) -> ArrayVec<DVec2, 6> {
        let (middle, [x, y]) = (DVec2::from(self.cell_box(cell).center()), self.cell.map(|side| side / 2.0));
        let corners: &[[f64; 2]] = match self.kind {
            Kind::Orthogonal { .. } => &[[-x, -y], [x, -y], [x, y], [-x, y]],
            Kind::Isometric | Kind::Staggered { side: 0.0, .. } => &[[0.0, -y], [x, 0.0], [0.0, y], [-x, 0.0]],
            Kind::Staggered { axis, side, .. } => match side / 2.0 {
                s if axis == 1 => &[[0.0, -y], [x, -s], [x, s], [0.0, y], [-x, s], [-x, -s]],
                s => &[[-s, -y], [s, -y], [x, 0.0], [s, y], [-s, y], [-x, 0.0]],
            },
        };
        corners.iter().map(|&corner| middle + DVec2::from(corner)).collect()
    }

    /// The cell that holds a point, which is measured as for [`cell_box`](Self::cell_box).
    pub(super) fn cell_at(&self, point: DVec2) -> [i32; 2] {
        let steps = point / DVec2::from(self.pitch());
        let floor = |steps: DVec2| steps.floor().to_array().map(|side| side as i32);
        match self.kind {
            Kind::Orthogonal { .. } => floor(steps),
            Kind::Isometric => floor(DVec2::new(steps.y + steps.x, steps.y - steps.x) / 2.0),
            Kind::Staggered { axis, even, .. } => {
                let in_line = |line: i32| {
                    let shift = f64::from((line & 1 == 0) == even) / 2.0;
                    per_axis(|along| if along == axis { line } else { (steps[along] - shift).floor() as i32 })
                };
                // The tips of the line before reach into this one's band.
                let line = floor(steps)[axis];
                let corners = self.corners(in_line(line));
                let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let is_inside = edges.all(|(&from, &to)| (to - from).perp_dot(point - from) >= 0.0);
                let is_in_tip = point[axis] < self.cell_box(in_line(line)).center()[axis];
                in_line(if is_in_tip && !is_inside { line.saturating_sub(1) } else { line })
            }
        }
    }

    /// Whether a cell and a rectangle share more than an edge.
    pub(super) fn overlaps(&self, cell: [i32; 2], rect: &Rect) -> bool {
        let corners = self.corners(cell);
        // Two convex shapes are apart only if one of their edges has the whole of the other outside it.
        let reaches_inside = |(&from, &to): (&DVec2, &DVec2)| {
            let inward = (to - from).perp();
            let deepest = DVec2::select(inward.cmpgt(DVec2::ZERO), rect.max.into(), rect.min.into());
            inward.dot(deepest - from) > 0.0
        };
        self.cell_box(cell).overlaps(rect) && corners.iter().zip(corners.iter().cycle().skip(1)).all(reaches_inside)
    }

    #[inline]
    fn pitch(&self) -> [f64; 2] {
        match self.kind {
            Kind::Orthogonal { .. } => self.cell,
            Kind::Isometric => self.cell.map(|side| side / 2.0),
            Kind::Staggered { axis, side, .. } => {
                per_axis(|along| if along == axis { (self.cell[axis] + side) / 2.0 } else { self.cell[along] })
            }
        }
    }

    /// Visits, back to front, the cells of `used` whose bottom left may be in `window`. If there are more than `budget`,
    /// it visits only those in the middle and returns false.
    pub(crate) fn visit(
        &self,
        window: &Rect,
        [least, most]: [[i32; 2]; 2],
        budget: &mut u32,
        mut visit: impl FnMut([i32; 2]),
    ) -> bool {
        let ([left, top], [right, bottom], pitch) = (least.map(i64::from), most.map(i64::from), self.pitch());
        // Diamonds are counted across and down the screen, as x - y and x + y.
        let limits = if self.kind == Kind::Isometric {
            [[left - bottom, right - top], [left + top, right + bottom]]
        } else {
            [[left, right], [top, bottom]]
        };
        let mut ranges = per_axis(|axis| {
            let [low, high] =
                [window.min[axis], window.max[axis]].map(|edge| (edge - self.cell[1] * axis as f64) / pitch[axis]);
            [((low - 1.0).ceil() as i64).max(limits[axis][0]), ((high + 1.0).floor() as i64).min(limits[axis][1])]
        });
        let counts = ranges.map(|[first, last]| (last as f64 - first as f64 + 1.0).max(0.0));
        let whole = counts[0] * counts[1] <= f64::from(*budget);
        if !whole {
            let most_across = (f64::from(*budget) / counts[1].min(f64::from(*budget).sqrt().max(1.0))).min(counts[0]);
            for (axis, kept) in [most_across, f64::from(*budget) / most_across].into_iter().enumerate() {
                let cut = ((counts[axis] - kept).max(0.0) / 2.0).ceil() as i64;
                ranges[axis] = [ranges[axis][0] + cut, ranges[axis][1] - cut];
            }
        }
        *budget = budget.saturating_sub((counts[0] * counts[1]) as u32);
        let [[first, last], [first_row, last_row]] = ranges;
        if first > last || first_row > last_row {
            return whole;
        }

        let mut line = |start: i64, step: usize, cell: &dyn Fn(i64) -> [i64; 2]| {
            (start..=last).step_by(step).for_each(|at| visit(cell(at).map(|side| side as i32)))
        };
        for row in first_row..=last_row {
            match self.kind {
                Kind::Orthogonal { backward } => {
                    let y = if backward[1] { first_row + last_row - row } else { row };
                    line(first, 1, &|x| [if backward[0] { first + last - x } else { x }, y]);
                }
                Kind::Isometric => {
                    line(first + ((first + row) & 1), 2, &|across| [(row + across) / 2, (row - across) / 2])
                }
                Kind::Staggered { axis: 1, .. } => line(first, 1, &|x| [x, row]),
                // The columns that are not moved down are farther back.
                Kind::Staggered { even, .. } => [even, !even]
                    .into_iter()
                    .for_each(|odd| line(first + ((first + i64::from(odd)) & 1), 2, &|x| [x, row])),
            }
        }
        whole
    }
}
