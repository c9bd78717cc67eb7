//! Builds camera zones, rooms and rails from a map's objects.

use std::path::Path;

use multiplane_core::{Key, Rail, Zone};

use super::{MapObject, ObjectShape, Property, object::Objects};
use crate::{Problem, problem::quoted};

const ZONE: &str = "camera_zone";
const ROOM: &str = "camera_room";

/// A callback that returns the key of the shot with a given name, or an error message for an unknown name.
pub(crate) type FindShot<'a> = &'a dyn Fn(&str) -> Result<Option<Key>, String>;

/// Builds a camera zone from an object whose name or class is `camera_zone` or `camera_room`. Other objects give
/// `None`.
pub(crate) fn zone_of(
    object: &MapObject,
    key: Key,
    file: &Path,
    find_shot: FindShot<'_>,
) -> Option<Result<Zone, Problem>> {
    let is_room = object.has_name_or_class(ROOM);
    (is_room || object.has_name_or_class(ZONE)).then(|| {
        let mut zone = read_zone(object, key, find_shot).map_err(|cause| problem(object, file, &cause))?;
        zone.is_room = is_room;
        Ok(zone)
    })
}

fn read_zone(object: &MapObject, key: Key, find_shot: FindShot<'_>) -> Result<Zone, String> {
    let bounds = object.bounds();
    let [width, height] = bounds.size();
    let is_on_bounds =
        |corner: &[f64; 2]| (0..2).all(|axis| [bounds.min[axis], bounds.max[axis]].contains(&corner[axis]));
    let mut zone = match object.shape {
        _ if width <= 0.0 || height <= 0.0 => return Err("it has no area".into()),
        ObjectShape::Polyline => return Err("it is a line, and has no inside".into()),
        ObjectShape::Ellipse if (width - height).abs() < 1e-6 * width => {
            Zone::circle(key, bounds.center(), width / 2.0)
        }
        ObjectShape::Rectangle if object.outline.iter().all(is_on_bounds) => Zone::rect(key, bounds),
        _ => Zone::polygon(key, object.outline.iter().copied()).map_err(|error| error.to_string())?,
    };
    zone.priority = number(object, "priority", -1e6..=1e6)?.unwrap_or(0.0) as i32;
    zone.soft_edge = number(object, "soft_edge", 0.0..=1e9)?.unwrap_or(0.0);
    zone.margin = number(object, "margin", 0.0..=1e9)?.unwrap_or(zone.margin);
    zone.zoom = number(object, "zoom", 1e-4..=1e4)?;
    let offset = [number(object, "offset_x", -1e9..=1e9)?, number(object, "offset_y", -1e9..=1e9)?];
    zone.offset = (offset != [None; 2]).then(|| offset.map(Option::unwrap_or_default));
    zone.lock = [flag(object, "lock_x")?, flag(object, "lock_y")?];
    // A game may use this name for its own purposes, such as `weather = "rain"`, so only a fraction counts.
    zone.weather = number(object, "weather", 0.0..=1.0).unwrap_or(None);
    let wind = [number(object, "wind_x", -1e6..=1e6)?, number(object, "wind_y", -1e6..=1e6)?];
    zone.wind = (wind != [None; 2]).then(|| wind.map(Option::unwrap_or_default));
    zone.shot = match property(object, "shot") {
        None => None,
        Some(Property::Text(name)) => find_shot(name)?,
        Some(_) => return Err("shot must be a shot's name".into()),
    };
    Ok(zone)
}

/// Builds a camera rail from the first object with this name or class. `objects` are all the objects of the map in
/// `file`.
pub(crate) fn rail_named(objects: impl Objects, name: &str, file: &Path) -> Result<Rail, Problem> {
    let object = &objects.called(name, file)?[0];
    read_rail(object).map_err(|cause| problem(object, file, &cause))
}

fn read_rail(object: &MapObject) -> Result<Rail, String> {
    // An LDtk entity is always a rectangle, so the rail's points come from the entity's `points` field.
    let name = object.properties.keys().find(|name| name.eq_ignore_ascii_case("points"));
    let field = name.map_or(&[][..], |name| object.details.points(name));
    if field.is_empty() && object.shape == ObjectShape::Rectangle {
        return Err(
            "it has no points; a rail is a line, a polygon, an ellipse or an entity with a field \"points\"".into()
        );
    }
    let mut points =
        if field.is_empty() { object.outline.to_vec() } else { [&[object.bounds().center()], field].concat() };
    if flag(object, "closed")? || field.is_empty() && object.shape != ObjectShape::Polyline {
        points.extend(points.first().copied());
    }
    let rail = if flag(object, "straight")? { Rail::new(points) } else { Rail::curve(points) };
    let mut rail = rail.map_err(|error| error.to_string())?;
    rail.half_life = number(object, "half_life", 0.0..=1e9)?.unwrap_or(rail.half_life);
    rail.speed = number(object, "speed", -1e9..=1e9)?;
    Ok(rail)
}

fn problem(object: &MapObject, file: &Path, cause: &str) -> Problem {
    let [x, y] = object.bounds().min;
    let name = if object.name.is_empty() { &object.class } else { &object.name };
    Problem::new(file, format!("in the object {} (id {}, at {x}, {y}), {cause}", quoted(name), object.id))
}

/// Finds a property in any letter case, since LDtk may capitalise field names. Null and empty values count as missing.
fn property<'a>(object: &'a MapObject, key: &str) -> Option<&'a Property> {
    let found = object.properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    found.filter(|&value| *value != Property::None && !matches!(value, Property::Text(text) if text.is_empty()))
}

fn number(object: &MapObject, key: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>, String> {
    let read = |value: &Property| {
        let number = value.number().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("{key} must be a number from {} to {}", range.start(), range.end()))
    };
    property(object, key).map(read).transpose()
}

fn flag(object: &MapObject, key: &str) -> Result<bool, String> {
    match property(object, key) {
        None => Ok(false),
        Some(Property::Bool(flag)) => Ok(*flag),
        Some(Property::Text(text)) if ["true", "false"].contains(&text.as_str()) => Ok(text == "true"),
        Some(_) => Err(format!("{key} must be true or false")),
    }
}
