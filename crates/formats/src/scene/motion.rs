//! Sprites that move by themselves: `velocity`, `path`, and the `moving` and `faces` that go with them.

use std::sync::Arc;

use multiplane_core::{
    Animation, Grounded, Sprite, Stage, Transform,
    hecs::{Entity, World},
};

use super::{
    town::Town,
    value::{Table, Value},
};
use crate::problem::Result;

/// An arc is followed along chords this many seconds long.
const CHORD_SECONDS: f64 = 1.0 / 240.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Motion {
    pub velocity: [f64; 2],
    pub walk: Option<Walk>,
    /// Whether it is in the middle of a jump.
    pub airborne: bool,
}

/// A sprite's progress along its stops.
#[derive(Clone, Debug)]
pub(super) struct Walk {
    stops: Arc<[Stop]>,
    speed: f64,
    loops: bool,
    /// A player asked for it, and the scene file did not.
    errand: bool,
    /// Where a loop closes.
    home: [f64; 2],
    /// Seconds to go round a loop.
    lap: f64,
    next: usize,
    from: [f64; 2],
    /// Seconds since it left `from`.
    elapsed: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stop {
    to: [f64; 2],
    /// The height of the arc on the way here.
    jump: f64,
    wait: f64,
}

/// How a sprite's look follows its motion.
#[derive(Clone, Debug)]
pub(super) struct Gait {
    pub faces_right: Option<bool>,
    pub standing: Option<Animation>,
    pub moving: Option<Animation>,
}

impl Motion {
    /// `None` for a sprite that never moves.
    pub fn read(table: &Table<'_>, town: Option<&Town>) -> Result<Option<Self>> {
        Ok(match table.one_of(&["velocity", "path"])? {
            Some(("path", path)) => Some(Self { walk: Some(Walk::read(path, town)?), ..Self::default() }),
            Some((_, velocity)) => Some(Self { velocity: velocity.point()?, ..Self::default() }),
            None => table.value("control").map(|_| Self::default()),
        })
    }

    pub fn starting_at(&self, home: [f64; 2]) -> Self {
        Self { walk: self.walk.clone().map(|walk| walk.starting_at(home)), ..self.clone() }
    }
}

impl Walk {
    pub fn along(from: [f64; 2], corners: &[[f64; 2]], speed: f64) -> Self {
        let stops = corners.iter().map(|&to| Stop { to, ..Stop::default() }).collect();
        Self { stops, speed, loops: false, errand: true, home: from, lap: f64::INFINITY, next: 0, from, elapsed: 0.0 }
    }

    fn read(value: Value<'_>, town: Option<&Town>) -> Result<Self> {
        let table = value.table(&["points", "cells", "speed", "loop"])?;
        let (key, list) =
            table.one_of(&["points", "cells"])?.ok_or_else(|| table.problem("a path needs points or cells"))?;
        let place = |point: Value<'_>| if key == "cells" { Town::point(town, point) } else { point.point() };
        let stops = list.list(|stop| {
            if !stop.is_table() {
                return Ok(Stop { to: place(stop)?, ..Stop::default() });
            }
            let stop = stop.table(&["to", "jump", "wait"])?;
            let (jump, wait) = (stop.get("jump", Value::amount)?, stop.get("wait", Value::amount)?);
            Ok(Stop { to: stop.need("to", place)?, jump: jump.unwrap_or(0.0), wait: wait.unwrap_or(0.0) })
        })?;
        let loops = table.get("loop", Value::flag)?.unwrap_or(true);
        Ok(Self {
            stops: stops.into(),
            loops,
            errand: false,
            ..Self::along([0.0; 2], &[], table.need("speed", Value::length)?)
        })
    }

    fn starting_at(self, home: [f64; 2]) -> Self {
        let (end, seconds) = self.stops.iter().fold((home, 0.0), |(from, seconds), stop| {
            (stop.to, seconds + self.seconds_between(from, stop.to) + stop.wait)
        });
        let lap = if self.loops { seconds + self.seconds_between(end, home) } else { f64::INFINITY };
        Self { home, from: home, lap, ..self }
    }

    fn seconds_between(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        (to[0] - from[0]).hypot(to[1] - from[1]) / self.speed
    }

    pub fn is_errand(&self) -> bool {
        self.errand
    }

    pub fn destination(&self) -> Option<[f64; 2]> {
        self.stops.last().map(|stop| stop.to)
    }

    /// The stop that it is bound for, and the seconds that the way there takes.
    fn leg(&self) -> Option<(Stop, f64)> {
        let homeward = self.loops.then_some(Stop { to: self.home, ..Stop::default() });
        let stop = self.stops.get(self.next).copied().or(homeward)?;
        Some((stop, self.seconds_between(self.from, stop.to)))
    }

