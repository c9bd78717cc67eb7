//! Reads a scene's `[[event]]` tables, which apply actions to a camera at a set time, as a game's code would.

use multiplane_core::Impulse;

use super::{EventAction, Reader, SceneEvent, Table, Value, behaviors, direction, particles};
use crate::problem::Result;

pub(super) const KEYS: &[&str] = &[
    "time", "every", "camera", "trauma", "impulse", "zoom", "about", "priority", "follow", "travel", "cut", "warp",
    "join", "leave", "focus", "transition", "weather",
];
const ACTIONS: [&str; 12] = [
    "trauma", "impulse", "zoom", "priority", "follow", "cut", "warp", "join", "leave", "focus", "transition", "weather",
];

impl SceneEvent {
    /// Reads one table, which can give several events. A screen transition is a separate event, and the other actions
    /// are delayed until the transition has covered the screen.
    pub(super) fn read(table: &Table<'_>, reader: &Reader<'_>) -> Result<Vec<Self>> {
        let cameras = &reader.scene.cameras;
        let named = cameras.iter().filter_map(|camera| Some((camera.name.as_deref()?, camera)));
        let camera = table.get("camera", |name| name.look_up("camera", named))?.unwrap_or(&cameras[0]);
        let has_group = camera.behaviors.group.is_some();
        let frames_itself = camera.director.is_none() && !has_group;
        let needs = [
            ("priority", camera.shot.is_some(), "a shot"),
            ("join", has_group, "a camera with a group"),
            ("leave", has_group, "a camera with a group"),
            ("focus", camera.camera.lens.focus.is_some(), "a camera with a focus"),
            ("zoom", frames_itself, "a shot, or a camera with neither shots nor a group"),
            ("follow", frames_itself, "a shot, or a camera with neither shots nor a group"),
        ];
        if let Some((key, _, what)) = needs.iter().find(|(key, has, _)| table.value(key).is_some() && !has) {
            return Err(table.problem(format!("{key} needs the event's camera to be {what}")));
        }
        for (key, actions) in [("about", &["zoom"][..]), ("travel", &["follow", "focus"])] {
            if let Some(value) = table.value(key)
                && actions.iter().all(|action| table.value(action).is_none())
            {
                return Err(value.problem(format!("{key} needs the event to have a {}", actions.join(" or a "))));
            }
        }
        if ACTIONS.iter().all(|key| table.value(key).is_none()) {
            return Err(table.problem(format!("an event needs one of these actions: {}", ACTIONS.join(", "))));
        }
        let about = table.get("about", Value::point)?;
        let seconds = table.get("travel", Value::amount)?.unwrap_or(0.0);
        let sprite_named = |name: Value<'_>| reader.sprite_named(name);
        let warp = |value: Value<'_>| {
            let warp = value.table(&["sprite", "by"])?;
            Ok(EventAction::Warp { sprite: warp.need("sprite", sprite_named)?, shift: warp.need("by", Value::point)? })
        };
        let actions = [
            table.get("warp", warp)?,
            table.get("trauma", Value::fraction)?.map(EventAction::Trauma),
            table.get("impulse", impulse)?.map(EventAction::Impulse),
            table.get("zoom", Value::zoom)?.map(|level| EventAction::Zoom { level, about }),
            table.get("priority", Value::priority)?.map(EventAction::Priority),
            table.get("follow", sprite_named)?.map(|sprite| EventAction::Follow { sprite, seconds }),
            table.get("focus", Value::depth)?.map(|depth| EventAction::Focus { depth, seconds }),
            table.get("join", |member| behaviors::member(member, reader))?.map(EventAction::Join),
            table.get("leave", sprite_named)?.map(EventAction::Leave),
            table.get("cut", Value::flag)?.unwrap_or(false).then_some(EventAction::Cut),
        ];
        let time = reader.stage.time + table.need("time", Value::amount)?;
        let every = table.get("every", |every| every.within(0.01..=1e9))?;
        let transition = table.get("transition", direction::transition)?;
        let delay = transition.map_or(0.0, |transition| transition.seconds[0]);
        let changes = table.get("weather", |change| change_weather(change, reader))?.unwrap_or_default();
        let actions = actions.into_iter().flatten().chain(changes).collect();
        let event = Self { time: time + delay, every, camera: camera.key, actions };
        let screen_transition =
            transition.map(|transition| Self { time, actions: vec![EventAction::Transition(transition)], ..event });

        // The other half of a split screen gets a copy of the actions that apply to both halves.
        let other_half = camera.split.map(|split| Self {
            camera: split.other,
            actions: event.actions.iter().copied().filter(applies_to_both_halves).collect(),
            ..event
        });
        // When a shot cuts behind a transition, the director cuts too, so that no blend is seen afterwards.
        let is_hidden_cut =
            transition.is_some() && event.actions.iter().any(|action| matches!(action, EventAction::Cut));
        let director = camera.shot.filter(|_| is_hidden_cut).map(|shot| Self {
            camera: shot.director,
            actions: vec![EventAction::Cut],
            ..event
        });
        Ok([screen_transition, Some(event), other_half, director].into_iter().flatten().collect())
    }
}

/// Whether an action applies to both halves of a split screen, which shake, zoom, focus and cut alike.
fn applies_to_both_halves(action: &EventAction) -> bool {
    use EventAction::*;
    matches!(action, Trauma(_) | Impulse(_) | Zoom { .. } | Focus { .. } | Cut)
}

/// Reads a change of the weather that it names, or else of all the weather.
fn change_weather(value: Value<'_>, reader: &Reader<'_>) -> Result<Vec<EventAction>> {
    let table = value.table(&["name", "thickness", "velocity", "time"])?;
    let thickness = table.get("thickness", Value::fraction)?;
    let velocity = table.get("velocity", |velocity| particles::downward(reader, velocity))?;
    let seconds = table.get("time", Value::amount)?.unwrap_or(2.0);
    let all = reader.scene.weather.iter();
    if thickness.is_none() && velocity.is_none() || all.len() == 0 {
        return Err(table.problem("a change of weather needs a [[weather]], and a thickness or a velocity"));
    }
    let named = all.clone().filter_map(|data| Some((data.name.as_deref()?, data.key)));
    let chosen = table.get("name", |name| name.look_up("weather", named))?;
    let keys = all.map(|data| data.key).filter(|&key| chosen.is_none_or(|chosen| chosen == key));
    Ok(keys.map(|weather| EventAction::Weather { weather, thickness, velocity, seconds }).collect())
}

fn impulse(value: Value<'_>) -> Result<Impulse> {
    let table = value.table(&["push", "origin", "range", "duration", "frequency"])?;
    let mut impulse = Impulse::new(table.need("push", Value::point)?);
    table.set("origin", &mut impulse.origin, Value::point)?;
    table.set("range", &mut impulse.range, Value::length)?;
    table.set("duration", &mut impulse.duration, Value::length)?;
    table.set("frequency", &mut impulse.frequency, Value::length)?;
    Ok(impulse)
}
