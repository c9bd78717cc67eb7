use multiplane_core::Color;

use super::node::Node;
use crate::{Properties, Property};

/// `#rrggbb` or `#aarrggbb`.
pub(super) fn color(text: &str) -> Option<Color> {
    let Color { r, g, b, a } = text.parse().ok()?;
    Some(if text.trim().len() == "#aarrggbb".len() { Color::rgba(g, b, a, r) } else { Color { r, g, b, a } })
}

/// The custom properties of a map, a layer, a tile or an object.
pub(super) fn read(owner: &Node) -> Properties {
    let mut all = Properties::new();
    for holder in owner.all(&["properties"]) {
        if holder.line.is_some() {
            all.extend(
                holder.all(&["property"]).map(|entry| (entry.get("name").unwrap_or_default().into(), value(entry))),
            );
        } else if let Some(name) = holder.get("name").filter(|_| holder.get("type").or(holder.get("value")).is_some()) {
            all.insert(name.into(), value(holder));
        } else {
            all.extend(untyped(holder));
        }
    }
    all
}

fn value(entry: &Node) -> Property {
    let text = entry.get("value").unwrap_or(&entry.text);
    match entry.get("type").unwrap_or_default() {
        "int" | "float" | "object" => text.trim().parse().map_or(Property::None, Property::Number),
        "bool" => Property::Bool(matches!(text, "true" | "1")),
        "color" => color(text).map_or(Property::None, Property::Color),
        "class" => Property::Table(entry.child("value").map_or_else(|| read(entry), untyped)),
        "list" => Property::List(entry.all(&["item", "value"]).map(value).collect()),
        _ => Property::Text(text.into()),
    }
}

/// JSON gives no types for a class's members, or for any property before Tiled 1.2.
fn untyped(holder: &Node) -> Properties {
    let guess = |text: &str| {
        text.parse()
            .map(Property::Number)
            .or(text.parse().map(Property::Bool))
            .unwrap_or_else(|_| Property::Text(text.into()))
    };
    let plain = holder.attributes.iter().map(|(name, text)| (name.clone(), guess(text)));
    plain.chain(holder.children.iter().map(|child| (child.name.clone(), Property::Table(untyped(child))))).collect()
}
