//! The custom values that editors attach to maps, levels, layers, tiles and objects.

use std::collections::BTreeMap;

use multiplane_core::Color;

/// Custom values from an editor, by name.
pub type Properties = BTreeMap<String, Property>;

/// The value of one custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A value that was left unset.
    None,
    /// True or false.
    Bool(bool),
    /// An integer, a float, or the id of a referenced Tiled object.
    Number(f64),
    /// Text, a file's path or the name of an enum's value.
    Text(String),
    /// A colour.
    Color(Color),
    /// A Tiled list or an LDtk array.
    List(Vec<Property>),
    /// Named members: a Tiled class, or an LDtk point, tile or entity reference.
    Table(Properties),
}

impl Property {
    /// The property as a finite number, if the property is a number or is text that parses as one.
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

/// Estimates the heap memory of the properties, in bytes.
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

/// The editor's metadata about a set of [`Properties`]: type names, points and object references, by property name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropertyDetails(BTreeMap<String, Detail>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Detail {
    pub type_name: Option<String>,
    pub points: Vec<[f64; 2]>,
    pub references: Vec<String>,
    pub members: PropertyDetails,
}

impl PropertyDetails {
    /// The name of a property's custom type, if the property is a class or an enum.
    pub fn type_of(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.type_name.as_deref()
    }

    /// The positions in an LDtk point field or array of points. Each position is a cell's centre on the entity's layer.
    pub fn points(&self, name: &str) -> &[[f64; 2]] {
        self.0.get(name).map_or(&[], |detail| &detail.points)
    }

    /// The [`id`](crate::MapObject::id)s of the objects that a reference property, or a list of references, points to.
    pub fn references(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], |detail| &detail.references)
    }

    /// The details of the members of a Tiled class or list property. The items of a list are named `"0"`, `"1"` and so
    /// on.
    pub fn members(&self, name: &str) -> &Self {
        static NONE: PropertyDetails = PropertyDetails(BTreeMap::new());
        self.0.get(name).map_or(&NONE, |detail| &detail.members)
    }

    /// Sets a property's details. Empty details are not stored, so most properties take no memory here.
    pub(super) fn set(&mut self, name: &str, detail: Detail) {
        if detail == Detail::default() {
            self.0.remove(name);
        } else {
            self.0.insert(name.into(), detail);
        }
    }

    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut [f64; 2]> {
        self.0.values_mut().flat_map(|detail| &mut detail.points)
    }

    /// Estimates the heap memory of the details, in bytes.
    pub(super) fn bytes(&self) -> usize {
        let of_one = |(name, Detail { type_name, points, references, members }): (&String, &Detail)| {
            let texts = type_name.iter().chain(references).chain([name]).map(|text| size_of::<String>() + text.len());
            2 * size_of::<Detail>() + texts.sum::<usize>() + size_of_val(&**points) + members.bytes()
        };
        self.0.iter().map(of_one).sum()
    }
}

/// A set of properties together with their details, as the map readers pass them around.
#[derive(Clone, Debug, Default)]
pub(super) struct CustomProperties {
    pub properties: Properties,
    pub details: PropertyDetails,
}

impl CustomProperties {
    pub fn set(&mut self, name: &str, value: Property, detail: Detail) {
        self.properties.insert(name.into(), value);
        self.details.set(name, detail);
    }

    /// Inherits the properties of a group, a template or a tile. Properties that are already set keep their values.
    pub fn inherit(&mut self, properties: &Properties, details: &PropertyDetails) {
        for (name, value) in properties {
            if !self.properties.contains_key(name) {
                self.set(name, value.clone(), details.0.get(name).cloned().unwrap_or_default());
            }
        }
    }
}
