//! Reads a scene's `[[grid]]` tables.

use multiplane_core::Grid;

use super::{GridData, Reader, Table, Value};
use crate::problem::{Result, quoted};

pub(super) const KEYS: &[&str] = &["name", "size", "cell", "center", "margin", "follow"];

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let name = table.need("name", Value::text)?;
    if reader.scene.grids.iter().any(|other| other.name == name) {
        return Err(table.problem(format!("there is a grid named {} already", quoted(name))));
    }
    let size = table.get("size", |size| size.pair(|side| side.count(1..=256)))?.unwrap_or([3, 3]);
    let grid = Grid::new(size.map(|side| side as u16), table.need("cell", Value::size)?)
        .with_center(table.get("center", Value::point)?.unwrap_or_default())
        .with_margin(table.get("margin", Value::amount)?.unwrap_or_default());
    let first_cells: Vec<_> = grid.cells().collect();
    reader.check_key_limit(table, 1 + first_cells.len())?;
    let key = reader.take_keys(1 + first_cells.len());
    // The target is set once the sprites and cameras have been read.
    reader.scene.grids.push(GridData { name: name.into(), grid, target: key, key, first_cells });
    Ok(())
}

/// The index of the grid with this name.
pub(super) fn named(grids: &[GridData], name: Value<'_>) -> Result<usize> {
    name.look_up("grid", grids.iter().map(|grid| grid.name.as_str()).zip(0..))
}
