use std::{collections::BTreeMap, sync::Arc};

use multiplane_core::{Color, LayerId, Rect};

/// Custom values from an editor, by name.
pub type Properties = BTreeMap<String, Property>;

/// One custom value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A value that was left unset.
    None,
    /// True or false.
    Bool(bool),
    /// Any number, or the id of a Tiled object.
    Number(f64),
    /// Text, a file's path or the name of an enum's value.
    Text(String),
    /// A colour.
    Color(Color),
    /// Several values.
    List(Vec<Property>),
    /// A Tiled class, or an LDtk point, tile or reference.
    Table(Properties),
}

impl Property {
    /// Its value, if it is a number or text that spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
        .filter(|number: &f64| number.is_finite())
    }
}

/// Reads a property that the loader uses, and warns if it is set to something other than a number.
pub(super) fn number_in(properties: &Properties, key: &str, warn: impl FnOnce(String)) -> Option<f64> {
    let property = properties.get(key)?;
    if property.number().is_none() && ![Property::None, Property::Text(String::new())].contains(property) {
        warn(format!("the property {key} is not a number, and is ignored"));
    }
    property.number()
}

/// Roughly the memory that they take.
pub(super) fn bytes_of(properties: &Properties) -> usize {
    fn of_one(property: &Property) -> usize {
        match property {
            Property::Text(text) => text.len(),
            Property::List(items) => items.iter().map(|item| size_of::<Property>() + of_one(item)).sum(),
            Property::Table(table) => bytes_of(table),
            _ => 0,
        }
    }
    properties.iter().map(|(name, value)| 2 * size_of::<(String, Property)>() + name.len() + of_one(value)).sum()
}

/// What kind of thing a [`MapObject`] is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are the editor's own names")]
pub enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
    /// It has a `Sprite` too.
    Tile,
    /// It is not drawn.
    Text(String),
}

/// A Tiled object or an LDtk entity, beside a `Transform` at its position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's id or LDtk's iid, by which properties refer to it.
    pub id: String,
    /// For LDtk, its `name` field, or else its identifier.
    pub name: String,
    /// For LDtk, its identifier.
    pub class: String,
    /// The layer that it is on.
    pub layer: LayerId,
    /// What kind of thing it is.
    pub shape: ObjectShape,
    /// Its width and height, before turning.
    pub size: [f64; 2],
    /// In radians, about its position.
    pub rotation: f64,
    /// Its corners on its layer, turned and projected. An ellipse is given as a polygon.
    pub outline: Arc<[[f64; 2]]>,
    /// Its own, with those of its template and its tile.
    pub properties: Properties,
}

impl MapObject {
    /// The box around its outline.
    pub fn bounds(&self) -> Rect {
        self.outline
            .iter()
            .map(|&point| Rect::new(point, point))
            .reduce(|all, point| all.union(&point))
            .unwrap_or_default()
    }
}
