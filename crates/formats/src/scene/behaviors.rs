//! The keys of a camera or a shot that add behaviours. Each one changes what a preset has put there.

use multiplane_core::{
    Attractor, Attractors, Bounds, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, PixelSnap, Rail, Shake,
    Zoom,
    hecs::{Component, Entity},
};

use super::{
    camera::zoom,
    event::ShakesOnLanding,
    loader::Loader,
    value::{Table, Value},
};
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
];

pub(super) fn add(loader: &mut Loader<'_>, table: &Table<'_>, camera: Entity) -> Result<()> {
    let follow = follow(table, existing(loader, camera))?;
    let zoom = Zoom::new(table.get("zoom_half_life", Value::amount)?.unwrap_or(0.0));
    let (shake, on_landing) = (existing::<Shake>(loader, camera), table.value("shake"));
    let (shake, on_landing) = on_landing.map_or(Ok((shake, None)), |value| read_shake(value, shake))?;
    loader.spawner.insert(camera, (follow, zoom, shake));
    put(loader, camera, on_landing);

    match table.get("landing", Value::flag)? {
        Some(true) => put(loader, camera, Some(Landing::default())),
        Some(false) => drop(loader.spawner.world.remove_one::<Landing>(camera)),
        None => {}
    }
    put(loader, camera, table.get("forward_focus", focus)?);
    put(loader, camera, table.get("one_way", |way| way.pair(|sign| sign.within(-1.0..=1.0)).map(OneWay::new))?);
    put(loader, camera, table.get("scroll", scroll)?);
    put(loader, camera, table.get("rail", rail)?);
    put(loader, camera, table.get("attractors", |list| list.list_of_at_most(1024, attractor).map(Attractors))?);
    let bounds = table.get("bounds", |value| bounds(value, loader))?;
    put(loader, camera, bounds);
    put(loader, camera, table.get("snap", snap)?);
    let group = table.get("group", |value| group(value, loader))?;
    put(loader, camera, group);
    Ok(())
}

fn existing<T: Component + Copy + Default>(loader: &Loader<'_>, camera: Entity) -> T {
    loader.spawner.world.get::<&T>(camera).map(|found| *found).unwrap_or_default()
}

fn put(loader: &mut Loader<'_>, camera: Entity, behaviour: Option<impl Component>) {
    behaviour.into_iter().for_each(|behaviour| loader.spawner.insert(camera, (behaviour,)));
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
    let mut focus = ForwardFocus::new(
        table.need("distance", Value::fraction)?,
        table.get("threshold", Value::fraction)?.unwrap_or(0.0),
    );
    table.set("half_life", &mut focus.half_life, Value::amount).map(|()| focus)
}

fn scroll(value: Value<'_>) -> Result<ForcedScroll> {
    let table = value.table(&["velocity", "can_hurry"])?;
    let mut scroll = ForcedScroll::new(table.need("velocity", Value::point)?);
    table.set("can_hurry", &mut scroll.can_hurry, Value::flag).map(|()| scroll)
}

fn rail(value: Value<'_>) -> Result<Rail> {
    let table = value.table(&["points", "half_life"])?;
    let mut rail = table.need("points", |points| {
        Rail::new(points.list(Value::point)?).map_err(|error| points.problem(format!("in the rail, {error}")))
    })?;
    table.set("half_life", &mut rail.half_life, Value::amount).map(|()| rail)
}

fn attractor(value: Value<'_>) -> Result<Attractor> {
    let table = value.table(&["position", "radius", "inner_radius", "strength"])?;
    let mut attractor = Attractor::new(table.need("position", Value::point)?, table.need("radius", Value::length)?);
    table.set("inner_radius", &mut attractor.inner_radius, |inner| inner.within(0.0..=attractor.radius))?;
    table.set("strength", &mut attractor.strength, Value::fraction).map(|()| attractor)
}

