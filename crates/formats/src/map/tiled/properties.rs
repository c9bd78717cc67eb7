use multiplane_core::Color;

use super::Node;
use crate::{
    map::{CustomProperties, Properties, Property, property::Detail},
    problem::quoted,
};

/// Parses a colour in Tiled's notation, `#rrggbb` or `#aarrggbb`.
pub(super) fn color(text: &str) -> Option<Color> {
    let Color { r, g, b, a } = text.parse().ok()?;
    Some(if text.trim().len() == "#aarrggbb".len() { Color::rgba(g, b, a, r) } else { Color { r, g, b, a } })
}

/// Reads the custom properties of a map, a layer, a tile or an object.
pub(super) fn read(owner: &Node, warn: &mut dyn FnMut(String)) -> CustomProperties {
    let mut all = CustomProperties::default();
    let mut add = |all: &mut CustomProperties, entry: &Node| {
        let (value, detail) = value(entry, warn);
        all.set(entry.get("name").unwrap_or_default(), value, detail);
    };
    for holder in owner.all(&["properties"]) {
        let is_typed = holder.get("type").or(holder.get("value")).is_some();
        if holder.line.is_some() {
            holder.all(&["property"]).for_each(|entry| add(&mut all, entry));
        } else if is_typed && holder.get("name").is_some() {
            add(&mut all, holder);
        } else {
            all.properties.extend(untyped(holder));
        }
    }
    all
}

fn value(entry: &Node, warn: &mut dyn FnMut(String)) -> (Property, Detail) {
    let text = entry.get("value").unwrap_or(&entry.text);
    let kind = entry.get("type").unwrap_or_default();
    let mut detail = Detail { type_name: entry.get("propertytype").map(Into::into), ..Detail::default() };
    let parsed = match kind {
        "int" | "float" => text.trim().parse().ok().map(Property::Number),
        "object" => {
            let id = text.trim().parse::<f64>().ok();
            // An id of 0 means that the property refers to no object.
            detail.references.extend(id.filter(|&id| id > 0.0).map(|id| id.to_string()));
            id.map(Property::Number)
        }
        "bool" => Some(Property::Bool(matches!(text, "true" | "1"))),
        "color" => color(text).map(Property::Color),
        "class" => Some(Property::Table(match entry.child("value") {
            Some(members) => untyped(members),
            None => {
                let members = read(entry, warn);
                detail.members = members.details;
                members.properties
            }
        })),
        "list" => {
            let mut items = Vec::new();
            for item in entry.all(&["item", "value"]) {
                let (item, of_item) = value(item, warn);
                detail.references.extend_from_slice(&of_item.references);
                detail.members.set(&items.len().to_string(), Detail { references: Vec::new(), ..of_item });
                items.push(item);
            }
            Some(Property::List(items))
        }
        _ => Some(Property::Text(text.into())),
    };
    if parsed.is_none() && !text.trim().is_empty() {
        let name = quoted(entry.get("name").unwrap_or_default());
        warn(format!("the {kind} property {name} cannot be {}, and is left unset", quoted(text)));
    }
    (parsed.unwrap_or(Property::None), detail)
}

/// Reads properties by guessing their types. JSON gives no types for a class's members, or for any property before
/// Tiled 1.2.
fn untyped(holder: &Node) -> Properties {
    let guess = |text: &str| {
        let typed = text.parse().map(Property::Number).or(text.parse().map(Property::Bool));
        typed.unwrap_or_else(|_| Property::Text(text.into()))
    };
    let plain = holder.attributes.iter().map(|(name, text)| (name.clone(), guess(text)));
    plain.chain(holder.children.iter().map(|child| (child.name.clone(), Property::Table(untyped(child))))).collect()
}