    /// Seconds until it next changes direction.
    fn straight_for(&self) -> f64 {
        match self.leg() {
            Some((stop, travel)) if self.elapsed >= travel => travel + stop.wait - self.elapsed,
            Some((stop, travel)) if stop.jump > 0.0 => (travel - self.elapsed).min(CHORD_SECONDS),
            Some((_, travel)) => travel - self.elapsed,
            None => f64::INFINITY,
        }
    }

    /// Its position, and whether it is in the air. `up` is the sign of y that points up.
    fn position(&self, up: f64) -> ([f64; 2], bool) {
        let Some((stop, travel)) = self.leg() else { return (self.from, false) };
        let part = (self.elapsed / travel).min(1.0);
        let [x, y] = [0, 1].map(|axis| self.from[axis] + (stop.to[axis] - self.from[axis]) * part);
        ([x, y + up * stop.jump * 4.0 * part * (1.0 - part)], stop.jump > 0.0 && 0.0 < part && part < 1.0 - 1e-12)
    }

    fn advance(&mut self, dt: f64) {
        self.elapsed += if self.lap > 0.0 { dt % self.lap } else { 0.0 };
        for _ in 0..=self.stops.len() {
            let Some((stop, travel)) = self.leg().filter(|(stop, travel)| self.elapsed >= travel + stop.wait - 1e-12)
            else {
                return;
            };
            self.elapsed = (self.elapsed - travel - stop.wait).max(0.0);
            (self.from, self.next) = (stop.to, (self.next + 1) % (self.stops.len() + 1));
        }
    }
}

/// Seconds for which every sprite goes straight, and far less than a lap of a world that wraps.
pub(super) fn straight_for(world: &mut World, stage: &Stage) -> f64 {
    let straight = |motion: &Motion| {
        let speed = motion.walk.as_ref().map_or(motion.velocity.map(f64::abs), |walk| [walk.speed; 2]);
        let laps =
            (0..2).filter(|&axis| stage.wrap.size[axis] > 0.0).map(|axis| stage.wrap.size[axis] / 4.0 / speed[axis]);
        laps.chain(motion.walk.as_ref().map(Walk::straight_for))
            .filter(|&seconds| seconds > 1e-12)
            .fold(f64::INFINITY, f64::min)
    };
    // Only a named sprite can be followed, so the others need not cut the step.
    world.query_mut::<&Motion>().with::<&Named>().into_iter().map(straight).fold(f64::INFINITY, f64::min)
}

/// Marks a sprite that has a name.
pub(super) struct Named;

pub(super) fn apply(world: &mut World, stage: &Stage, dt: f64) {
    let up = if stage.y_up { 1.0 } else { -1.0 };
    let mut changes: Vec<(Entity, Option<Animation>)> = Vec::new();
    let movers = world.query_mut::<(Entity, &mut Motion, &mut Transform, &mut Sprite, &Gait, Option<&Animation>)>();
    for (entity, motion, transform, sprite, gait, playing) in movers {
        let mut moved = motion.velocity.map(|speed| speed * dt);
        if let Some(walk) = &mut motion.walk {
            // Adding the change leaves alone what wrapping has done to the position.
            let (before, _) = walk.position(up);
            walk.advance(dt);
            let (after, airborne) = walk.position(up);
            (moved, motion.airborne) = ([after[0] - before[0], after[1] - before[1]], airborne);
            motion.walk.take_if(|walk| walk.leg().is_none());
        }
        transform.position = [0, 1].map(|axis| transform.position[axis] + moved[axis]);

        let heading = if dt > 0.0 { moved } else { motion.velocity };
        if let Some(faces_right) = gait.faces_right.filter(|_| heading[0].abs() > heading[1].abs() * 1e-3) {
            sprite.flip[0] = faces_right != (heading[0] > 0.0);
        }
        let wanted = if heading == [0.0; 2] { &gait.standing } else { &gait.moving };
        if gait.moving.is_some() && (dt > 0.0 || heading != [0.0; 2]) && wanted.as_ref() != playing {
            changes.push((entity, wanted.clone()));
        }
    }
    world
        .query_mut::<(&Motion, &mut Grounded)>()
        .into_iter()
        .for_each(|(motion, grounded)| grounded.0 = !motion.airborne);
    for (entity, animation) in changes {
        match animation {
            Some(animation) => drop(world.insert_one(entity, animation)),
            None => drop(world.remove_one::<Animation>(entity)),
        }
    }
}
