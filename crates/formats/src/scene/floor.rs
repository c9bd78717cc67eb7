//! Reads a scene's `[[floor]]` tables, and the keys that make a floor or a layer water.

use multiplane_core::{Floor, Water};

use super::{Reader, Table, Value, reader::FILTERS, sheet::Sheet};
use crate::problem::Result;

const KEYS: &[&str] = &["y", "depth", "image", "region", "color", "tile", "flow", "offset", "filter", "layer"];
pub(super) const WATER_KEYS: &[&str] = &["reflect", "ripple", "wavelength", "ripple_rate", "current"];
const FLOOR_LIMIT: usize = 16;

pub(super) fn add_all(reader: &mut Reader<'_>, root: &Table<'_>) -> Result<()> {
    for table in &root.at_most(FLOOR_LIMIT, "floor", &[KEYS, WATER_KEYS].concat())? {
        let floor = read(reader, table)?;
        let key = reader.take_keys_for("floor", 1);
        reader.scene.floors.push((key, floor));
    }
    Ok(())
}

fn read(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Floor> {
    let depths = |value: Value<'_>| match value.depths(|depth| depth.within(0.0..=0.0).or_else(|_| depth.depth()))? {
        [near, far] if near < far => Ok([near, far]),
        _ => Err(value.must_be("a near depth and a greater far depth in [ ]")),
    };
    let mut floor = Floor::new(table.need("y", Value::number)?, table.need("depth", depths)?);
    floor.image = Sheet::read(reader, table)?.map(|sheet| sheet.image);
    floor.water = water(table)?;
    if floor.image.is_none() {
        if let Some(value) = ["tile", "flow", "offset", "filter"].into_iter().find_map(|key| table.value(key)) {
            return Err(value.problem("this key needs the floor to have an image"));
        }
        if table.value("color").is_none() {
            return Err(table.problem("a floor needs an image or a color"));
        }
    }
    floor.filter = table.get("filter", |filter| filter.choice(FILTERS))?;
    table.set("color", &mut floor.color, Value::color)?;
    table.set("tile", &mut floor.tile, Value::size)?;
    table.set("flow", &mut floor.flow, Value::point)?;
    table.set("offset", &mut floor.offset, Value::point)?;
    table.set("layer", &mut floor.layer, |name| reader.layer_named(name))?;
    Ok(floor)
}

pub(super) fn water(table: &Table<'_>) -> Result<Option<Water>> {
    let Some(reflect) = table.get("reflect", Value::fraction)? else {
        return match WATER_KEYS.iter().find_map(|key| table.value(key)) {
            Some(value) => Err(value.problem("ripples move a reflection, so this key needs the key \"reflect\"")),
            None => Ok(None),
        };
    };
    let mut water = Water::new(reflect);
    table.set("ripple", &mut water.ripple, |ripple| ripple.within(0.0..=1e6))?;
    table.set("wavelength", &mut water.wavelength, Value::length)?;
    table.set("ripple_rate", &mut water.rate, |rate| rate.within(0.0..=1e3))?;
    table.set("current", &mut water.current, Value::point)?;
    Ok(Some(water))
}
