//! Reads a scene's `[[sprite]]` tables: a sprite's appearance, and the keys that place and move the sprite.

use multiplane_core::{Blend, CameraZone, Drift, Image, Sprite, Transform};

use super::{
    MotionAnimation, Movement, Placement, Reader, SpriteControl, SpriteData, Table, Value, grid, material,
    reader::{BLENDS, FILTERS},
    sheet::Sheet,
};
use crate::problem::Result;

pub(super) const KEYS: &[&str] = &[
    "name", "layer", "image", "region", "sheet", "frame", "animation", "moving", "faces", "color", "size", "anchor",
    "flip", "rotation", "scale", "z", "blend", "filter", "visible", "sub_pixel", "position", "positions", "cell",
    "cells", "blocks", "scatter", "grid", "velocity", "path", "control", "drift", "image_layer", "material", "depth",
    "lit", "casts_shadow", "camera",
];

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let sheet = Sheet::read(reader, table)?;
    let animation = |value: Value<'_>| Sheet::of(sheet.as_ref(), value)?.animation(value);
    let standing = table.get("animation", animation)?;
    let moving = table.get("moving", animation)?;
    let frame = table.get("frame", |frame| Sheet::of(sheet.as_ref(), frame)?.frame(frame))?;
    let frame = frame.or_else(|| sheet.as_ref()?.cell(0));
    let sprite = appearance(reader, table, frame.zip(sheet.as_ref().map(|sheet| sheet.anchor)))?;

    let mut transform = Transform::default();
    table.set("rotation", &mut transform.rotation, Value::angle)?;
    table.set("scale", &mut transform.scale, |scale| scale.both(|factor| factor.within(-1e6..=1e6)))?;
    let size = [0, 1].map(|axis| (sprite.size[axis] * transform.scale[axis]).abs());
    let drift = table.get("drift", |drift| read_drift(drift, size))?;
    let movement = Movement::read(table, reader.scene.walkable.as_ref())?;
    let depth = table.get("depth", |depth| depth.depths(Value::finite_depth))?;
    if let Some(value) = table.value("depth").filter(|value| value.is_list() && table.value("scatter").is_none()) {
        return Err(value.problem("only a scatter can have a range of depths"));
    }
    let changes_depth =
        matches!(&movement, Some(Movement::Path(path)) if path.waypoints.iter().any(|to| to.depth.is_some()));
    let depth = depth.or(changes_depth.then_some([1.0; 2]));
    let casts_shadow = table.get("casts_shadow", Value::flag)?;
    let faces_right = table.get("faces", |side| side.choice(&[("left", false), ("right", true)]))?;

    let grid = table.get("grid", |name| grid::named(&reader.scene.grids, name))?;
    let placement = Placement::read(reader, table, sheet.as_ref(), transform.scale)?;
    let cells = grid.map_or(1, |grid| reader.scene.grids[grid].first_cells.len());
    let count = cells.saturating_mul(placement.count());
    reader.check_key_limit(table, count)?;
    let first_key = reader.take_keys_for("sprite", count);
    if let Some(name) = table.value("name") {
        if count != 1 {
            return Err(name.problem("only a sprite with one place can have a name"));
        }
        reader.name_sprite(name, first_key)?;
    }

    reader.scene.sprite_tables.push(SpriteData {
        first_key,
        count,
        sprite,
        transform,
        drift,
        depth,
        casts_shadow: casts_shadow.or(reader.casts_shadow.get(&sprite.layer).copied()).unwrap_or(false),
        still: movement.is_none() && depth.is_none(),
        name: table.get("name", Value::text)?.map(String::from),
        placement,
        grid,
        // A sprite on a repeating layer is not wrapped, because wrapping at the layer's period would make a following
        // camera jump.
        wraps: movement.is_some() && reader.stage.layers[sprite.layer].repeat.period == [0.0; 2],
        movement,
        animation: MotionAnimation { faces_right, standing, moving },
        control: None,
    });
    Ok(())
}

/// Reads the `control` of the sprite with this index. This is a second pass, since the marker may be a later sprite.
pub(super) fn add_control(reader: &mut Reader<'_>, table: &Table<'_>, index: usize) -> Result<()> {
    let Some(control) = table.get("control", |control| SpriteControl::read(control, reader))? else { return Ok(()) };
    let scene = &mut reader.scene;
    scene.sprite_tables[index].control = Some(control);

    // A marker moves to each click, so the marker must not be treated as still scenery.
    let Some(marker) = control.marker else { return Ok(()) };
    if let Some(object) = scene.map.as_mut().and_then(|map| map.items.get_mut(marker.0 as usize)) {
        object.still = false;
    } else {
        let after = scene.sprite_tables.partition_point(|sprite| sprite.first_key <= marker);
        scene.sprite_tables[after - 1].still = false;
    }
    Ok(())
}

/// Reads the keys that set how a sprite is drawn. `image` is the sprite's image with the image's default anchor.
fn appearance(reader: &Reader<'_>, table: &Table<'_>, image: Option<(Image, [f32; 2])>) -> Result<Sprite> {
    let mut sprite = match (image, table.get("color", Value::color)?, table.get("size", Value::size)?) {
        (Some((image, anchor)), ..) => Sprite::new(image).with_anchor(anchor),
        (None, Some(color), Some(size)) => Sprite::solid(color, size),
        // A named sprite with no image, colour or size is an invisible point for cameras to follow.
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
    if table.get("lit", Value::flag)? == Some(false) && sprite.blend == Blend::Normal {
        sprite.blend = Blend::Unlit;
    }
    table.set("material", &mut sprite.material, |name| material::named(reader, name))?;
    table.set("visible", &mut sprite.visible, Value::flag)?;
    table.set("sub_pixel", &mut sprite.sub_pixel, Value::flag)?;
    sprite.filter = table.get("filter", |filter| filter.choice(FILTERS))?;
    Ok(sprite)
}

fn read_drift(value: Value<'_>, sprite_size: [f64; 2]) -> Result<Drift> {
    let table = value.table(&["move_zone", "camera_zone", "half_life"])?;
    let zone = table.get("camera_zone", |zone| zone.pair(Value::amount))?;
    let zone = zone.map_or(CameraZone::InSight(sprite_size), CameraZone::Fixed);
    let drift = Drift::new(table.need("move_zone", Value::point)?, zone);
    Ok(drift.with_half_life(table.get("half_life", Value::amount)?.unwrap_or_default()))
}
