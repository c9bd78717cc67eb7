//! Moves sprites by their velocities and along their paths.

use multiplane_core::{
    Animation, Depth, Grounded, Sprite, Stage, Transform,
    hecs::{Entity, World},
};
use multiplane_formats::{MotionAnimation, Movement, WalkPath, Waypoint};

/// A jump is split into substeps of this many seconds, since a camera assumes that its target moves straight in a step.
const CHORD_SECONDS: f64 = 1.0 / 240.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Motion {
    pub velocity: [f64; 2],
    pub walk: Option<Walk>,
    /// Whether the sprite is in the middle of a jump.
    pub airborne: bool,
}

/// A position and a depth.
type Place = ([f64; 2], f64);

/// A sprite's progress along its waypoints.
#[derive(Clone, Debug)]
pub(super) struct Walk {
    path: WalkPath,
    /// Whether the walk comes from a player's click, and not from the scene file.
    pub is_clicked: bool,
    /// The starting position, where a looping path closes.
    home: Place,
    /// The seconds that one lap of a looping path takes.
    pub lap: f64,
    next: usize,
    from: Place,
    /// The seconds since the sprite left `from`.
    elapsed: f64,
}

impl Motion {
    /// The motion of a sprite that starts at `home`.
    pub fn new(movement: &Movement, home: [f64; 2], depth: Option<Depth>) -> Self {
        let home = (home, depth.map_or(1.0, |depth| depth.0));
        match movement {
            Movement::Velocity(velocity) => Self { velocity: *velocity, ..Self::default() },
            Movement::Path(path) => Self { walk: Some(Walk::new(path.clone(), home)), ..Self::default() },
        }
    }
}

impl Walk {
    fn new(path: WalkPath, home: Place) -> Self {
        let mut walk = Self { path, is_clicked: false, home, lap: f64::INFINITY, next: 0, from: home, elapsed: 0.0 };
        if walk.path.loops {
            let mut seconds = 0.0;
            let mut from = home;
            for waypoint in walk.path.waypoints.iter() {
                seconds = seconds + walk.seconds_between(from, place_of(waypoint, from)) + waypoint.wait;
                from = place_of(waypoint, from);
            }
            walk.lap = seconds + walk.seconds_between(from, home);
        }
        walk
    }

    /// Creates a walk through `corners` to a point that a player has clicked.
    pub fn clicked(from: [f64; 2], corners: &[[f64; 2]], speed: f64) -> Self {
        let waypoints = corners.iter().map(|&to| Waypoint { to, ..Waypoint::default() }).collect();
        Self { is_clicked: true, ..Self::new(WalkPath { waypoints, speed, loops: false }, (from, 1.0)) }
    }

    /// Makes every part of the walk take `factor` times as long.
    pub fn stretch(&mut self, factor: f64) {
        self.path.waypoints =
            self.path.waypoints.iter().map(|&waypoint| Waypoint { wait: waypoint.wait * factor, ..waypoint }).collect();
        self.path.speed /= factor;
        self.lap *= factor;
        self.elapsed *= factor;
    }

    fn seconds_between(&self, (from, from_depth): Place, (to, to_depth): Place) -> f64 {
        (to[0] - from[0]).hypot(to[1] - from[1]).hypot((to_depth - from_depth) * Waypoint::UNITS_IN_DEPTH)
            / self.path.speed
    }

    pub fn destination(&self) -> Option<[f64; 2]> {
        self.path.waypoints.last().map(|waypoint| waypoint.to)
    }

    /// The next waypoint, and the seconds that the whole leg to that waypoint takes.
    fn leg(&self) -> Option<(Waypoint, f64)> {
        let homeward =
            self.path.loops.then_some(Waypoint { to: self.home.0, depth: Some(self.home.1), ..Waypoint::default() });
        let waypoint = self.path.waypoints.get(self.next).copied().or(homeward)?;
        Some((waypoint, self.seconds_between(self.from, place_of(&waypoint, self.from))))
    }

    /// The seconds until the sprite next changes direction.
    fn straight_for(&self) -> f64 {
        match self.leg() {
            Some((waypoint, travel)) if self.elapsed >= travel => travel + waypoint.wait - self.elapsed,
            Some((waypoint, travel)) if waypoint.jump > 0.0 => (travel - self.elapsed).min(CHORD_SECONDS),
            Some((_, travel)) => travel - self.elapsed,
            None => f64::INFINITY,
        }
    }

