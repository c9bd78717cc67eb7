use glam::DVec2;

use crate::{
    Bounds, Camera, Rect, Stage,
    camera::reachable_or,
    ease::{decay, ease, ease_within, safe_step},
    geometry::{clamp, finite_or, per_axis, positive_or},
};

/// Eases a camera toward a target. The path is the same at any frame rate.
///
/// The first step, and the one after [`Camera::cut`], snap to the target.
///
/// ```
/// use multiplane_core::{Camera, Follow, Stage};
///
/// let (stage, mut camera, mut follow) = (Stage::new([800, 600]), Camera::default(), Follow::eased(0.5));
/// follow.step(&mut camera, [0.0, 0.0], None, &stage, 0.0);
/// follow.retarget();
/// follow.step(&mut camera, [100.0, 0.0], None, &stage, 0.5);
/// assert!((camera.position[0] - 50.0).abs() < 1e-9);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Follow {
    /// Seconds to close half of the gap, on each axis. Zero or less sticks to the target.
    pub half_life: [f64; 2],
    /// Added to the target's position, in world units.
    pub offset: [f64; 2],
    /// The full width and height within which the target moves without pulling the camera, as fractions of the view.
    pub dead_zone: [f64; 2],
    /// Aims this many seconds ahead of the target's smoothed velocity, but never more than half a view.
    pub look_ahead: [f64; 2],
    /// The half-life, in seconds, of the smoothing of that velocity.
    pub look_ahead_half_life: f64,
    track: Option<Track>,
    #[cfg(feature = "hecs")]
    followed: Option<hecs::Entity>,
}

/// What one step leaves for the next. Positions are unwrapped.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Track {
    /// `None` when the next position will not continue this one.
    target: Option<DVec2>,
    velocity: DVec2,
    /// The point that the camera eases toward. The edges of the dead zone drag it.
    goal: DVec2,
    cuts: u32,
}

/// The smoothed velocity curves, so look-ahead follows it along chords this many seconds long.
const CHORD_SECONDS: f64 = 1.0 / 240.0;
const MOST_CHORDS: f64 = 256.0;

