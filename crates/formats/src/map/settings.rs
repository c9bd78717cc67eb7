//! Reads the properties by which a map's objects and layers give settings to the engine.

use std::{ops::RangeInclusive, path::Path};

use multiplane_core::Color;

use super::{MapObject, Properties, Property};
use crate::{Problem, problem::quoted};

pub(super) fn problem(object: &MapObject, file: &Path, cause: &str) -> Problem {
    let [x, y] = object.bounds().min;
    let name = if object.name.is_empty() { &object.class } else { &object.name };
    Problem::new(file, format!("in the object {} (id {}, at {x}, {y}), {cause}", quoted(name), object.id))
}

#[derive(Clone, Copy)]
pub(super) struct Settings<'a>(pub &'a Properties);

impl<'a> Settings<'a> {
    /// Finds a property in any letter case, since LDtk may capitalise field names. Null and empty values count as
    /// missing.
    pub fn get(self, key: &str) -> Option<&'a Property> {
        let found = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        found.filter(|&value| *value != Property::None && !matches!(value, Property::Text(text) if text.is_empty()))
    }

    pub fn number(self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, String> {
        let read = |value: &Property| {
            let number = value.number().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("{key} must be a number from {} to {}", range.start(), range.end()))
        };
        self.get(key).map(read).transpose()
    }

    pub fn flag(self, key: &str) -> Result<bool, String> {
        match self.get(key) {
            None => Ok(false),
            Some(Property::Bool(flag)) => Ok(*flag),
            Some(Property::Text(text)) if ["true", "false"].contains(&text.as_str()) => Ok(text == "true"),
            Some(_) => Err(format!("{key} must be true or false")),
        }
    }

    pub fn color(self, key: &str) -> Result<Option<Color>, String> {
        match self.get(key) {
            None => Ok(None),
            Some(Property::Color(color)) => Ok(Some(*color)),
            Some(Property::Text(text)) if text.parse::<Color>().is_ok() => Ok(text.parse().ok()),
            Some(_) => Err(format!("{key} must be a colour")),
        }
    }
}
