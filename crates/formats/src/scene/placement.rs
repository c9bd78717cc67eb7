//! Reads the keys that place the copies of a sprite: at listed points, in isometric cells, or scattered.

use std::sync::Arc;

use super::{Placement, Reader, Scatter, Table, Value, WalkableGrid, sheet::Sheet};
use crate::problem::Result;

impl Placement {
    pub(super) fn read(
        reader: &mut Reader<'_>,
        table: &Table<'_>,
        sheet: Option<&Sheet>,
        scale: [f64; 2],
    ) -> Result<Self> {
        let given = table.one_of(&["position", "positions", "cell", "cells", "scatter"])?;
        let blocks = table.value("blocks");
        if let Some(blocks) = blocks
            && !matches!(given, Some(("cell" | "cells", _)))
        {
            return Err(blocks.problem("only a sprite that is placed by cell or cells can block"));
        }
        let default_seed = reader.next_key().0 as u32;
        let mut in_cell = |cell| WalkableGrid::place(reader.scene.walkable.as_mut(), cell, blocks);
        Ok(match given {
            None => Self::Points(vec![[0.0; 2]]),
            Some(("position", point)) => Self::Points(vec![point.point()?]),
            Some(("positions", points)) => Self::Points(points.list(Value::point)?),
            Some(("cell", cell)) => Self::Points(vec![in_cell(cell)?]),
            Some(("cells", cells)) => Self::Points(cells.list(in_cell)?),
            Some((_, scatter)) => Self::Scatter(Arc::new(Scatter::read(scatter, sheet, scale, default_seed)?)),
        })
    }
}

impl Scatter {
    fn read(value: Value<'_>, sheet: Option<&Sheet>, base_scale: [f64; 2], default_seed: u32) -> Result<Self> {
        let table = value.table(&["count", "area", "seed", "scale", "frames", "flip"])?;
        let frames = table.get("frames", |frames| frames.list(|frame| Sheet::of(sheet, frame)?.frame(frame)))?;
        Ok(Self {
            count: table.need("count", |count| count.count(0..=1_000_000))?,
            area: table.need("area", Value::rect)?,
            seed: table.get("seed", |seed| seed.count(0..=u32::MAX))?.unwrap_or(default_seed),
            scale: table.get("scale", Value::size)?.unwrap_or([1.0; 2]),
            frames: frames.unwrap_or_default(),
            flips: table.get("flip", Value::flag)?.unwrap_or(false),
            base_scale,
        })
    }
}
