use std::f64::consts::TAU;

use glam::DVec2;

use crate::{
    camera::View,
    math::{clamp, noise, positive_or, safe_coordinate, smooth},
};

/// With this many under way, a new impulse replaces the one that is nearest its end.
const MOST_IMPULSES: usize = 16;
const DEFAULT_ROLL: f64 = 1.7f64.to_radians();

/// Shakes the view, without moving the camera's own position. [`Stage::shake_strength`](crate::Stage::shake_strength) scales it all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shake {
    /// From 0 to 1. The shaking is its square, so that small knocks stay small.
    pub trauma: f64,
    /// The trauma that is lost in a second.
    pub recovery: f64,
    /// The farthest that trauma moves the view, as a fraction of its height.
    pub amplitude: f64,
    /// The farthest that trauma turns the view, in radians. Left at its default, it does not turn pixel art: a camera
    /// with [`PixelSnap`](crate::PixelSnap) or [`Scaling::Integer`](crate::Scaling::Integer).
    pub roll: f64,
    /// Changes of direction a second.
    pub frequency: f64,
    /// Whether it may show what is outside the camera's bounds.
    pub free: bool,
    /// The same seed shakes the same way.
    pub seed: u64,
    pub(super) time: f64,
    /// Each with its age.
    pub(super) impulses: [Option<(Impulse, f64)>; MOST_IMPULSES],
}

/// A knock in one direction that rings out, and is felt less from afar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// The direction and size of the first swing, in world units.
    pub push: [f64; 2],
    /// Where it happens.
    pub origin: [f64; 2],
    /// The distance from there to the camera at which it has faded to nothing.
    pub range: f64,
    /// Seconds until it has died away.
    pub duration: f64,
    /// Swings there and back a second.
    pub frequency: f64,
}

impl Impulse {
    /// Felt equally everywhere.
    pub const fn new(push: [f64; 2]) -> Self {
        Self { push, origin: [0.0; 2], range: f64::INFINITY, duration: 0.4, frequency: 7.0 }
    }

    builders! {
        with_origin => origin: [f64; 2],
        with_range => range: f64,
        with_duration => duration: f64,
        with_frequency => frequency: f64,
    }

    fn offset(&self, age: f64, view: &View) -> DVec2 {
        let distance = DVec2::from(view.wrap.shortest(self.origin, view.center())).length();
        let swing = |age: f64| (TAU * self.frequency * age).sin() * (1.0 - age / self.duration).powi(2);
        let first_swing = swing((0.25 / self.frequency).min(self.duration / 3.0));
        (DVec2::from(self.push) * (swing(age) / first_swing * smooth(1.0 - distance / self.range)))
            .map(|side| safe_coordinate(side, 0.0))
    }
}

impl Shake {
    builders! {
        with_recovery => recovery: f64,
        with_amplitude => amplitude: f64,
        with_roll => roll: f64,
        with_frequency => frequency: f64,
        with_free => free: bool,
        with_seed => seed: u64,
    }

    /// Adds to the trauma, up to 1.
    pub fn add_trauma(&mut self, amount: f64) {
        self.trauma = clamp(self.trauma + positive_or(amount, 0.0), 0.0, 1.0);
    }

    /// Starts an impulse.
    pub fn add_impulse(&mut self, impulse: Impulse) {
        let left = |slot: &Option<(Impulse, f64)>| slot.map_or(0.0, |(impulse, age)| impulse.duration - age);
        if let Some(slot) = self.impulses.iter_mut().min_by(|a, b| left(a).total_cmp(&left(b))) {
            *slot = Some((impulse, 0.0));
        }
    }

    pub(crate) fn has_default_roll(&self) -> bool {
        self.roll == DEFAULT_ROLL
    }

    pub(crate) fn advance(&mut self, dt: f64) {
        self.trauma = clamp(clamp(self.trauma, 0.0, 1.0) - positive_or(self.recovery, 0.0) * dt, 0.0, 1.0);
        self.time += dt;
        for slot in &mut self.impulses {
            *slot = slot.map(|(impulse, age)| (impulse, age + dt)).filter(|(impulse, age)| *age < impulse.duration);
        }
    }

    /// How far the view is moved, and how far it is turned.
    pub(crate) fn jolt(&self, view: &View) -> (DVec2, f64) {
        let strength = clamp(self.trauma, 0.0, 1.0).powi(2);
        let wobble = |channel: u64| noise(self.seed, channel, self.time * self.frequency) * strength;
        let trauma = DVec2::new(wobble(0), wobble(1)) * clamp(self.amplitude, 0.0, 10.0) * view.size()[1];
        let impulses: DVec2 = self.impulses.iter().flatten().map(|(impulse, age)| impulse.offset(*age, view)).sum();
        (trauma + impulses, wobble(2) * clamp(self.roll, 0.0, TAU))
    }
}

impl Default for Shake {
    fn default() -> Self {
        Self {
            trauma: 0.0,
            recovery: 1.2,
            amplitude: 0.05,
            roll: DEFAULT_ROLL,
            frequency: 22.0,
            free: false,
            seed: 0,
            time: 0.0,
            impulses: [None; MOST_IMPULSES],
        }
    }
}
