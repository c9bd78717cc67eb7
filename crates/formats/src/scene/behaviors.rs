//! Reads the keys of a camera or a shot that add behaviours. Each key overrides the value that a preset has set.

use multiplane_core::{
    Attractor, Attractors, Bounds, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, PixelSnap, Shake, Turn,
    Vehicle, Zoning, Zoom,
};

use super::{CameraData, GroupMember, Reader, Table, Value, direction};
use crate::problem::Result;

pub(super) const KEYS: &[&str] = &[
    "half_life",
    "spring",
    "offset",
    "screen_offset",
    "dead_zone",
    "hard_zone",
    "look_ahead",
    "look_ahead_limit",
    "look_ahead_half_life",
    "landing",
    "forward_focus",
    "one_way",
    "scroll",
    "rail",
    "attractors",
    "group",
    "bounds",
    "zoom_half_life",
    "shake",
    "snap",
    "vehicle",
    "zones",
    "zone_half_life",
];

pub(super) fn read(reader: &Reader<'_>, table: &Table<'_>, camera: &mut CameraData) -> Result<()> {
    let behaviors = &mut camera.behaviors;
    behaviors.follow = Some(follow(table, behaviors.follow.unwrap_or_default())?);
    behaviors.zoom = Some(Zoom::new(table.get("zoom_half_life", Value::amount)?.unwrap_or(0.0)));
    let shake = behaviors.shake.get_or_insert_default();
    if let Some(value) = table.value("shake") {
        camera.landing_trauma = read_shake(value, shake)?;
    }
    table.set("landing", &mut behaviors.landing, |flag| Ok(flag.flag()?.then(Landing::default)))?;
    table.set("forward_focus", &mut behaviors.focus, |value| focus(value).map(Some))?;
    table.set("one_way", &mut behaviors.one_way, |way| {
        Ok(Some(OneWay::new(way.pair(|sign| sign.within(-1.0..=1.0))?)))
    })?;

    // No preset sets the remaining behaviours, so they can be assigned outright.
    behaviors.scroll = table.get("scroll", scroll)?;
    behaviors.rail = table.get("rail", |value| direction::rail(value, reader))?;
    behaviors.vehicle = table.get("vehicle", vehicle)?;
    behaviors.zoning =
        table.get("zone_half_life", Value::amount)?.map(|seconds| Zoning::default().with_half_life(seconds));
    table.set("zones", &mut camera.uses_zones, Value::flag)?;
    behaviors.attractors = table.get("attractors", |list| list.list_of_at_most(1024, attractor).map(Attractors))?;
    behaviors.bounds = table.get("bounds", |value| bounds(value, reader))?;
    behaviors.snap = table.get("snap", snap)?;
    if let Some((group, members)) = table.get("group", |value| group(value, reader))? {
        behaviors.group = Some(group);
        camera.members = members;
    }
    Ok(())
}

fn follow(table: &Table<'_>, mut follow: Follow) -> Result<Follow> {
    table.set("half_life", &mut follow.half_life, |seconds| seconds.both(Value::amount))?;
    table.set("spring", &mut follow.spring, Value::flag)?;
    table.set("offset", &mut follow.offset, Value::point)?;
    table.set("screen_offset", &mut follow.screen_offset, |offset| offset.pair(|side| side.within(-1.0..=1.0)))?;
    table.set("dead_zone", &mut follow.dead_zone, |zone| zone.both(Value::fraction))?;
    table.set("hard_zone", &mut follow.hard_zone, |zone| zone.both(Value::fraction))?;
    table.set("look_ahead", &mut follow.look_ahead, |seconds| seconds.both(Value::amount))?;
    table.set("look_ahead_limit", &mut follow.look_ahead_limit, |limit| limit.both(Value::fraction))?;
    table.set("look_ahead_half_life", &mut follow.look_ahead_half_life, Value::amount)?;
    Ok(follow)
}

fn focus(value: Value<'_>) -> Result<ForwardFocus> {
    let table = value.table(&["distance", "threshold", "half_life"])?;
    let distance = table.need("distance", Value::fraction)?;
    let mut focus = ForwardFocus::new(distance, table.get("threshold", Value::fraction)?.unwrap_or(0.0));
    table.set("half_life", &mut focus.half_life, Value::amount)?;
    Ok(focus)
}

fn scroll(value: Value<'_>) -> Result<ForcedScroll> {
    let table = value.table(&["velocity", "can_hurry"])?;
    let mut scroll = ForcedScroll::new(table.need("velocity", Value::point)?);
    table.set("can_hurry", &mut scroll.can_hurry, Value::flag)?;
    Ok(scroll)
}

fn vehicle(value: Value<'_>) -> Result<Vehicle> {
    const TURNS: &[(&str, Turn)] =
        &[("target", Turn::WithTarget), ("travel", Turn::WithTravel), ("never", Turn::Never)];
    let table = value.table(&["turn", "turn_half_life", "top_speed", "top_zoom", "zoom_half_life"])?;
    let mut vehicle = match table.value("top_speed").or(table.value("top_zoom")) {
        Some(_) => Vehicle::new(table.need("top_speed", Value::length)?, table.need("top_zoom", Value::zoom)?),
        None => Vehicle::default(),
    };
    table.set("turn", &mut vehicle.turn, |turn| turn.choice(TURNS))?;
    table.set("turn_half_life", &mut vehicle.turn_half_life, Value::amount)?;
    table.set("zoom_half_life", &mut vehicle.zoom_half_life, Value::amount)?;
    Ok(vehicle)
}

