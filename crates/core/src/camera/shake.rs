use std::f64::consts::TAU;

use glam::DVec2;

use crate::{
    camera::{Hooks, View, saved_fields},
    math::{Scalar, clamp, noise, positive_or, safe_coordinate, smooth, to_point},
};

/// With this many impulses under way, a new impulse replaces the one that is nearest its end.
const MOST_IMPULSES: usize = 16;

/// Shakes the view, without moving the camera's own position. [`Stage::shake_strength`](crate::Stage::shake_strength)
/// scales all shaking.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Shake {
    /// How hard the camera is shaking, from 0 to 1. The motion goes with the square of the trauma, so small knocks stay
    /// small.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub trauma: f64,
    /// The trauma that is lost in a second.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub recovery: f64,
    /// The farthest that trauma moves the view, as a fraction of its height.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub amplitude: f64,
    /// The farthest that trauma turns the view, in radians. With `None`, the view turns by
    /// [`USUAL_ROLL`](Self::USUAL_ROLL), except that pixel art does not turn: a camera with
    /// [`PixelSnap`](crate::PixelSnap) or [`Scaling::Integer`](crate::Scaling::Integer).
    #[cfg_attr(feature = "serde", serde(with = "roll_key"))]
    pub roll: Option<f64>,
    /// How many times a second the shaking changes direction.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub frequency: f64,
    /// Whether shaking may show what is outside the camera's bounds.
    pub free: bool,
    /// The seed of the noise. The same seed shakes the same way.
    pub seed: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) state: ShakeState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct ShakeState {
    /// The clock of the noise, in seconds.
    pub time: f64,
    /// Each impulse that is under way, with its age in seconds.
    pub impulses: [Option<(Impulse, f64)>; MOST_IMPULSES],
}

/// A knock in one direction that dies away as a damped oscillation, and is felt less from afar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Impulse {
    /// The direction and size of the first swing, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub push: [f64; 2],
    /// Where the impulse happens, in world units.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub origin: [f64; 2],
    /// The distance from the origin at which a camera no longer feels the impulse.
    #[cfg_attr(feature = "serde", serde(default = "Impulse::default_range", with = "crate::math::float"))]
    pub range: f64,
    /// Seconds until the impulse has died away.
    #[cfg_attr(feature = "serde", serde(default = "Impulse::default_duration", with = "crate::math::float"))]
    pub duration: f64,
    /// Full oscillations a second.
    #[cfg_attr(feature = "serde", serde(default = "Impulse::default_frequency", with = "crate::math::float"))]
    pub frequency: f64,
}

impl Impulse {
    /// An impulse that is felt equally everywhere.
    pub fn new<S: Scalar>(push: impl Into<[S; 2]>) -> Self {
        let push = to_point(push);
        Self {
            push,
            origin: [0.0; 2],
            range: Self::default_range(),
            duration: Self::default_duration(),
            frequency: Self::default_frequency(),
        }
    }

    const fn default_range() -> f64 {
        f64::INFINITY
    }

    const fn default_duration() -> f64 {
        0.4
    }

    const fn default_frequency() -> f64 {
        7.0
    }

    converting_builders! {
        with_origin => origin: point,
    }

    builders! {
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
    /// The roll of a shake whose [`roll`](Self::roll) is `None`: 1.7 degrees, in radians.
    pub const USUAL_ROLL: f64 = 1.7f64.to_radians();

    builders! {
        with_recovery => recovery: f64,
        with_amplitude => amplitude: f64,
        with_roll => roll: f64 as Some,
        with_frequency => frequency: f64,
        with_free => free: bool,
        with_seed => seed: u64,
        with_trauma => trauma: f64,
    }

    /// Adds to the trauma, up to 1.
    pub fn add_trauma(&mut self, amount: f64) {
        self.trauma = clamp(self.trauma + positive_or(amount, 0.0), 0.0, 1.0);
    }

    /// Starts an impulse.
    pub fn add_impulse(&mut self, impulse: Impulse) {
        let left = |slot: &Option<(Impulse, f64)>| slot.map_or(0.0, |(impulse, age)| impulse.duration - age);
        if let Some(slot) = self.state.impulses.iter_mut().min_by(|a, b| left(a).total_cmp(&left(b))) {
            *slot = Some((impulse, 0.0));
        }
    }

    /// A shake with these settings and no impulses, at a given trauma and time.
    pub(crate) fn at(self, trauma: f64, time: f64) -> Self {
        Self { trauma, state: ShakeState { time, ..ShakeState::default() }, ..self }
    }

    pub(crate) fn advance(&mut self, dt: f64) {
        self.trauma = clamp(clamp(self.trauma, 0.0, 1.0) - positive_or(self.recovery, 0.0) * dt, 0.0, 1.0);
        self.state.time += dt;
        for slot in &mut self.state.impulses {
            *slot = slot.map(|(impulse, age)| (impulse, age + dt)).filter(|(impulse, age)| *age < impulse.duration);
        }
    }

    /// How far the shake moves the view, and how far the shake turns the view.
    pub(crate) fn jolt(&self, view: &View) -> (DVec2, f64) {
        let strength = clamp(self.trauma, 0.0, 1.0).powi(2);
        let wobble = |channel: u64| noise(self.seed, channel, self.state.time * self.frequency) * strength;
        let trauma = DVec2::new(wobble(0), wobble(1)) * clamp(self.amplitude, 0.0, 10.0) * view.size()[1];
        let impulses: DVec2 =
            self.state.impulses.iter().flatten().map(|(impulse, age)| impulse.offset(*age, view)).sum();
        (trauma + impulses, wobble(2) * clamp(self.roll.unwrap_or(Self::USUAL_ROLL), 0.0, TAU))
    }
}

impl Hooks for Shake {
    // The settings alone cannot tell `None` from a roll that equals the usual roll.
    saved_fields!(trauma: f64, roll: Option<f64>, state: ShakeState);
    type Snapshot = ();
}

impl Default for Shake {
    fn default() -> Self {
        Self {
            trauma: 0.0,
            recovery: 1.2,
            amplitude: 0.05,
            roll: None,
            frequency: 22.0,
            free: false,
            seed: 0,
            state: ShakeState::default(),
        }
    }
}

/// A config file always holds `roll` as a number, and the usual roll there stands for `None`.
#[cfg(feature = "serde")]
mod roll_key {
    use serde::{Deserializer, Serializer};

    use super::Shake;
    use crate::math::float;

    pub fn serialize<S: Serializer>(roll: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
        float::serialize(&roll.unwrap_or(Shake::USUAL_ROLL), serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
        // A text format's parser may be off by a bit.
        let is_usual = |roll: f64| (roll - Shake::USUAL_ROLL).abs() < 1e-16;
        float::deserialize(deserializer).map(|roll| (!is_usual(roll)).then_some(roll))
    }
}
