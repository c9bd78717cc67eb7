//! Edits values in a scene's TOML text, preserving the formatting and comments.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

/// Returns the tables in an item, whether it is one table, an inline array of tables or a `[[key]]` array.
pub fn tables(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(values)) => {
            values.iter_mut().filter_map(|value| Some(value.as_inline_table_mut()? as _)).collect()
        }
        item => item.as_table_like_mut().into_iter().collect(),
    }
}

/// Returns the first camera's table, adding an empty one if the scene has none.
pub fn camera(document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
    tables(document.entry("camera").or_insert_with(toml_edit::table)).into_iter().next()
}

/// Converts the tables under `key` to the `[[key]]` form, so that more tables can be appended.
pub fn array_of_tables<'a>(document: &'a mut DocumentMut, key: &str) -> Option<&'a mut ArrayOfTables> {
    let item = document.entry(key).or_insert(ArrayOfTables::new().into());
    let tables = std::mem::take(item).into_array_of_tables();
    *item = tables.unwrap_or_else(|single| single.into_table().into_iter().collect()).into();
    item.as_array_of_tables_mut()
}

/// Returns the table of the layer with this name. A layer that comes from a map has no table, so one is added.
pub fn layer<'a>(document: &'a mut DocumentMut, name: &str) -> Option<&'a mut dyn TableLike> {
    let is_it = |table: &&mut dyn TableLike| table.get("name").and_then(Item::as_str) == Some(name);
    if !document.get_mut("layer").is_some_and(|layers| tables(layers).iter().any(is_it)) {
        array_of_tables(document, "layer")?.push(Table::from_iter([("name", name)]));
    }
    tables(document.get_mut("layer")?).into_iter().find(is_it)
}

/// Returns the nested table under a key such as `fog`, adding an empty inline table if there is none.
pub fn inner<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    table.entry(key).or_insert(toml_edit::InlineTable::new().into()).as_table_like_mut()
}

pub fn set(table: &mut dyn TableLike, key: &str, value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value),
        None => {
            let is_inline = table.iter().any(|(_, item)| item.as_value().is_some_and(ends_in_a_space));
            table.insert(key, value.into());
            // An inline table is reformatted, or else the space before its closing brace would end up before the new
            // comma.
            if is_inline {
                table.fmt();
            }
        }
    }
}

/// Replaces a value, and keeps the spaces and the comment around it.
pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn ends_in_a_space(value: &Value) -> bool {
    value.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
}

/// Converts a number to a TOML value. A whole number is written with no decimal point.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

pub fn read_number(table: &dyn TableLike, key: &str) -> Option<f64> {
    number_in(table.get(key)?.as_value()?)
}

pub fn number_in(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// Sets the x of a pair whose current value is `old`, and returns the new pair. The y changes too if x and y were
/// equal, except in an explicit `[0, 0]`.
pub fn set_pair(table: &mut dyn TableLike, key: &str, old: [f64; 2], x: f64) -> [f64; 2] {
    // Sliding `[0.9, 0]` down to zero gives `[0, 0]`, and that pair's y must stay 0 when x is raised again.
    let is_written_apart = old[0] == 0.0 && table.get(key).is_some_and(Item::is_array);
    if old[0] == old[1] && !is_written_apart {
        set(table, key, number(x));
        return [x; 2];
    }
    set(table, key, Value::from_iter([x, old[1]].map(number)));
    [x, old[1]]
}

/// A point as `[x, y]`, with no more decimals than matter.
pub fn pair(point: [f64; 2]) -> Value {
    point.map(tidy).into_iter().collect()
}

/// A number with no more decimals than matter.
pub fn tidy(value: f64) -> Value {
    let unit = match value.abs() {
        ..1.0 => 1000.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    number((value * unit).round() / unit)
}
