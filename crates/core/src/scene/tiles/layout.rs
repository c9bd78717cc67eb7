use arrayvec::ArrayVec;
use glam::DVec2;

use crate::math::{Rect, per_axis, positive_or};

/// Where the cells of a [`TileMap`](crate::TileMap) are, and the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileLayout {
    pub(super) cell: [f64; 2],
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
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
    pub(super) fn pitch(&self) -> [f64; 2] {
        match self.kind {
            Kind::Orthogonal { .. } => self.cell,
            Kind::Isometric => self.cell.map(|side| side / 2.0),
            Kind::Staggered { axis, side, .. } => {
                per_axis(|along| if along == axis { (self.cell[axis] + side) / 2.0 } else { self.cell[along] })
            }
        }
    }
}
