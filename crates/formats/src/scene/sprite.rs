//! `[[sprite]]`: how it looks, and which other parts it has.

use multiplane_core::{Blend, CameraZone, Drift, Image, Key, Sprite, Transform};

use super::{
    GridData,
    control::Control,
    grid, material,
    motion::{MotionLook, Movement},
    placement::Placement,
    reader::{FILTERS, Reader},
    sheet::Sheet,
    value::{Table, Value},
};
use crate::{Item, problem::Result};

pub(super) const KEYS: &[&str] = &[
    "name", "layer", "image", "region", "sheet", "frame", "animation", "moving", "faces", "color", "size", "anchor",
    "flip", "rotation", "scale", "z", "blend", "filter", "visible", "sub_pixel", "position", "positions", "cell",
    "cells", "blocks", "scatter", "grid", "velocity", "path", "control", "drift", "image_layer", "material",
];

/// One `[[sprite]]` table, which can stand for many copies.
#[derive(Clone, Debug)]
pub(crate) struct SpriteDefinition {
    /// Its copies have the keys from this one on.
    first_key: Key,
    count: usize,
    pub sprite: Sprite,
    transform: Transform,
    drift: Option<Drift>,
    still: bool,
    pub is_named: bool,
    pub placement: Placement,
    /// The index of the grid whose every cell has these copies.
    pub grid: Option<usize>,
    pub movement: Option<Movement>,
    pub look: MotionLook,
    /// Whether its position is kept inside a world that wraps.
    pub wraps: bool,
    pub control: Option<Control>,
}

impl SpriteDefinition {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (self.first_key.0..).take(self.count).map(Key)
    }

    /// Its copies, cell by cell if it is in one of `grids`.
    pub fn copies(&self, grids: &[GridData]) -> impl Iterator<Item = Item> {
        let per_cell = self.placement.count();
        self.keys().enumerate().map(move |(index, key)| match self.grid {
            Some(grid) => {
                let GridData { grid, first_cells, .. } = &grids[grid];
                let cell = grid.recycled(first_cells[index / per_cell]);
                self.copy(key, index % per_cell, cell, grid.cell_center(cell))
            }
            None => self.copy(key, index, [0; 2], [0.0; 2]),
        })
    }

    fn copy(&self, key: Key, number: usize, cell: [i64; 2], center: [f64; 2]) -> Item {
        let mut transform = self.transform;
        let mut sprite = self.sprite;
        let mut phase = 0.0;
        match &self.placement {
            Placement::Points(points) => transform.position = [0, 1].map(|axis| center[axis] + points[number][axis]),
            Placement::Scatter(scatter) => {
                phase = scatter.place(number as u32, cell, center, &mut transform, &mut sprite)
            }
        }
        let animation =
            self.look.standing.as_ref().map(|animation| animation.clone().with_start(-phase * animation.duration()));
        Item {
            sprite: Some(sprite),
            animation,
            drift: self.drift.map(Box::new),
            still: self.still,
            ..Item::new(key, transform)
        }
    }
}

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let sheet = Sheet::read(reader, table)?;
    let animation = |value: Value<'_>| Sheet::of(sheet.as_ref(), value)?.animation(value);
    let (standing, moving) = (table.get("animation", animation)?, table.get("moving", animation)?);
    let frame = table.get("frame", |frame| Sheet::of(sheet.as_ref(), frame)?.frame(frame))?;
    let frame = frame.or_else(|| sheet.as_ref()?.cell(0));
    let sprite = appearance(reader, table, frame.zip(sheet.as_ref().map(|sheet| sheet.anchor)))?;

    let mut transform = Transform::default();
    table.set("rotation", &mut transform.rotation, Value::angle)?;
    table.set("scale", &mut transform.scale, |scale| scale.both(|factor| factor.within(-1e6..=1e6)))?;
    let size = [0, 1].map(|axis| (sprite.size[axis] * transform.scale[axis]).abs());
    let drift = table.get("drift", |drift| read_drift(drift, size))?;
    let movement = Movement::read(table, reader.scene.walkable.as_ref())?;
    let faces_right = table.get("faces", |side| side.choice(&[("left", false), ("right", true)]))?;

    let grid = table.get("grid", |name| grid::named(&reader.scene.grids, name))?;
    let placement = Placement::read(reader, table, sheet.as_ref(), transform.scale)?;
    let cells = grid.map_or(1, |grid| reader.scene.grids[grid].first_cells.len());
    let count = cells.saturating_mul(placement.count());
    reader.check_room(table, count)?;
    let first_key = reader.take_keys(count);
    if let Some(name) = table.value("name") {
        if count != 1 {
            return Err(name.problem("only a sprite with one place can have a name"));
        }
        reader.name_sprite(name, first_key)?;
    }

    reader.scene.sprites.push(SpriteDefinition {
        first_key,
        count,
        sprite,
        transform,
        drift,
        still: movement.is_none(),
        is_named: table.value("name").is_some(),
        placement,
        grid,
        // On a repeating layer it would wrap at the layer's period, and a camera that follows it would jump.
        wraps: movement.is_some() && reader.stage.layers[sprite.layer].repeat.period == [0.0; 2],
        movement,
        look: MotionLook { faces_right, standing, moving },
        control: None,
    });
    Ok(())
}

