//! `control`: a sprite that keys and clicks can take over.

use multiplane_core::{
    Rect, Sprite, Stage, Still, Transform,
    hecs::{Entity, World},
};

use super::{
    loader::Loader,
    motion::{Motion, Walk},
    town::Town,
    value::Value,
};
use crate::problem::Result;

const JUMP_SECONDS: f64 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Control {
    player: u32,
    speed: f64,
    /// A sprite that can jump is seen from the side, and does not walk up or down.
    jump: Option<f64>,
    area: Rect,
    marker: Option<Entity>,
    /// The sign of y that points up.
    up: f64,
    /// `None` until a player takes over.
    direction: Option<[f64; 2]>,
    /// Seconds since it left the ground.
    jumping: Option<f64>,
}

impl Control {
    pub fn read(value: Value<'_>, loader: &mut Loader<'_>) -> Result<Self> {
        let table = value.table(&["speed", "jump", "area", "marker", "player"])?;
        let marker = table.get("marker", |name| loader.sprite_named(name))?;
        if let Some(marker) = marker {
            drop(loader.spawner.world.remove_one::<Still>(marker));
        }
        Ok(Self {
            player: table.get("player", |player| player.count(1..=16))?.unwrap_or(1),
            speed: table.need("speed", Value::length)?,
            jump: table.get("jump", Value::amount)?,
            area: table.get("area", Value::open_rect)?.unwrap_or(Rect::EVERYTHING),
            marker,
            up: if loader.stage.y_up { 1.0 } else { -1.0 },
            direction: None,
            jumping: None,
        })
    }

    /// How far a jump takes it along y in this step.
    fn leap(&mut self, height: f64, wants_to: bool, dt: f64) -> f64 {
        let Some(before) = self.jumping.or(wants_to.then_some(0.0)) else { return 0.0 };
        let after = (before + dt).min(JUMP_SECONDS);
        self.jumping = (after < JUMP_SECONDS).then_some(after);
        let arc = |seconds: f64| 4.0 * height * seconds / JUMP_SECONDS * (1.0 - seconds / JUMP_SECONDS);
        (arc(after) - arc(before)) * self.up
    }
}

pub(super) fn steer(world: &mut World, player: u32, direction: [f64; 2]) -> bool {
    let (length, mut found) = (direction[0].hypot(direction[1]), false);
    for control in world.query_mut::<&mut Control>().into_iter().filter(|control| control.player == player) {
        found = true;
        if length.is_finite() && (length > 0.0 || control.direction.is_some()) {
            let limit = if control.jump.is_some() { 1.0 } else { length.max(1.0) };
            control.direction = Some(direction.map(|side| (side / limit).clamp(-1.0, 1.0)));
        }
    }
    found
}

pub(super) fn walk_to(world: &mut World, stage: &Stage, town: Option<&Town>, player: u32, point: [f64; 2]) {
    for (control, motion, transform) in world.query_mut::<(&mut Control, &mut Motion, &Transform)>() {
        if control.player != player || motion.airborne || !point.iter().all(|side| side.is_finite()) {
            continue;
        }
        let (from, [x, y]) = (transform.position, control.area.clamp(stage.wrap.nearest(point, transform.position)));
        let to = [x, if control.jump.is_some() { from[1] } else { y }];
        let corners = town.map_or_else(|| vec![to], |town| town.route(from, to));
        (motion.walk, control.direction) = (Some(Walk::along(from, &corners, control.speed)), Some([0.0; 2]));
    }
}

/// Pairs sprites by player, and then in order. Says whether any had been taken over.
pub(super) fn carry_over(earlier: &World, world: &mut World) -> bool {
    let mut steered = earlier.query::<(&Control, &Motion, &Transform, &Sprite)>();
    let mut steered: Vec<_> = steered.iter().filter(|(control, ..)| control.direction.is_some()).collect();
    let any = !steered.is_empty();
    for (control, motion, transform, sprite) in
        world.query_mut::<(&mut Control, &mut Motion, &mut Transform, &mut Sprite)>()
    {
        let Some(index) = steered.iter().position(|(old, ..)| old.player == control.player) else { continue };
        let (old_control, old_motion, old_transform, old_sprite) = steered.remove(index);
        (control.direction, control.jumping) = (old_control.direction, old_control.jumping);
        (*motion, transform.position, sprite.flip) = (old_motion.clone(), old_transform.position, old_sprite.flip);
    }
    any
}

/// Turns what the players want into velocities for this step.
pub(super) fn apply(world: &mut World, town: Option<&Town>, dt: f64) {
    let mut markers = Vec::new();
    for (control, motion, transform) in world.query_mut::<(&mut Control, &mut Motion, &Transform)>() {
        let clicked = motion.walk.as_ref().filter(|walk| walk.is_errand());
        markers.extend(control.marker.map(|marker| (marker, clicked.and_then(Walk::destination))));
        let Some(direction) = control.direction.filter(|_| dt > 0.0) else { continue };
        // A scripted jump is finished first, or the sprite would be left standing in the air.
        if motion.walk.as_ref().is_some_and(|walk| motion.airborne || walk.is_errand() && direction == [0.0; 2]) {
            continue;
        }
        let from = transform.position;
        let mut to = control.area.clamp([0, 1].map(|axis| from[axis] + direction[axis] * control.speed * dt));
        if let Some(height) = control.jump {
            to[1] = from[1] + control.leap(height, direction[1] * control.up > 0.5, dt);
        } else if let Some(town) = town.filter(|_| to != from) {
            to = town.slide(from, to);
        }
        let velocity = [0, 1].map(|axis| (to[axis] - from[axis]) / dt);
        *motion = Motion { velocity, walk: None, airborne: control.jumping.is_some() };
    }
    for (marker, destination) in markers {
        if let Ok((transform, sprite)) = world.query_one_mut::<(&mut Transform, &mut Sprite)>(marker) {
            (transform.position, sprite.visible) = (destination.unwrap_or(transform.position), destination.is_some());
        }
    }
}