impl Follow {
    /// Eases with one half-life, in seconds, on both axes.
    pub fn eased(half_life: f64) -> Self {
        Self {
            half_life: [half_life; 2],
            offset: [0.0; 2],
            dead_zone: [0.0; 2],
            look_ahead: [0.0; 2],
            look_ahead_half_life: 0.25,
            track: None,
            #[cfg(feature = "hecs")]
            followed: None,
        }
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: [f64; 2]) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`dead_zone`](Self::dead_zone).
    #[must_use]
    pub fn with_dead_zone(self, dead_zone: [f64; 2]) -> Self {
        Self { dead_zone, ..self }
    }

    /// Sets [`look_ahead`](Self::look_ahead).
    #[must_use]
    pub fn with_look_ahead(self, look_ahead: [f64; 2]) -> Self {
        Self { look_ahead, ..self }
    }

    /// Says that the next position is a different target's, so the camera eases there and infers no velocity.
    pub fn retarget(&mut self) {
        if let Some(track) = &mut self.track {
            track.target = None;
        }
    }

    /// Moves the camera through `dt` seconds, in which the target went in a straight line to `target`.
    ///
    /// With `bounds`, the camera eases into a wall and never passes it. A target that is not finite is ignored.
    pub fn step(&mut self, camera: &mut Camera, target: [f64; 2], bounds: Option<&Bounds>, stage: &Stage, dt: f64) {
        if !DVec2::from(target).is_finite() {
            return self.retarget();
        }
        let target = per_axis(|axis| reachable_or(target[axis] + finite_or(self.offset[axis], 0.0), 0.0));
        let view = stage.view(camera);
        let walls = |near: [f64; 2]| bounds.map_or(Rect::EVERYTHING, |bounds| bounds.centers(&view, near));

        let Some(track) = self.track.filter(|track| track.cuts == view.cuts) else {
            let target = camera.on_this_lap(target, stage.wrap);
            let goal = walls(target).clamp(target);
            let (target, velocity) = (Some(target.into()), DVec2::ZERO);
            self.track = Some(Track { target, velocity, goal: goal.into(), cuts: view.cuts });
            return camera.move_to(goal, stage.wrap);
        };

        let position = view.unwrapped_center();
        let from = stage.wrap.nearest(track.target.map_or(target, Into::into), position);
        let to = stage.wrap.nearest(target, from);
        let goal = stage.wrap.nearest(track.goal.into(), from);
        let walls = walls(position);
        let [x, y] = per_axis(|axis| {
            let start = Axis { position: position[axis], velocity: track.velocity[axis], goal: goal[axis] };
            let limits = [walls.min[axis], walls.max[axis]];
            self.step_axis(axis, start, [from[axis], to[axis]], limits, view.size()[axis], safe_step(dt))
        });
        let (velocity, goal) = (DVec2::new(x.velocity, y.velocity), DVec2::new(x.goal, y.goal));
        self.track = Some(Track { target: Some(to.into()), velocity, goal, cuts: view.cuts });
        camera.move_to(walls.clamp([x.position, y.position]), stage.wrap);
    }

    fn step_axis(&self, axis: usize, mut now: Axis, [from, to]: [f64; 2], walls: [f64; 2], view: f64, dt: f64) -> Axis {
        let slack = positive_or(self.dead_zone[axis], 0.0).min(1.0) * view * 0.5;
        let ahead = positive_or(self.look_ahead[axis], 0.0);
        let lead = |velocity: f64| clamp(ahead * velocity, -view * 0.5, view * 0.5);
        let velocity = reachable_or((to - from) / dt, now.velocity);
        let chords = if ahead > 0.0 { clamp((dt / CHORD_SECONDS).ceil(), 1.0, MOST_CHORDS) } else { 1.0 };

        let mut aim = from + lead(now.velocity);
        for chord in 1..=chords as u32 {
            now.velocity = ease(now.velocity, [velocity; 2], decay(self.look_ahead_half_life, dt / chords));
            let next = to - (to - from) * (1.0 - f64::from(chord) / chords) + lead(now.velocity);
            // The goal rests until the edge of the dead zone reaches it, then moves until it meets a wall.
            let rest = clamp(clamp(now.goal, aim - slack, aim + slack), walls[0], walls[1]);
            let (edge, range) = if next >= aim { (-slack, [rest, walls[1]]) } else { (slack, [walls[0], rest]) };
            let path = [aim + edge, next + edge];
            now.position = ease_within(now.position, path, range, decay(self.half_life[axis], dt / chords));
            now.goal = clamp(path[1], range[0], range[1]);
            aim = next;
        }
        now
    }
}

#[derive(Clone, Copy)]
struct Axis {
    position: f64,
    velocity: f64,
    goal: f64,
}

impl Default for Follow {
    /// Sticks to the target.
    fn default() -> Self {
        Self::eased(0.0)
    }
}

#[cfg(feature = "hecs")]
pub(crate) mod system {
    use hecs::{Entity, World};

    use crate::{Bounds, Camera, Follow, ReadTransform, Stage};

    /// The entity that a [`Camera`] follows, or that a [`Grid`](crate::Grid) stays around.
    ///
    /// Change it and the camera eases to the new one; call [`Camera::cut`] as well to snap.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Target(pub Entity);

    /// Moves each camera toward its [`Target`], as its [`Follow`] says. One with no `Follow` sticks to the target.
    ///
    /// A camera whose target is gone stays where it is.
    pub fn follow<T: ReadTransform>(world: &mut World, stage: &Stage, dt: f64) {
        let mut cameras = world.query::<(&mut Camera, &Target, Option<&mut Follow>, Option<&Bounds>)>();
        for (camera, &Target(target), follow, bounds) in &mut cameras {
            let mut rigid = Follow::default();
            let follow = follow.unwrap_or(&mut rigid);
            if follow.followed.replace(target) != Some(target) {
                follow.retarget();
            }
            match world.get::<&T>(target) {
                Ok(transform) => follow.step(camera, stage.pose(target, &*transform).position, bounds, stage, dt),
                Err(_) => follow.retarget(),
            }
        }
    }
}
