//! Lets players steer sprites with keys and clicks.

use multiplane_core::{
    Sprite, Stage, Transform,
    hecs::{Entity, World},
};
use multiplane_formats::{SpriteControl, WalkableGrid};

use super::{
    motion::{Motion, Walk, up_sign},
    route,
};

const JUMP_SECONDS: f64 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Controller {
    settings: SpriteControl,
    marker: Option<Entity>,
    /// The direction that the player is holding, or `None` until the player first steers the sprite.
    direction: Option<[f64; 2]>,
    /// The seconds since the sprite's jump began, or `None` on the ground.
    jumping: Option<f64>,
}

impl Controller {
    pub fn new(settings: SpriteControl, marker: Option<Entity>) -> Self {
        Self { settings, marker, direction: None, jumping: None }
    }

    /// Advances the jump by `dt`, and returns the height gained, which is negative on the way down.
    fn jump_step(&mut self, height: f64, wants_to: bool, dt: f64) -> f64 {
        let Some(before) = self.jumping.or(wants_to.then_some(0.0)) else { return 0.0 };
        let after = (before + dt).min(JUMP_SECONDS);
        self.jumping = (after < JUMP_SECONDS).then_some(after);
        let arc = |seconds: f64| 4.0 * height * seconds / JUMP_SECONDS * (1.0 - seconds / JUMP_SECONDS);
        arc(after) - arc(before)
    }
}

pub(super) fn steer(world: &mut World, player: u32, direction: [f64; 2]) -> bool {
    let length = direction[0].hypot(direction[1]);
    let mut found = false;
    let controllers = world.query_mut::<&mut Controller>().into_iter();
    for controller in controllers.filter(|controller| controller.settings.player == player) {
        found = true;
        if length.is_finite() && (length > 0.0 || controller.direction.is_some()) {
            let limit = if controller.settings.jump.is_some() { 1.0 } else { length.max(1.0) };
            controller.direction = Some(direction.map(|side| (side / limit).clamp(-1.0, 1.0)));
        }
    }
    found
}

pub(super) fn walk_to(world: &mut World, stage: &Stage, walkable: Option<&WalkableGrid>, player: u32, point: [f64; 2]) {
    for (controller, motion, transform) in world.query_mut::<(&mut Controller, &mut Motion, &Transform)>() {
        if controller.settings.player != player || motion.airborne || !point.iter().all(|side| side.is_finite()) {
            continue;
        }
        let from = transform.position;
        let [x, y] = controller.settings.area.clamp(stage.wrap.nearest(point, from));
        let to = [x, if controller.settings.jump.is_some() { from[1] } else { y }];
        let corners = walkable.map_or_else(|| vec![to], |walkable| route::find(walkable, from, to));
        motion.walk = Some(Walk::clicked(from, &corners, controller.settings.speed));
        controller.direction = Some([0.0; 2]);
    }
}

/// Copies the state of each steered sprite to the same player's sprite in a new world. Returns whether any was steered.
pub(super) fn carry_over(earlier: &World, world: &mut World) -> bool {
    let mut steered = earlier.query::<(&Controller, &Motion, &Transform, &Sprite)>();
    let mut steered: Vec<_> = steered.iter().filter(|(controller, ..)| controller.direction.is_some()).collect();
    let any = !steered.is_empty();
    for (controller, motion, transform, sprite) in
        world.query_mut::<(&mut Controller, &mut Motion, &mut Transform, &mut Sprite)>()
    {
        let Some(index) = steered.iter().position(|(old, ..)| old.settings.player == controller.settings.player) else {
            continue;
        };
        let (old_controller, old_motion, old_transform, old_sprite) = steered.remove(index);
        controller.direction = old_controller.direction;
        controller.jumping = old_controller.jumping;
        *motion = old_motion.clone();
        transform.position = old_transform.position;
        sprite.flip = old_sprite.flip;
    }
    any
}

/// Turns the players' input into velocities for this step.
pub(super) fn apply(world: &mut World, stage: &Stage, walkable: Option<&WalkableGrid>, dt: f64) {
    let up = up_sign(stage);
    let mut markers = Vec::new();
    for (controller, motion, transform) in world.query_mut::<(&mut Controller, &mut Motion, &Transform)>() {
        let clicked = motion.walk.as_ref().filter(|walk| walk.is_clicked);
        markers.extend(controller.marker.map(|marker| (marker, clicked.and_then(Walk::destination))));
        let Some(direction) = controller.direction else { continue };
        if dt <= 0.0 {
            continue;
        }
        // A scripted jump is finished first, or the sprite would be left standing in the air.
        if motion.walk.as_ref().is_some_and(|walk| motion.airborne || walk.is_clicked && direction == [0.0; 2]) {
            continue;
        }
        let from = transform.position;
        let SpriteControl { area, speed, .. } = controller.settings;
        let mut to = area.clamp([0, 1].map(|axis| from[axis] + direction[axis] * speed * dt));
        if let Some(height) = controller.settings.jump {
            to[1] = from[1] + up * controller.jump_step(height, direction[1] * up > 0.5, dt);
        } else if let Some(walkable) = walkable
            && to != from
        {
            to = route::slide(walkable, from, to);
        }
        let velocity = [0, 1].map(|axis| (to[axis] - from[axis]) / dt);
        *motion = Motion { velocity, walk: None, airborne: controller.jumping.is_some() };
    }
    for (marker, destination) in markers {
        if let Ok((transform, sprite)) = world.query_one_mut::<(&mut Transform, &mut Sprite)>(marker) {
            transform.position = destination.unwrap_or(transform.position);
            sprite.visible = destination.is_some();
        }
    }
}
