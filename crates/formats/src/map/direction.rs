//! Builds camera zones, rooms and rails from a map's objects.

use std::path::Path;

use multiplane_core::{Key, Rail, Zone};

use super::{
    MapObject, ObjectShape, Property,
    object::Objects,
    settings::{Settings, problem},
};
use crate::Problem;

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
    let settings = Settings(&object.properties);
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
    zone.priority = settings.number("priority", -1e6..=1e6)?.unwrap_or(0.0) as i32;
    zone.soft_edge = settings.number("soft_edge", 0.0..=1e9)?.unwrap_or(0.0);
    zone.margin = settings.number("margin", 0.0..=1e9)?.unwrap_or(zone.margin);
    zone.zoom = settings.number("zoom", 1e-4..=1e4)?;
    let offset = [settings.number("offset_x", -1e9..=1e9)?, settings.number("offset_y", -1e9..=1e9)?];
    zone.offset = (offset != [None; 2]).then(|| offset.map(Option::unwrap_or_default));
    zone.lock = [settings.flag("lock_x")?, settings.flag("lock_y")?];
    // A game may use "weather" and "ambient" for its own purposes, so a value of another kind is no error.
    zone.weather = settings.number("weather", 0.0..=1.0).unwrap_or(None);
    let wind = [settings.number("wind_x", -1e6..=1e6)?, settings.number("wind_y", -1e6..=1e6)?];
    zone.wind = (wind != [None; 2]).then(|| wind.map(Option::unwrap_or_default));
    zone.look.ambient = settings.color("ambient").unwrap_or(None);
    zone.shot = match settings.get("shot") {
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
    let settings = Settings(&object.properties);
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
    if settings.flag("closed")? || field.is_empty() && object.shape != ObjectShape::Polyline {
        points.extend(points.first().copied());
    }
    let rail = if settings.flag("straight")? { Rail::new(points) } else { Rail::curve(points) };
    let mut rail = rail.map_err(|error| error.to_string())?;
    rail.half_life = settings.number("half_life", 0.0..=1e9)?.unwrap_or(rail.half_life);
    rail.speed = settings.number("speed", -1e9..=1e9)?;
    Ok(rail)
}
