//! Reads the keys that set a camera's light and colour, and a scene's `[day]`.

use multiplane_core::{ColorTableId, Day, Fog, Grade, Look};

use super::{Reader, Table, Value};
use crate::{files::beside, load_color_table, problem::Result};

/// The keys of a look, which a zone, a cue and a key of the day have.
pub(super) const KEYS: &[&str] = &["ambient", "lights", "fog", "background", "grade"];
const TABLE_LIMIT: usize = 64;
const DAY_KEY_LIMIT: usize = 256;

pub(super) fn read(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<Look> {
    let mut look = Look::default();
    look.ambient = table.get("ambient", Value::color)?;
    look.lights = table.get("lights", |factor| factor.within(0.0..=100.0))?;
    look.fog = table.get("fog", fog)?;
    look.background = table.get("background", Value::color)?;
    look.grade = table.get("grade", |value| grade(reader, value))?;
    Ok(look)
}

pub(super) fn fog(value: Value<'_>) -> Result<Fog> {
    let table = value.table(&["color", "density"])?;
    Ok(Fog::new(table.need("color", Value::color)?, table.need("density", Value::amount)?))
}

pub(super) fn grade(reader: &mut Reader<'_>, value: Value<'_>) -> Result<Grade> {
    let table = value.table(&["lut", "vignette", "bloom"])?;
    let mut grade = Grade::default();
    table.set("vignette", &mut grade.vignette, Value::fraction)?;
    table.set("bloom", &mut grade.bloom, |bloom| bloom.within(0.0..=4.0))?;
    grade.table = table.get("lut", |name| color_table(reader, name))?;
    Ok(grade)
}

fn color_table(reader: &mut Reader<'_>, name: Value<'_>) -> Result<ColorTableId> {
    let path = beside(reader.files, reader.path, name.text()?);
    if let Some(&id) = reader.color_tables.get(&path) {
        return Ok(id);
    }
    if reader.color_tables.len() == TABLE_LIMIT {
        return Err(name.problem(format!("a scene can have at most {TABLE_LIMIT} colour tables")));
    }
    let id = reader.stage.color_tables.add(load_color_table(&path, reader.files).map_err(|cause| name.problem(cause))?);
    reader.color_tables.insert(path, id);
    Ok(id)
}

pub(super) fn day(reader: &mut Reader<'_>, value: Value<'_>) -> Result<Day> {
    let table = value.table(&["length", "start", "keys"])?;
    let length = table.need("length", Value::length)?;
    let mut keys = Vec::new();
    for key in &table.at_most(DAY_KEY_LIMIT, "keys", &[KEYS, &["at"]].concat())? {
        keys.push((key.need("at", Value::fraction)?, read(reader, key)?));
    }
    if keys.is_empty() {
        return Err(table.problem("a day needs keys, such as keys = [{ at = 0.5, ambient = \"#203060\" }]"));
    }
    let start = table.get("start", Value::fraction)?.unwrap_or(0.0);
    Ok(Day::new(length, keys).with_start(start - reader.stage.time / length))
}
