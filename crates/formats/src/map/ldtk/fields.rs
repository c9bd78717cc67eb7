//! Converts the custom fields of LDtk levels and entities to properties.

use serde_json::Value;

use super::{list::List, model::Field};
use crate::{
    map::{CustomProperties, Property, property::Detail},
    problem::{Place, Warnings},
};

/// A callback that converts a cell's coordinates on an entity's layer to the position of the cell's centre.
pub(super) type CellCenter<'a> = &'a dyn Fn([f64; 2]) -> [f64; 2];

pub(super) fn read(
    fields: &List<Field>,
    cell_center: Option<CellCenter<'_>>,
    warnings: &mut Warnings,
    place: Place<'_>,
) -> CustomProperties {
    fields.report("fieldInstances", warnings, place);
    let mut custom = CustomProperties::default();
    for field in fields.iter() {
        let value = property(&field.value, field.kind.contains("Color"));
        custom.set(&field.identifier, value, detail(field, cell_center));
    }
    custom
}

fn detail(Field { kind, value, .. }: &Field, cell_center: Option<CellCenter<'_>>) -> Detail {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let point = |item: &Value| Some(cell_center?([item.get("cx")?.as_f64()?, item.get("cy")?.as_f64()?]));
    Detail {
        // The type of an enum field looks like `Array<LocalEnum.Item>` or `ExternEnum.Item`.
        type_name: kind.split_once("Enum.").map(|(_, name)| name.trim_end_matches('>').into()),
        points: items.iter().filter_map(point).collect(),
        references: items.iter().filter_map(|item| Some(item.get("entityIid")?.as_str()?.into())).collect(),
        ..Detail::default()
    }
}

fn property(value: &Value, is_color: bool) -> Property {
    match value {
        Value::Null => Property::None,
        Value::Bool(flag) => Property::Bool(*flag),
        Value::Number(number) => number.as_f64().map_or(Property::None, Property::Number),
        Value::String(text) => match text.parse() {
            Ok(color) if is_color => Property::Color(color),
            _ => Property::Text(text.clone()),
        },
        Value::Array(items) => Property::List(items.iter().map(|item| property(item, is_color)).collect()),
        Value::Object(entries) => {
            Property::Table(entries.iter().map(|(name, value)| (name.clone(), property(value, false))).collect())
        }
    }
}