    /// The sprite's place, and whether the sprite is in the air. `up` is the sign of y that points up.
    fn position(&self, up: f64) -> (Place, bool) {
        let Some((waypoint, travel)) = self.leg() else { return (self.from, false) };
        let part = (self.elapsed / travel).min(1.0);
        let (from, from_depth) = self.from;
        let [x, y] = [0, 1].map(|axis| from[axis] + (waypoint.to[axis] - from[axis]) * part);
        let depth = from_depth + (place_of(&waypoint, self.from).1 - from_depth) * part;
        let is_airborne = waypoint.jump > 0.0 && 0.0 < part && part < 1.0 - 1e-12;
        (([x, y + up * waypoint.jump * 4.0 * part * (1.0 - part)], depth), is_airborne)
    }

    fn advance(&mut self, dt: f64) {
        self.elapsed += if self.lap > 0.0 { dt % self.lap } else { 0.0 };
        for _ in 0..=self.path.waypoints.len() {
            let Some((waypoint, travel)) = self.leg() else { return };
            if self.elapsed < travel + waypoint.wait - 1e-12 {
                return;
            }
            self.elapsed = (self.elapsed - travel - waypoint.wait).max(0.0);
            self.from = place_of(&waypoint, self.from);
            self.next = (self.next + 1) % (self.path.waypoints.len() + 1);
        }
    }
}

/// The place of a waypoint that is reached from another place.
fn place_of(waypoint: &Waypoint, (_, depth): Place) -> Place {
    (waypoint.to, waypoint.depth.unwrap_or(depth))
}

/// The longest step in which no sprite turns, or goes more than a quarter of the way round a world that wraps.
pub(super) fn straight_for(world: &mut World, stage: &Stage) -> f64 {
    let straight = |motion: &Motion| {
        let speed = motion.walk.as_ref().map_or(motion.velocity.map(f64::abs), |walk| [walk.path.speed; 2]);
        let laps =
            (0..2).filter(|&axis| stage.wrap.size[axis] > 0.0).map(|axis| stage.wrap.size[axis] / 4.0 / speed[axis]);
        laps.chain(motion.walk.as_ref().map(Walk::straight_for))
            .filter(|&seconds| seconds > 1e-12)
            .fold(f64::INFINITY, f64::min)
    };
    // Only a named sprite can be followed, so other sprites need no substeps.
    world.query_mut::<&Motion>().with::<&Named>().into_iter().map(straight).fold(f64::INFINITY, f64::min)
}

/// Marks a sprite that has a name.
pub(super) struct Named;

/// The sign of the y direction that points up: 1 on a y-up stage, and otherwise -1.
pub(super) fn up_sign(stage: &Stage) -> f64 {
    if stage.y_up { 1.0 } else { -1.0 }
}

pub(super) fn apply(world: &mut World, stage: &Stage, dt: f64) {
    let up = up_sign(stage);
    let mut changes: Vec<(Entity, Option<Animation>)> = Vec::new();
    type Placed<'a> = (&'a mut Transform, Option<&'a mut Depth>);
    let movers =
        world.query_mut::<(Entity, &mut Motion, Placed<'_>, &mut Sprite, &MotionAnimation, Option<&Animation>)>();
    for (entity, motion, (transform, depth), sprite, animations, playing) in movers {
        let mut moved = motion.velocity.map(|speed| speed * dt);
        let mut deepened = 0.0;
        if let Some(walk) = &mut motion.walk {
            // The change is added to the position, since setting the position would undo wrapping and warps.
            let ((before, depth_before), _) = walk.position(up);
            walk.advance(dt);
            let ((after, depth_after), airborne) = walk.position(up);
            deepened = depth_after - depth_before;
            moved = [after[0] - before[0], after[1] - before[1]];
            motion.airborne = airborne;
            motion.walk.take_if(|walk| walk.leg().is_none());
        }
        transform.position = [0, 1].map(|axis| transform.position[axis] + moved[axis]);
        depth.into_iter().for_each(|depth| depth.0 += deepened);

        let heading = if dt > 0.0 { moved } else { motion.velocity };
        if let Some(faces_right) = animations.faces_right
            && heading[0].abs() > heading[1].abs() * 1e-3
        {
            sprite.flip[0] = faces_right != (heading[0] > 0.0);
        }
        let wanted = if heading == [0.0; 2] && deepened == 0.0 { &animations.standing } else { &animations.moving };
        if animations.moving.is_some() && (dt > 0.0 || heading != [0.0; 2]) && wanted.as_ref() != playing {
            changes.push((entity, wanted.clone()));
        }
    }
    for (motion, grounded) in world.query_mut::<(&Motion, &mut Grounded)>() {
        grounded.0 = !motion.airborne;
    }
    for (entity, animation) in changes {
        match animation {
            Some(animation) => drop(world.insert_one(entity, animation)),
            None => drop(world.remove_one::<Animation>(entity)),
        }
    }
}
