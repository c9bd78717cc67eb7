//! Reads a scene's `[[zone]]` tables, and the camera zones of the scene's map.

use multiplane_core::{Bounds, Key, Zone, Zones, Zoning};

use super::{Reader, Table, Value, look, particles};
use crate::{
    map::direction,
    problem::{Result, unknown},
};

pub(super) const KEYS: &[&str] = &[
    "name", "min", "max", "center", "radius", "polygon", "priority", "soft_edge", "margin", "zoom", "offset", "lock",
    "room", "shot", "weather", "wind",
];

pub(super) fn add_all(reader: &mut Reader<'_>, tables: &[Table<'_>]) -> Result<()> {
    let mut zones = Vec::new();
    if let Some(map) = &reader.scene.map {
        let find_shot = |name: &str| shot_named(reader, name).map(Some);
        let of_map =
            map.objects().filter_map(|(item, object)| direction::zone_of(object, item.key, &map.file, &find_shot));
        zones = of_map.collect::<Result<_>>()?;
    }
    for table in tables {
        reader.check_key_limit(table, 1)?;
        let key = reader.take_keys_for("zone", 1);
        zones.push(read(reader, table, key)?);
        reader.scene.zone_names.extend(table.get("name", Value::text)?.map(|name| (name.into(), key)));
    }

    let has_rooms = zones.iter().any(|zone| zone.is_room);
    for camera in &mut reader.scene.cameras {
        // A camera with no target gets zoning too, since an event may give the camera a target later.
        if zones.is_empty() || camera.director.is_some() || !camera.uses_zones {
            camera.behaviors.zoning = None;
        } else {
            camera.behaviors.zoning.get_or_insert_with(Zoning::default);
            camera.behaviors.bounds = camera.behaviors.bounds.take().or_else(|| has_rooms.then(|| Bounds::rooms([])));
        }
    }
    reader.scene.zones = Zones::new(zones);
    Ok(())
}

fn read(reader: &mut Reader<'_>, table: &Table<'_>, key: Key) -> Result<Zone> {
    table.one_of(&["max", "radius", "polygon"])?;
    let mut zone = match table.one_of(&["min", "center", "polygon"])? {
        Some(("center", center)) => Zone::circle(key, center.point()?, table.need("radius", Value::length)?),
        Some(("polygon", corners)) => Zone::polygon(key, corners.list(Value::point)?)
            .map_err(|error| corners.problem(format!("in the zone, {error}")))?,
        Some(_) => Zone::rect(key, table.corners(Value::open_side)?),
        None => return Err(table.problem("a zone needs a min and a max, a center and a radius, or a polygon")),
    };
    if zone.bounds().size().contains(&0.0) {
        return Err(table.problem("this zone has no area"));
    }
    table.set("priority", &mut zone.priority, Value::priority)?;
    table.set("soft_edge", &mut zone.soft_edge, Value::amount)?;
    table.set("margin", &mut zone.margin, Value::amount)?;
    table.set("lock", &mut zone.lock, |lock| lock.both(Value::flag))?;
    table.set("room", &mut zone.is_room, Value::flag)?;
    zone.zoom = table.get("zoom", Value::zoom)?;
    zone.offset = table.get("offset", Value::point)?;
    zone.weather = table.get("weather", Value::fraction)?;
    zone.wind = table.get("wind", |wind| particles::downward(reader, wind))?;
    zone.look = look::read(reader, table)?;
    zone.shot = table.get("shot", |name| shot_named(reader, name.text()?).map_err(|cause| name.problem(cause)))?;
    Ok(zone)
}

pub(super) fn shot_named(reader: &Reader<'_>, name: &str) -> Result<Key, String> {
    let shots = || reader.scene.cameras.iter().filter(|camera| camera.shot.is_some());
    let found = shots().find(|shot| shot.name.as_deref() == Some(name));
    found.map(|shot| shot.key).ok_or_else(|| unknown("shot", name, shots().filter_map(|shot| shot.name.as_deref())))
}
