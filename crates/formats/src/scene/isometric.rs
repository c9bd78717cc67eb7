//! Reads a scene's `[isometric]` table, and records which cells of the isometric grid are blocked.

use std::collections::HashSet;

use multiplane_core::Isometric;

use super::{Value, WalkableGrid};
use crate::problem::Result;

impl WalkableGrid {
    pub(super) fn read(value: Value<'_>, y_up: bool) -> Result<Self> {
        let table = value.table(&["tile", "size", "origin"])?;
        let [width, height] = table.need("tile", Value::size)?;
        let origin = table.get("origin", Value::point)?.unwrap_or_default();
        let grid = Isometric::new([width, if y_up { -height } else { height }]).with_origin(origin);
        let size = table.need("size", |size| size.pair(|side| side.whole(1..=1024)))?;
        Ok(Self { grid, size, blocked: HashSet::new() })
    }

    /// Reads a cell's coordinates, which may be fractional, and returns the cell's centre in the world.
    pub(super) fn point(walkable: Option<&Self>, cell: Value<'_>) -> Result<[f64; 2]> {
        let walkable = walkable.ok_or_else(|| cell.problem("cells need an [isometric] table"))?;
        Ok(walkable.grid.to_world(cell.point()?.map(|coordinate| coordinate + 0.5)))
    }

    /// Returns the centre of the cells that a sprite stands on. A sprite with a footprint blocks those cells.
    pub(super) fn place(
        walkable: Option<&mut Self>,
        cell: Value<'_>,
        footprint: Option<Value<'_>>,
    ) -> Result<[f64; 2]> {
        let point = Self::point(walkable.as_deref(), cell)?;
        let Some(walkable) = walkable else { return Ok(point) };
        let Some(footprint) = footprint else { return Ok(point) };
        let [across, down] = footprint.pair(|side| side.whole(1..=64))?;
        let [x, y] = walkable.grid.cell_at(point);
        for row in 0..down {
            for column in 0..across {
                let covered = [x.saturating_add(column), y.saturating_add(row)];
                if walkable.is_open(covered) {
                    walkable.blocked.insert(covered);
                }
            }
        }
        let [x, y] = cell.point()?;
        Ok(walkable.grid.to_world([x + across as f64 / 2.0, y + down as f64 / 2.0]))
    }
}