fn attractor(value: Value<'_>) -> Result<Attractor> {
    let table = value.table(&["position", "radius", "inner_radius", "strength"])?;
    let mut attractor = Attractor::new(table.need("position", Value::point)?, table.need("radius", Value::length)?);
    table.set("inner_radius", &mut attractor.inner_radius, |inner| inner.within(0.0..=attractor.radius))?;
    table.set("strength", &mut attractor.strength, Value::fraction)?;
    Ok(attractor)
}

/// Returns the map's default camera bounds for the name "map", or else the bounds of the map object with that name.
fn map_bounds(name: Value<'_>, reader: &Reader<'_>) -> Result<Bounds> {
    let map =
        reader.scene.map.as_ref().ok_or_else(|| name.problem("bounds can be named only in a scene with a map"))?;
    match name.text()? {
        "map" => Ok(map.camera_bounds()),
        object => map.bounds_named(object).map_err(|problem| name.problem(problem.cause)),
    }
}

fn bounds(value: Value<'_>, reader: &Reader<'_>) -> Result<Bounds> {
    if value.text().is_ok() {
        return map_bounds(value, reader);
    }
    let table = value.table(&["min", "max", "polygon", "rooms", "from", "slide_time", "cap_zoom"])?;
    table.one_of(&["max", "polygon", "rooms", "from"])?;
    let mut bounds = match table.one_of(&["min", "polygon", "rooms", "from"])? {
        Some(("polygon", corners)) => Bounds::polygon(corners.list(Value::point)?)
            .map_err(|error| corners.problem(format!("in the polygon, {error}")))?,
        Some(("from", name)) => map_bounds(name, reader)?,
        Some(("rooms", rooms)) => Bounds::rooms(rooms.list_of_at_most(65_536, Value::open_rect)?),
        _ => table.corners(Value::open_side)?.into(),
    };
    table.set("slide_time", &mut bounds.slide_time, Value::amount)?;
    table.set("cap_zoom", &mut bounds.cap_zoom, Value::flag)?;
    Ok(bounds)
}

/// Reads a shake's settings, and returns the trauma that a landing adds.
fn read_shake(value: Value<'_>, shake: &mut Shake) -> Result<Option<f64>> {
    let table = value.table(&["amplitude", "roll", "frequency", "recovery", "free", "seed", "on_landing"])?;
    table.set("amplitude", &mut shake.amplitude, Value::fraction)?;
    let roll = table.get("roll", |degrees| degrees.within(0.0..=180.0).map(f64::to_radians))?;
    // A roll that equals the default counts as unset, so writing the default out does not make pixel art rotate.
    shake.roll = roll.filter(|&roll| roll != Shake::USUAL_ROLL);
    table.set("frequency", &mut shake.frequency, Value::length)?;
    table.set("recovery", &mut shake.recovery, Value::amount)?;
    table.set("free", &mut shake.free, Value::flag)?;
    table.set("seed", &mut shake.seed, |seed| seed.count(0..=u32::MAX).map(u64::from))?;
    table.get("on_landing", Value::fraction)
}

fn snap(value: Value<'_>) -> Result<PixelSnap> {
    let table = value.table(&["pixel", "smooth"])?;
    let mut snap = PixelSnap::default();
    table.set("pixel", &mut snap.pixel, Value::length)?;
    table.set("smooth", &mut snap.smooth, Value::flag)?;
    Ok(snap)
}

fn group(value: Value<'_>, reader: &Reader<'_>) -> Result<(Group, Vec<GroupMember>)> {
    let table = value.table(&["members", "zoom_range", "zoom_half_life", "margin", "fade_time"])?;
    let mut group = Group::new(table.get("zoom_range", |range| range.both(Value::zoom))?.unwrap_or([0.25, 1.0]));
    let members = table.need("members", |members| members.list_of_at_most(1024, |entry| member(entry, reader)))?;
    if members.is_empty() {
        return Err(value.problem("a group needs at least one member"));
    }
    for member in &members {
        group.join(member.sprite, member.weight, member.radius);
    }
    table.set("zoom_half_life", &mut group.zoom_half_life, Value::amount)?;
    table.set("margin", &mut group.margin, |margin| margin.within(0.0..=0.9))?;
    table.set("fade_time", &mut group.fade_time, Value::amount)?;
    Ok((group, members))
}

/// Reads a group member: a sprite's name, or a table `{ sprite, weight, radius }`.
pub(super) fn member(value: Value<'_>, reader: &Reader<'_>) -> Result<GroupMember> {
    if !value.is_table() {
        return Ok(GroupMember { sprite: reader.sprite_named(value)?, weight: 1.0, radius: 0.0 });
    }
    let table = value.table(&["sprite", "weight", "radius"])?;
    let weight = table.get("weight", Value::length)?.unwrap_or(1.0);
    let radius = table.get("radius", Value::amount)?.unwrap_or(0.0);
    Ok(GroupMember { sprite: table.need("sprite", |name| reader.sprite_named(name))?, weight, radius })
}