/// The map's own bounds for the name "map", or else those of the map's object with that name.
fn map_bounds(name: Value<'_>, loader: &Loader<'_>) -> Result<Bounds> {
    let (map, world) = (
        loader.scene.map.as_ref().ok_or_else(|| name.problem("bounds can be named only in a scene with a map"))?,
        &*loader.spawner.world,
    );
    if name.text()? == "map" {
        Ok(map.camera_bounds(world))
    } else {
        map.bounds_named(world, name.text()?).map_err(|problem| name.problem(problem.cause))
    }
}

fn bounds(value: Value<'_>, loader: &Loader<'_>) -> Result<Bounds> {
    if value.text().is_ok() {
        return map_bounds(value, loader);
    }
    let table = value.table(&["min", "max", "polygon", "rooms", "from", "slide_time", "cap_zoom"])?;
    table.one_of(&["max", "polygon", "rooms", "from"])?;
    let mut bounds = match table.one_of(&["min", "polygon", "rooms", "from"])? {
        Some(("polygon", corners)) => Bounds::polygon(corners.list(Value::point)?)
            .map_err(|error| corners.problem(format!("in the polygon, {error}")))?,
        Some(("from", name)) => map_bounds(name, loader)?,
        Some(("rooms", rooms)) => Bounds::rooms(rooms.list_of_at_most(65_536, Value::open_rect)?),
        _ => table.corners(Value::open_side)?.into(),
    };
    table.set("slide_time", &mut bounds.slide_time, Value::amount)?;
    table.set("cap_zoom", &mut bounds.cap_zoom, Value::flag).map(|()| bounds)
}

fn read_shake(value: Value<'_>, mut shake: Shake) -> Result<(Shake, Option<ShakesOnLanding>)> {
    let table = value.table(&["amplitude", "roll", "frequency", "recovery", "free", "seed", "on_landing"])?;
    table.set("amplitude", &mut shake.amplitude, Value::fraction)?;
    table.set("roll", &mut shake.roll, |degrees| degrees.within(0.0..=180.0).map(f64::to_radians))?;
    table.set("frequency", &mut shake.frequency, Value::length)?;
    table.set("recovery", &mut shake.recovery, Value::amount)?;
    table.set("free", &mut shake.free, Value::flag)?;
    table.set("seed", &mut shake.seed, |seed| seed.count(0..=u32::MAX).map(u64::from))?;
    Ok((shake, table.get("on_landing", Value::fraction)?.map(ShakesOnLanding::new)))
}

fn snap(value: Value<'_>) -> Result<PixelSnap> {
    let (table, mut snap) = (value.table(&["pixel", "smooth"])?, PixelSnap::default());
    table.set("pixel", &mut snap.pixel, Value::length)?;
    table.set("smooth", &mut snap.smooth, Value::flag).map(|()| snap)
}

fn group(value: Value<'_>, loader: &Loader<'_>) -> Result<Group> {
    let table = value.table(&["members", "zoom_range", "zoom_half_life", "margin", "fade_time"])?;
    let mut group = Group::new(table.get("zoom_range", |range| range.both(zoom))?.unwrap_or([0.25, 1.0]));
    let members = table.need("members", |members| members.list_of_at_most(1024, |entry| member(entry, loader)))?;
    if members.is_empty() {
        return Err(value.problem("a group needs at least one member"));
    }
    members.into_iter().for_each(|(sprite, weight, radius)| group.join(sprite, weight, radius));
    table.set("zoom_half_life", &mut group.zoom_half_life, Value::amount)?;
    table.set("margin", &mut group.margin, |margin| margin.within(0.0..=0.9))?;
    table.set("fade_time", &mut group.fade_time, Value::amount).map(|()| group)
}

/// A sprite's name, or `{ sprite, weight, radius }`.
pub(super) fn member(value: Value<'_>, loader: &Loader<'_>) -> Result<(Entity, f64, f64)> {
    if !value.is_table() {
        return Ok((loader.sprite_named(value)?, 1.0, 0.0));
    }
    let table = value.table(&["sprite", "weight", "radius"])?;
    let (weight, radius) = (table.get("weight", Value::length)?, table.get("radius", Value::amount)?);
    Ok((table.need("sprite", |name| loader.sprite_named(name))?, weight.unwrap_or(1.0), radius.unwrap_or(0.0)))
}