/// Reads the `control` of the sprite with this index. Its marker may be a later sprite, so this is a second pass.
pub(super) fn add_control(reader: &mut Reader<'_>, table: &Table<'_>, index: usize) -> Result<()> {
    let Some(control) = table.get("control", |control| Control::read(control, reader))? else { return Ok(()) };
    let scene = &mut reader.scene;
    scene.sprites[index].control = Some(control);

    // A marker moves to each click, so it is not scenery.
    let Some(marker) = control.marker else { return Ok(()) };
    if let Some(object) = scene.map.as_mut().and_then(|map| map.items.get_mut(marker.0 as usize)) {
        object.still = false;
    } else {
        let after = scene.sprites.partition_point(|sprite| sprite.first_key <= marker);
        scene.sprites[after - 1].still = false;
    }
    Ok(())
}

/// `image` comes with its usual anchor.
fn appearance(reader: &Reader<'_>, table: &Table<'_>, image: Option<(Image, [f32; 2])>) -> Result<Sprite> {
    const BLENDS: &[(&str, Blend)] =
        &[("normal", Blend::Normal), ("add", Blend::Add), ("multiply", Blend::Multiply), ("screen", Blend::Screen)];
    let mut sprite = match (image, table.get("color", Value::color)?, table.get("size", Value::size)?) {
        (Some((image, anchor)), ..) => Sprite::new(image).with_anchor(anchor),
        (None, Some(color), Some(size)) => Sprite::solid(color, size),
        // With no look at all it is a point for cameras to follow.
        (None, None, None) if table.value("name").is_some() => Sprite::solid([0; 4].into(), [0.0; 2]),
        _ => return Err(table.problem("a sprite needs an image, or a color and a size")),
    };
    table.set("layer", &mut sprite.layer, |name| reader.layer_named(name))?;
    table.set("color", &mut sprite.color, Value::color)?;
    table.set("size", &mut sprite.size, Value::size)?;
    table.set("anchor", &mut sprite.anchor, |anchor| anchor.pair(|side| Ok(side.within(-1e3..=1e3)? as f32)))?;
    table.set("flip", &mut sprite.flip, |flip| flip.pair(Value::flag))?;
    table.set("z", &mut sprite.z, |z| Ok(z.number()? as f32))?;
    table.set("blend", &mut sprite.blend, |blend| blend.choice(BLENDS))?;
    table.set("material", &mut sprite.material, |name| material::named(reader, name))?;
    table.set("visible", &mut sprite.visible, Value::flag)?;
    table.set("sub_pixel", &mut sprite.sub_pixel, Value::flag)?;
    sprite.filter = table.get("filter", |filter| filter.choice(FILTERS))?;
    Ok(sprite)
}

fn read_drift(value: Value<'_>, sprite_size: [f64; 2]) -> Result<Drift> {
    let table = value.table(&["move_zone", "camera_zone", "half_life"])?;
    let zone = table.get("camera_zone", |zone| zone.pair(Value::amount))?;
    let drift = Drift::new(
        table.need("move_zone", Value::point)?,
        zone.map_or(CameraZone::InSight(sprite_size), CameraZone::Fixed),
    );
    Ok(drift.with_half_life(table.get("half_life", Value::amount)?.unwrap_or_default()))
}
