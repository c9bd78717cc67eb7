use multiplane_core::Color;

use super::node::Node;
use crate::{Properties, Property, problem::quoted};

/// `#rrggbb` or `#aarrggbb`.
pub(super) fn color(text: &str) -> Option<Color> {
    let Color { r, g, b, a } = text.parse().ok()?;
    Some(if text.trim().len() == "#aarrggbb".len() { Color::rgba(g, b, a, r) } else { Color { r, g, b, a } })
}

/// The custom properties of a map, a layer, a tile or an object.
pub(super) fn read(owner: &Node, warn: &mut dyn FnMut(String)) -> Properties {
    let mut all = Properties::new();
    for holder in owner.all(&["properties"]) {
        let is_typed = holder.get("type").or(holder.get("value")).is_some();
        if holder.line.is_some() {
            for entry in holder.all(&["property"]) {
                all.insert(entry.get("name").unwrap_or_default().into(), value(entry, warn));
            }
        } else if is_typed && let Some(name) = holder.get("name") {
            all.insert(name.into(), value(holder, warn));
        } else {
            all.extend(untyped(holder));
        }
    }
    all
}

fn value(entry: &Node, warn: &mut dyn FnMut(String)) -> Property {
    let text = entry.get("value").unwrap_or(&entry.text);
    let kind = entry.get("type").unwrap_or_default();
    let parsed = match kind {
        "int" | "float" | "object" => text.trim().parse().ok().map(Property::Number),
        "bool" => Some(Property::Bool(matches!(text, "true" | "1"))),
        "color" => color(text).map(Property::Color),
        "class" => Some(Property::Table(entry.child("value").map_or_else(|| read(entry, warn), untyped))),
        "list" => Some(Property::List(entry.all(&["item", "value"]).map(|item| value(item, warn)).collect())),
        _ => Some(Property::Text(text.into())),
    };
    if parsed.is_none() && !text.trim().is_empty() {
        let name = quoted(entry.get("name").unwrap_or_default());
        warn(format!("the {kind} property {name} cannot be {}, and is left unset", quoted(text)));
    }
    parsed.unwrap_or(Property::None)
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
