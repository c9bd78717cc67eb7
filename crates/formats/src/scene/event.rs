//! `[[event]]`: what a game's code would do to a camera, at a set time.

use multiplane_core::{
    Camera, Director, Grounded, Group, Impulse, Shake, Shot, Stage, Target, Transform, Zoom,
    hecs::{Component, Entity, Or, World},
    warp,
};

use super::{
    behaviours, camera,
    loader::Loader,
    value::{Table, Value},
};
use crate::problem::{Result, unknown};

pub(super) const KEYS: &[&str] = &[
    "time", "every", "camera", "trauma", "impulse", "zoom", "about", "priority", "follow", "travel", "cut", "warp",
    "join", "leave",
];
const ACTIONS: [&str; 9] = ["trauma", "impulse", "zoom", "priority", "follow", "cut", "warp", "join", "leave"];

/// A clock that sums steps falls a hair short of an event's time.
const CLOCK_ERROR: f64 = 1e-9;

#[derive(Debug)]
pub(super) struct Event {
    time: f64,
    every: Option<f64>,
    camera: Entity,
    actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Trauma(f64),
    Impulse(Impulse),
    Zoom(f64, Option<[f64; 2]>),
    Priority(i32),
    Follow(Entity, f64),
    Cut,
    Warp(Entity, [f64; 2]),
    Join((Entity, f64, f64)),
    Leave(Entity),
}

impl Event {
    pub fn read(table: &Table<'_>, loader: &Loader<'_>) -> Result<Self> {
        let named = |name: Value<'_>| {
            let (text, known) = (name.text()?, loader.cameras_by_name.iter());
            let found = known.clone().find(|(other, _)| other == text).map(|&(_, entity)| entity);
            found.ok_or_else(|| name.problem(unknown("camera", text, known.map(|(name, _)| name.as_str()))))
        };
        let (camera, world) = (table.get("camera", named)?.unwrap_or(loader.scene.cameras[0]), &*loader.spawner.world);
        let frames_itself = !world.satisfies::<Or<&Director, &Group>>(camera);
        let needs = [
            ("priority", world.satisfies::<&Shot>(camera), "a shot"),
            ("join", world.satisfies::<&Group>(camera), "a camera with a group"),
            ("leave", world.satisfies::<&Group>(camera), "a camera with a group"),
            ("zoom", frames_itself, "a shot, or a camera with neither shots nor a group"),
            ("follow", frames_itself, "a shot, or a camera with neither shots nor a group"),
        ];
        if let Some((key, _, what)) = needs.iter().find(|(key, has, _)| table.value(key).is_some() && !has) {
            return Err(table.problem(format!("{key} needs the event's camera to be {what}")));
        }
        for (key, action) in [("about", "zoom"), ("travel", "follow")] {
            if let Some(value) = table.value(key).filter(|_| table.value(action).is_none()) {
                return Err(value.problem(format!("{key} needs the event to have a {action}")));
            }
        }
        if ACTIONS.iter().all(|key| table.value(key).is_none()) {
            return Err(table.problem(format!("an event needs one of these actions: {}", ACTIONS.join(", "))));
        }
        let (about, travel) = (table.get("about", Value::point)?, table.get("travel", Value::amount)?.unwrap_or(0.0));
        let warp = |value: Value<'_>| {
            let warp = value.table(&["sprite", "by"])?;
            Ok(Action::Warp(warp.need("sprite", |name| loader.sprite_named(name))?, warp.need("by", Value::point)?))
        };
        let actions = [
            table.get("warp", warp)?,
            table.get("trauma", Value::fraction)?.map(Action::Trauma),
            table.get("impulse", impulse)?.map(Action::Impulse),
            table.get("zoom", camera::zoom)?.map(|level| Action::Zoom(level, about)),
            table.get("priority", camera::priority)?.map(Action::Priority),
            table.get("follow", |name| loader.sprite_named(name))?.map(|sprite| Action::Follow(sprite, travel)),
            table.get("join", |member| behaviours::member(member, loader))?.map(Action::Join),
            table.get("leave", |name| loader.sprite_named(name))?.map(Action::Leave),
            table.get("cut", Value::flag)?.filter(|&cut| cut).map(|_| Action::Cut),
        ];
        let (time, every) = (table.need("time", Value::amount)?, table.get("every", |every| every.within(0.01..=1e9))?);
        Ok(Self { time: loader.stage.time + time, every, camera, actions: actions.into_iter().flatten().collect() })
    }

    /// Seconds until it is due.
    pub fn wait(&self, stage: &Stage) -> f64 {
        (self.time - stage.time).max(0.0)
    }

    /// Says whether it was due.
    pub fn fire(&mut self, world: &mut World, stage: &mut Stage) -> bool {
        if self.wait(stage) > CLOCK_ERROR {
            return false;
        }
        self.time = self.every.map_or(f64::INFINITY, |every| {
            self.time + every * ((stage.time - self.time) / every + 1.0).floor().max(1.0)
        });
        for &action in &self.actions {
            match action {
                Action::Trauma(amount) => change(world, self.camera, |shake: &mut Shake| shake.add_trauma(amount)),
                Action::Impulse(impulse) => change(world, self.camera, |shake: &mut Shake| shake.add_impulse(impulse)),
                Action::Zoom(level, None) => change(world, self.camera, |zoom: &mut Zoom| zoom.to(level)),
                Action::Zoom(level, Some(point)) => {
                    change(world, self.camera, |zoom: &mut Zoom| zoom.about(level, point))
                }
                Action::Priority(priority) => change(world, self.camera, |shot: &mut Shot| shot.priority = priority),
                Action::Follow(sprite, seconds) => {
                    change(world, self.camera, |camera: &mut Camera| camera.retarget(seconds));
                    let _ = world.insert_one(self.camera, Target(sprite));
                }
                Action::Cut => change(world, self.camera, Camera::cut),
                Action::Warp(sprite, shift) => warp::<Transform>(world, stage, sprite, shift),
                Action::Join((sprite, weight, radius)) => {
                    change(world, self.camera, |group: &mut Group| group.join(sprite, weight, radius))
                }
                Action::Leave(sprite) => change(world, self.camera, |group: &mut Group| group.leave(sprite)),
            }
        }
        true
    }
}

fn change<T: Component>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T)) {
    if let Ok(component) = world.query_one_mut::<&mut T>(entity) {
        change(component);
    }
}

fn impulse(value: Value<'_>) -> Result<Impulse> {
    let table = value.table(&["push", "origin", "range", "duration", "frequency"])?;
    let mut impulse = Impulse::new(table.need("push", Value::point)?);
    table.set("origin", &mut impulse.origin, Value::point)?;
    table.set("range", &mut impulse.range, Value::length)?;
    table.set("duration", &mut impulse.duration, Value::length)?;
    table.set("frequency", &mut impulse.frequency, Value::length).map(|()| impulse)
}

/// Adds trauma whenever the camera's target lands.
pub(super) struct ShakesOnLanding {
    trauma: f64,
    was_grounded: bool,
}

impl ShakesOnLanding {
    pub fn new(trauma: f64) -> Self {
        Self { trauma, was_grounded: true }
    }
}

pub(super) fn shake_on_landing(world: &World) {
    for (shake, landing, target) in &mut world.query::<(&mut Shake, &mut ShakesOnLanding, &Target)>() {
        let grounded = world.get::<&Grounded>(target.0).map_or(true, |grounded| grounded.0);
        if !std::mem::replace(&mut landing.was_grounded, grounded) && grounded {
            shake.add_trauma(landing.trauma);
        }
    }
}
