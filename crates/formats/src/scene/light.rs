//! Reads a scene's `[[light]]` tables.

use multiplane_core::{Color, Key, Light};

use super::{LightData, Reader, Table, Value, sheet::Sheet};
use crate::{map::lighting, problem::Result};

const KEYS: &[&str] = &[
    "layer", "depth", "position", "positions", "on", "radius", "color", "intensity", "reach", "cone", "direction",
    "spin", "image", "region", "flicker", "flicker_rate", "seed", "shadows", "softness",
];

pub(super) fn add_all(reader: &mut Reader<'_>, root: &Table<'_>) -> Result<()> {
    for table in &root.tables("light", KEYS)? {
        let on = table.get("on", |name| reader.sprite_named(name))?;
        let mut light = read(reader, table)?;
        let layer = table.get("layer", |name| reader.layer_named(name))?;
        light.layer = layer.or(on.and_then(|sprite| reader.layer_of(sprite))).unwrap_or(light.layer);
        if reader.stage.layers[light.layer].screen_anchor.is_some() {
            return Err(table.problem("a layer that is fixed to the screen cannot have a light"));
        }
        let positions = match table.one_of(&["position", "positions"])? {
            Some(("positions", points)) => points.list(Value::point)?,
            Some((_, point)) => vec![point.point()?],
            None => vec![[0.0; 2]],
        };
        reader.check_key_limit(table, positions.len())?;
        let seed = table.get("seed", |seed| seed.count(0..=u32::MAX))?.unwrap_or(reader.scene.lights.len() as u32);
        let first_key = reader.take_keys_for("light", positions.len());
        for (position, number) in positions.into_iter().zip(0..) {
            let light = light.with_position(position).with_seed(seed.wrapping_add(number));
            let key = Key(first_key.0 + u64::from(number));
            reader.scene.lights.push(LightData { key, on, light });
        }
    }
    if let Some(map) = &mut reader.scene.map {
        let of_map = map.items.iter().filter_map(|item| item.light.as_deref());
        if reader.scene.lights.iter().map(|data| &data.light).chain(of_map).any(|light| light.shadows) {
            lighting::add_occluders(map, reader.stage.y_up, |layer| reader.casts_shadow.get(&layer).copied());
        }
    }
    Ok(())
}

fn read(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Light> {
    let color = table.get("color", Value::color)?.unwrap_or(Color::WHITE);
    let mut light = Light::new(color, table.need("radius", Value::length)?);
    light.depth = table.get("depth", Value::finite_depth)?;
    light.image = Sheet::read(reader, table)?.map(|sheet| sheet.image);
    table.set("intensity", &mut light.intensity, |intensity| intensity.within(0.0..=100.0))?;
    table.set("reach", &mut light.reach, |reach| reach.within(0.0..=1e6))?;
    table.set("cone", &mut light.cone, |cone| cone.within(1.0..=360.0).map(f64::to_radians))?;
    table.set("direction", &mut light.direction, Value::angle)?;
    table.set("spin", &mut light.spin, |spin| spin.within(-1e5..=1e5).map(f64::to_radians))?;
    table.set("flicker", &mut light.flicker, Value::fraction)?;
    table.set("flicker_rate", &mut light.flicker_rate, |rate| rate.within(0.0..=1e3))?;
    table.set("shadows", &mut light.shadows, Value::flag)?;
    table.set("softness", &mut light.softness, |softness| softness.within(0.0..=30.0).map(f64::to_radians))?;
    Ok(light)
}
