//! `[isometric]`: a 45-degree map, which of its cells are blocked, and the way round them.

use std::collections::{HashMap, HashSet, VecDeque};

use multiplane_core::Isometric;

use super::value::Value;
use crate::problem::Result;

type Cell = [i64; 2];

#[derive(Debug)]
pub(super) struct Town {
    grid: Isometric,
    size: [i64; 2],
    blocked: HashSet<Cell>,
}

impl Town {
    pub fn read(value: Value<'_>, y_up: bool) -> Result<Self> {
        let table = value.table(&["tile", "size", "origin"])?;
        let [width, height] = table.need("tile", Value::size)?;
        let origin = table.get("origin", Value::point)?.unwrap_or_default();
        let grid = Isometric::new([width, if y_up { -height } else { height }]).with_origin(origin);
        let size = table.need("size", |size| size.pair(|side| side.whole(1..=1024)))?;
        Ok(Self { grid, size, blocked: HashSet::new() })
    }

    /// The middle of a cell, which may be fractional.
    pub fn point(town: Option<&Self>, cell: Value<'_>) -> Result<[f64; 2]> {
        let town = town.ok_or_else(|| cell.problem("cells need an [isometric] table"))?;
        Ok(town.grid.to_world(cell.point()?.map(|coordinate| coordinate + 0.5)))
    }

    /// The middle of the cells that a sprite stands on, which it blocks if it has a footprint.
    pub fn place(town: Option<&mut Self>, cell: Value<'_>, footprint: Option<Value<'_>>) -> Result<[f64; 2]> {
        let point = Self::point(town.as_deref(), cell)?;
        let (Some(town), Some(footprint)) = (town, footprint) else { return Ok(point) };
        let ([across, down], [x, y]) = (footprint.pair(|side| side.whole(1..=64))?, town.grid.cell_at(point));
        for cell in
            (0..down).flat_map(|row| (0..across).map(move |column| [x.saturating_add(column), y.saturating_add(row)]))
        {
            if town.is_open(cell) {
                town.blocked.insert(cell);
            }
        }
        let [x, y] = cell.point()?;
        Ok(town.grid.to_world([x + across as f64 / 2.0, y + down as f64 / 2.0]))
    }

    fn is_open(&self, cell: Cell) -> bool {
        (0..2).all(|axis| (0..self.size[axis]).contains(&cell[axis])) && !self.blocked.contains(&cell)
    }

    /// As much of a short move as is possible, sliding along whatever is in the way.
    pub fn slide(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        if !self.is_open(self.grid.cell_at(from)) {
            return to;
        }
        let (mut now, wanted) = (self.grid.to_cells(from), self.grid.to_cells(to));
        for axis in 0..2 {
            let mut next = now;
            next[axis] = wanted[axis];
            if self.is_open(self.grid.cell_at(self.grid.to_world(next))) {
                now = next;
            }
        }
        self.grid.to_world(now)
    }

    /// The corners of a walk to the reachable cell that is nearest to `to`.
    pub fn route(&self, from: [f64; 2], to: [f64; 2]) -> Vec<[f64; 2]> {
        const STEPS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
        let (start, goal) = (self.grid.cell_at(from), self.grid.cell_at(to));
        let remoteness = |[x, y]: Cell| (x as f64 - goal[0] as f64).hypot(y as f64 - goal[1] as f64);
        let (mut came_from, mut frontier, mut best) = (HashMap::from([(start, start)]), VecDeque::from([start]), start);
        while let Some(cell) = frontier.pop_front().filter(|_| best != goal) {
            if remoteness(cell) < remoteness(best) {
                best = cell;
            }
            for next in STEPS.map(|[x, y]| [cell[0].saturating_add(x), cell[1].saturating_add(y)]) {
                if self.is_open(next) && !came_from.contains_key(&next) {
                    came_from.insert(next, cell);
                    frontier.push_back(next);
                }
            }
        }
        let cells = std::iter::successors(Some(best), |cell| (*cell != start).then(|| came_from[cell]));
        let mut ahead: Vec<[f64; 2]> = cells.map(|cell| self.grid.cell_center(cell)).collect();

        // Going straight to the farthest point in plain view takes the staircase out of the walk.
        let (mut corners, mut here) = (Vec::new(), from);
        while let Some(mut corner) = ahead.pop() {
            while let Some(farther) = ahead.pop_if(|farther| self.is_clear(here, *farther)) {
                corner = farther;
            }
            corners.push(corner);
            here = corner;
        }
        corners
    }

    fn is_clear(&self, from: [f64; 2], to: [f64; 2]) -> bool {
        const BERTH: f64 = 0.3;
        let ([x, y], [end_x, end_y]) = (self.grid.to_cells(from), self.grid.to_cells(to));
        let steps = ((end_x - x).hypot(end_y - y) / BERTH).ceil().min(1e4);
        (1..=steps as u32).map(|step| f64::from(step) / steps).all(|part| {
            let point = [x + (end_x - x) * part, y + (end_y - y) * part];
            let corners = [[-BERTH, -BERTH], [-BERTH, BERTH], [BERTH, -BERTH], [BERTH, BERTH]];
            corners.iter().all(|offset| self.is_open([0, 1].map(|axis| (point[axis] + offset[axis]).floor() as i64)))
        })
    }
}
