//! Where the copies of a sprite stand: at listed points, in isometric cells, or scattered.

use std::sync::Arc;

use multiplane_core::{Image, Look, Rect, Sprite, Transform};
use oorandom::Rand64;

use super::{
    isometric::WalkableGrid,
    reader::Reader,
    sheet::Sheet,
    value::{Table, Value},
};
use crate::problem::Result;

/// Positions are measured from the origin or, for a sprite in a recycled grid, from the centre of each cell.
#[derive(Clone, Debug)]
pub(crate) enum Placement {
    Points(Vec<[f64; 2]>),
    Scatter(Arc<Scatter>),
}

#[derive(Debug)]
pub(crate) struct Scatter {
    count: u32,
    area: Rect,
    seed: u32,
    /// The least and the greatest factor.
    scale: [f64; 2],
    frames: Vec<Image>,
    flips: bool,
    /// The sprite's own scale, which that factor multiplies.
    base_scale: [f64; 2],
}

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

    /// How many copies it places, in each cell if there is a grid.
    pub fn count(&self) -> usize {
        match self {
            Self::Points(points) => points.len(),
            Self::Scatter(scatter) => scatter.count as usize,
        }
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

    /// Gives the copy with this `number` its position, scale and frame. Returns how far into its animation it starts,
    /// from 0 to 1.
    ///
    /// The result depends only on the seed, the number and the cell, so a cell that is revisited looks as it did.
    pub fn place(
        &self,
        number: u32,
        cell: [i64; 2],
        center: [f64; 2],
        transform: &mut Transform,
        sprite: &mut Sprite,
    ) -> f64 {
        let mut random = Rand64::new(self.seed.into());
        for input in [number.into(), cell[0].cast_unsigned(), cell[1].cast_unsigned()] {
            random = Rand64::new(u128::from(random.rand_u64()) << 64 | u128::from(input));
        }
        // Saved scenes depend on the order of these draws, and on each being made even when it is not used.
        let mut between = |low: f64, high: f64| low + (high - low) * random.rand_float();
        transform.position = [0, 1].map(|axis| center[axis] + between(self.area.min[axis], self.area.max[axis]));
        let scale = between(self.scale[0], self.scale[1]);
        let mirrored = between(0.0, 1.0) < 0.5 && self.flips;
        transform.scale = [self.base_scale[0] * if mirrored { -scale } else { scale }, self.base_scale[1] * scale];
        if let Some(&frame) = self.frames.get(between(0.0, self.frames.len() as f64) as usize) {
            sprite.look = Look::Image(frame);
        }
        between(0.0, 1.0)
    }
}
