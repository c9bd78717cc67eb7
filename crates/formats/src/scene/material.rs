//! Reads a scene's `[[material]]` tables.

use multiplane_core::{Material, MaterialId};

use super::{Reader, Table, Value};
use crate::{
    encoding,
    files::{beside, unreadable},
    problem::{Result, quoted},
};

pub(super) const KEYS: &[&str] = &["name", "shader", "parameters"];
const COUNT_LIMIT: usize = 256;
const SHADER_LIMIT: usize = 1 << 20;

pub(super) fn add(reader: &mut Reader<'_>, table: &Table<'_>) -> Result<()> {
    let name = table.need("name", Value::text)?;
    let shader = table.need("shader", Ok)?;
    if reader.materials_by_name.len() == COUNT_LIMIT {
        return Err(table.problem(format!("there can be at most {COUNT_LIMIT} of these")));
    }
    let path = beside(reader.files, reader.path, shader.text()?);
    let failed = |cause: String| shader.problem(format!("cannot read the shader \"{}\": {cause}", path.display()));
    let bytes = reader.files.read(&path).map_err(|error| failed(unreadable(&error)))?;
    if bytes.len() > SHADER_LIMIT {
        return Err(failed(format!("it is larger than {} MiB", SHADER_LIMIT >> 20)));
    }
    let mut material =
        Material::new(path.to_string_lossy(), &*encoding::decode(&path, &bytes, &mut reader.scene.warnings));
    table.set("parameters", &mut material.parameters, |list| {
        list.list_of_at_most(Material::PARAMETER_LIMIT, parameter)
    })?;

    if reader.materials_by_name.contains_key(name) {
        return Err(table.problem(format!("there is a material named {} already", quoted(name))));
    }
    reader.materials_by_name.insert(name.into(), reader.stage.materials.add(material));
    Ok(())
}

/// Reads a shader parameter: a colour, a number, or a list of up to four numbers. Missing components are 0.
fn parameter(value: Value<'_>) -> Result<[f32; 4]> {
    if value.text().is_ok() {
        return Ok(<[u8; 4]>::from(value.color()?).map(|level| f32::from(level) / 255.0));
    }
    let numbers = if value.is_list() { value.list_of_at_most(4, Value::number)? } else { vec![value.number()?] };
    Ok(std::array::from_fn(|index| numbers.get(index).map_or(0.0, |&number| number as f32)))
}

pub(super) fn named(reader: &Reader<'_>, name: Value<'_>) -> Result<MaterialId> {
    name.look_up("material", reader.materials_by_name.iter().map(|(name, &id)| (name.as_str(), id)))
}
