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
    /// Rows or columns that interlock. `axis` is 1 for rows and 0 for columns. `side` is the length of a hexagon's
    /// straight sides, or 0 for diamonds.
    Staggered {
        axis: usize,
        even: bool,
        side: f64,
    },
}

impl TileLayout {
    /// Creates a layout of rectangular cells of this size, with cell (0, 0) at the top left.
    pub fn orthogonal(cell: [f64; 2]) -> Self {
        Self { cell: cell.map(|side| positive_or(side, 1.0)), kind: Kind::Orthogonal { backward: [false; 2] } }
    }

    /// Creates a layout of diamond cells of this size, arranged as in [`Isometric`](crate::Isometric).
    pub fn isometric(cell: [f64; 2]) -> Self {
        Self { kind: Kind::Isometric, ..Self::orthogonal(cell) }
    }

    /// Creates a layout in which every odd row, or with `even` every even row, is shifted right by half a cell. With a
    /// `side` of 0 the cells are diamonds. Otherwise the cells are hexagons whose vertical sides are that long.
    pub fn staggered_rows(cell: [f64; 2], side: f64, even: bool) -> Self {
        Self { kind: Kind::Staggered { axis: 1, even, side: positive_or(side, 0.0) }, ..Self::orthogonal(cell) }
    }

    /// Like [`staggered_rows`](Self::staggered_rows), but every other column is shifted down by half a cell.
    pub fn staggered_columns(cell: [f64; 2], side: f64, even: bool) -> Self {
        Self { kind: Kind::Staggered { axis: 0, even, side: positive_or(side, 0.0) }, ..Self::orthogonal(cell) }
    }

    /// Sets whether an orthogonal grid's columns are drawn from the right, and its rows from the bottom. The order
    /// matters only where tiles overlap.
    #[must_use]
    pub fn with_backward(self, backward: [bool; 2]) -> Self {
        let kind = if let Kind::Orthogonal { .. } = self.kind { Kind::Orthogonal { backward } } else { self.kind };
        Self { kind, ..self }
    }

    /// Returns a cell's bounding box, relative to the map's position, with y down.
    #[inline]
    pub fn cell_box(&self, cell: [i32; 2]) -> Rect {
        let [x, y] = cell.map(f64::from);
        let pitch = self.pitch();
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
        let middle = DVec2::from(self.cell_box(cell).center());
        let [x, y] = self.cell.map(|side| side / 2.0);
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

    /// Returns the cell that contains a point. The point is relative to the map's position, with y down.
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
                // The pointed tips of the previous row or column reach into this one, so the point may be in that
                // neighbour.
                let line = floor(steps)[axis];
                let corners = self.corners(in_line(line));
                let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let is_inside = edges.all(|(&from, &to)| (to - from).perp_dot(point - from) >= 0.0);
                let is_in_tip = point[axis] < self.cell_box(in_line(line)).center()[axis];
                in_line(if is_in_tip && !is_inside { line.saturating_sub(1) } else { line })
            }
        }
    }

    /// Whether a cell and a rectangle overlap. Touching at an edge does not count.
    pub(super) fn overlaps(&self, cell: [i32; 2], rect: &Rect) -> bool {
        let corners = self.corners(cell);
        // Separating axis test: two convex shapes are apart only if one shape lies wholly outside an edge of the other.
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
