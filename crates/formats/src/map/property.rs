//! The custom values that editors attach to maps, levels, layers, tiles and objects.

use std::collections::BTreeMap;

use multiplane_core::Color;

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

/// What an editor knows about some [`Properties`] besides their values, by the same names.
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
    /// The name of the class or enum that a property is of.
    pub fn type_of(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.type_name.as_deref()
    }

    /// The middle of the cell of an LDtk point field, or of each in an array, on its entity's layer.
    pub fn points(&self, name: &str) -> &[[f64; 2]] {
        self.0.get(name).map_or(&[], |detail| &detail.points)
    }

    /// The [`id`](crate::MapObject::id) of the object that a property refers to, or of each in a list.
    pub fn references(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], |detail| &detail.references)
    }

    /// The same for the members of a Tiled class. The items of a list are named `"0"`, `"1"` and so on.
    pub fn members(&self, name: &str) -> &Self {
        static NONE: PropertyDetails = PropertyDetails(BTreeMap::new());
        self.0.get(name).map_or(&NONE, |detail| &detail.members)
    }

    /// Most properties have no details, and those take no memory.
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

    /// Roughly the memory that they take.
    pub(super) fn bytes(&self) -> usize {
        let of_one = |(name, Detail { type_name, points, references, members }): (&String, &Detail)| {
            let texts = type_name.iter().chain(references).chain([name]).map(|text| size_of::<String>() + text.len());
            2 * size_of::<Detail>() + texts.sum::<usize>() + size_of_val(&**points) + members.bytes()
        };
        self.0.iter().map(of_one).sum()
    }
}

/// Properties with their details, as a reader passes them on.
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

    /// Takes those of a group, a template or a tile that it does not set itself.
    pub fn inherit(&mut self, properties: &Properties, details: &PropertyDetails) {
        for (name, value) in properties {
            if !self.properties.contains_key(name) {
                self.set(name, value.clone(), details.0.get(name).cloned().unwrap_or_default());
            }
        }
    }
}
