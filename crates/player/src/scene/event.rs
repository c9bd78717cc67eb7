//! Fires a scene's events, and shakes cameras when their targets land.

use multiplane_core::{
    Camera, Grounded, Group, Key, Sequence, Shake, Shot, Stage, Target, Transform, Weather, Zoom,
    hecs::{Component, Entity, World},
    warp,
};
use multiplane_formats::{EventAction, SceneEvent};

/// A tolerance in seconds. A clock that adds up steps can fall just short of an event's time through rounding.
const CLOCK_ERROR: f64 = 1e-9;

#[derive(Debug)]
pub(super) struct ScheduledEvent {
    event: SceneEvent,
    /// The time at which the event next fires, on the stage's clock.
    due: f64,
}

impl ScheduledEvent {
    pub fn new(event: SceneEvent) -> Self {
        Self { due: event.time, event }
    }

    pub fn seconds_left(&self, stage: &Stage) -> f64 {
        (self.due - stage.time).max(0.0)
    }

    /// Runs the event's actions if the event is due, and returns whether it was. `entities` maps the scene's keys to
    /// entities.
    pub fn fire_if_due(&mut self, world: &mut World, stage: &mut Stage, entities: &[Entity]) -> bool {
        if self.seconds_left(stage) > CLOCK_ERROR {
            return false;
        }
        let due = self.due;
        self.due = match self.event.every {
            // Repeats that a long step has passed over are skipped.
            Some(every) => self.due + every * ((stage.time - self.due) / every + 1.0).floor().max(1.0),
            None => f64::INFINITY,
        };
        let entity = |key: Key| entities[key.0 as usize];
        let camera = entity(self.event.camera);
        for &action in &self.event.actions {
            match action {
                EventAction::Trauma(amount) => change(world, camera, |shake: &mut Shake| shake.add_trauma(amount)),
                EventAction::Impulse(impulse) => change(world, camera, |shake: &mut Shake| shake.add_impulse(impulse)),
                EventAction::Zoom { level, about: None } => change(world, camera, |zoom: &mut Zoom| zoom.to(level)),
                EventAction::Zoom { level, about: Some(point) } => {
                    change(world, camera, |zoom: &mut Zoom| zoom.about(level, point))
                }
                EventAction::Priority(priority) => change(world, camera, |shot: &mut Shot| shot.priority = priority),
                EventAction::Follow { sprite, seconds } => {
                    change(world, camera, |camera: &mut Camera| camera.retarget(seconds));
                    let _ = world.insert_one(camera, Target(entity(sprite)));
                }
                EventAction::Focus { depth, seconds } => change(world, camera, |camera: &mut Camera| {
                    camera.lens.focus.iter_mut().for_each(|focus| focus.pull_to(depth, seconds))
                }),
                EventAction::Transition(mut transition) => {
                    transition.start = due;
                    stage.transitions.push(transition);
                }
                EventAction::Weather { weather, thickness, velocity, seconds } => {
                    change(world, entity(weather), |weather: &mut Weather| {
                        thickness.into_iter().for_each(|thickness| weather.thin_to(thickness, seconds, due));
                        velocity.into_iter().for_each(|velocity| weather.blow(velocity, seconds, due));
                    })
                }
                EventAction::Cut => change(world, camera, Camera::cut),
                EventAction::Warp { sprite, shift } => warp::<Transform>(world, stage, entity(sprite), shift),
                EventAction::Join(member) => change(world, camera, |group: &mut Group| {
                    group.join(entity(member.sprite), member.weight, member.radius)
                }),
                EventAction::Leave(sprite) => change(world, camera, |group: &mut Group| group.leave(entity(sprite))),
            }
        }
        true
    }
}

/// Changes one component of an entity. Does nothing if the host has removed the entity or the component.
fn change<T: Component>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T)) {
    if let Ok(component) = world.query_one_mut::<&mut T>(entity) {
        change(component);
    }
}

/// A component that replays a camera's sequence with this period, in seconds.
pub(crate) struct Replays(pub f64);

pub(super) fn replay_sequences(world: &mut World) {
    for (sequence, Replays(period)) in world.query_mut::<(&mut Sequence, &Replays)>() {
        if sequence.time >= period - CLOCK_ERROR {
            let time = ((sequence.time + CLOCK_ERROR) % period - CLOCK_ERROR).max(0.0);
            sequence.replay();
            sequence.time = time;
        }
    }
}

/// The seconds until the next replay of any sequence.
pub(super) fn until_replay(world: &mut World) -> f64 {
    let sequences = world.query_mut::<(&Sequence, &Replays)>().into_iter();
    sequences.map(|(sequence, Replays(period))| (period - sequence.time).max(0.0)).fold(f64::INFINITY, f64::min)
}

/// A component that shakes a camera, by adding trauma, whenever the camera's target lands.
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
        if grounded && !landing.was_grounded {
            shake.add_trauma(landing.trauma);
        }
        landing.was_grounded = grounded;
    }
}
