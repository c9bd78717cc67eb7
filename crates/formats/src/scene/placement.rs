//! Where the copies of a sprite stand: listed, in isometric cells, scattered, or in each cell of a recycled grid.

use std::sync::Arc;

use multiplane_core::{
    Attached, GridCell, Image, Look, Rect, Sprite, Stage, Transform,
    hecs::{Entity, EntityBuilder, World},
    systems,
};
use oorandom::Rand64;

use super::{
    loader::Loader,
    sprite::Sheet,
    town::Town,
    value::{Table, Value},
};
use crate::problem::{Result, unknown};

pub(super) struct Place {
    pub transform: Transform,
    /// How far into its animation it starts, from 0 to 1.
    pub phase: f64,
    sprite: Sprite,
    cell: Option<Entity>,
    stock: Option<Stock>,
}

impl Place {
    pub fn add_to(&self, parts: &mut EntityBuilder) {
        parts.add_bundle((self.transform, self.sprite));
        if let Some(cell) = self.cell {
            parts.add(Attached(cell));
        }
        if let Some(stock) = &self.stock {
            parts.add(stock.clone());
        }
    }
}

struct Scatter {
    count: u32,
    area: Rect,
    seed: u32,
    scale: [f64; 2],
    frames: Vec<Image>,
    flips: bool,
    original: Transform,
}

/// One scattered sprite of a grid cell. It is placed afresh whenever the cell is recycled.
#[derive(Clone)]
struct Stock {
    scatter: Arc<Scatter>,
    number: u32,
}

pub(super) fn read(
    loader: &mut Loader<'_>,
    table: &Table<'_>,
    sheet: Option<&Sheet>,
    original: Transform,
    sprite: Sprite,
) -> Result<Vec<Place>> {
    let hosts = hosts(loader, table)?;
    let at = |position: [f64; 2], cell: Option<Entity>| Place {
        transform: Transform { position, ..original },
        phase: 0.0,
        sprite,
        cell,
        stock: None,
    };
    let placing = table.one_of(&["position", "positions", "cell", "cells", "scatter"])?;
    if let Some(blocks) = table.value("blocks").filter(|_| !matches!(placing, Some(("cell" | "cells", _)))) {
        return Err(blocks.problem("only a sprite that is placed by cell or cells can block"));
    }
    let mut places = Vec::new();
    if let Some(("scatter", value)) = placing {
        let scatter = Arc::new(Scatter::read(value, sheet, original, loader.spawner.count() as u32)?);
        loader.make_room(table, hosts.len().saturating_mul(scatter.count as usize))?;
        for (host, number) in hosts.iter().flat_map(|host| (0..scatter.count).map(move |number| (host, number))) {
            let (mut place, stock) = (at(host.center, host.entity), Stock { scatter: scatter.clone(), number });
            place.phase = stock.place(host.cell, host.center, &mut place.transform, &mut place.sprite);
            places.push(Place { stock: host.entity.map(|_| stock), ..place });
        }
        return Ok(places);
    }
    let points = match placing {
        None => vec![[0.0; 2]],
        Some(("position", point)) => vec![point.point()?],
        Some(("positions", points)) => points.list(Value::point)?,
        Some(("cell", cell)) => vec![Town::place(loader.scene.town.as_mut(), cell, table.value("blocks"))?],
        Some((_, cells)) => cells.list(|cell| Town::place(loader.scene.town.as_mut(), cell, table.value("blocks")))?,
    };
    loader.make_room(table, hosts.len().saturating_mul(points.len()))?;
    for host in &hosts {
        places.extend(points.iter().map(|[x, y]| at([host.center[0] + x, host.center[1] + y], host.entity)));
    }
    Ok(places)
}

/// What positions are measured from: a grid's cell, or the origin.
#[derive(Default)]
struct Host {
    entity: Option<Entity>,
    cell: [i64; 2],
    center: [f64; 2],
}

fn hosts(loader: &Loader<'_>, table: &Table<'_>) -> Result<Vec<Host>> {
    let Some(name) = table.value("grid") else { return Ok(vec![Host::default()]) };
    let (text, known) = (name.text()?, loader.grids.iter().map(|(name, _)| name.as_str()));
    let grid = loader.grids.iter().find(|(other, _)| other == text);
    let (_, cells) = grid.ok_or_else(|| name.problem(unknown("grid", text, known)))?;
    let view = loader.spawner.world.view::<(&GridCell, &Transform)>();
    let host = |&entity: &Entity| {
        view.get(entity).map(|(at, transform)| Host { entity: Some(entity), cell: at.cell, center: transform.position })
    };
    Ok(cells.iter().filter_map(host).collect())
}

impl Scatter {
    fn read(value: Value<'_>, sheet: Option<&Sheet>, original: Transform, default_seed: u32) -> Result<Self> {
        let table = value.table(&["count", "area", "seed", "scale", "frames", "flip"])?;
        let frames = table.get("frames", |frames| frames.list(|frame| Sheet::of(sheet, frame)?.frame(frame)))?;
        Ok(Self {
            count: table.need("count", |count| count.count(0..=1_000_000))?,
            area: table.need("area", Value::rect)?,
            seed: table.get("seed", |seed| seed.count(0..=u32::MAX))?.unwrap_or(default_seed),
            scale: table.get("scale", Value::size)?.unwrap_or([1.0; 2]),
            frames: frames.unwrap_or_default(),
            flips: table.get("flip", Value::flag)?.unwrap_or(false),
            original,
        })
    }
}

impl Stock {
    /// The same cell always gets the same things, so a place looks as it was left. Returns an animation phase.
    fn place(&self, cell: [i64; 2], center: [f64; 2], transform: &mut Transform, sprite: &mut Sprite) -> f64 {
        let Scatter { area, seed, scale, ref frames, flips, original, .. } = *self.scatter;
        let keys = [self.number.into(), cell[0].cast_unsigned(), cell[1].cast_unsigned()];
        let mut random = keys.into_iter().fold(Rand64::new(seed.into()), |mut random, key| {
            Rand64::new(u128::from(random.rand_u64()) << 64 | u128::from(key))
        });
        let mut between = |low: f64, high: f64| low + (high - low) * random.rand_float();
        transform.position = [0, 1].map(|axis| center[axis] + between(area.min[axis], area.max[axis]));
        let (scale, mirrored) = (between(scale[0], scale[1]), between(0.0, 1.0) < 0.5 && flips);
        transform.scale = [original.scale[0] * if mirrored { -scale } else { scale }, original.scale[1] * scale];
        if let Some(&frame) = frames.get(between(0.0, frames.len() as f64) as usize) {
            sprite.look = Look::Image(frame);
        }
        between(0.0, 1.0)
    }
}

/// Gives the cells that were just recycled the things that belong at their new places.
pub(super) fn restock(world: &mut World, stage: &mut Stage) {
    if stage.reports().recycled.is_empty() {
        return;
    }
    let moved: Vec<Entity> = stage.reports().jumps.iter().map(|jump| jump.entity).collect();
    for entity in moved {
        let Ok(&Attached(host)) = world.query_one_mut::<&Attached>(entity) else { continue };
        let Ok((&GridCell { cell, .. }, &Transform { position, .. })) =
            world.query_one_mut::<(&GridCell, &Transform)>(host)
        else {
            continue;
        };
        if let Ok((stock, transform, sprite)) = world.query_one_mut::<(&Stock, &mut Transform, &mut Sprite)>(entity) {
            stock.place(cell, position, transform, sprite);
            stage.touch(entity);
        }
    }
    systems::index_still::<Transform>(world, stage);
}
