//! Emitters: particles that are thrown from a point.

use glam::DVec2;

use super::{
    style::style_builders,
    trail::{Births, Place, Schedule, Trail},
};
use crate::{
    frame::{Color, LayerId},
    math::{Scalar, clamp, direction, finite_or, positive_or, to_point},
    scene::{LoopSpan, ParticleStyle, ReadTransform, Stops, Transform, WorldWrap},
};

/// Throws particles from a point, at a steady rate or in one burst. The particles stay on their own paths when the
/// emitter moves on.
///
/// As a component, an emitter rides on its entity's transform, if the entity has one. For an effect that plays once,
/// call [`Stage::burst`](crate::Stage::burst), which leaves nothing to clean up. With no ECS, call
/// [`ride`](Self::ride) in each frame for an emitter that moves, and pass the emitter to
/// [`Painter::emitter`](crate::Painter::emitter).
///
/// At age a, and with no drag, a particle is at `birthplace + velocity a + gravity a² / 2`. The y of the velocity and
/// of gravity is down the screen, whichever way the world's y points.
///
/// ```
/// # use multiplane_core::*;
/// # let mut stage = Stage::new([800, 600]);
/// let chimney = Emitter::smoke().with_position([200.0, -80.0]);
/// stage.burst([0.0, 0.0], Emitter::sparks().with_burst(80));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// How the particles look.
    pub style: ParticleStyle,
    /// Where particles are born on the layer, or relative to the transform that the emitter rides on.
    pub position: [f64; 2],
    /// The size of the box around `position` in which particles are born.
    pub area: [f64; 2],
    /// The layer that the particles are on. They are drawn in front of its sprites.
    pub layer: LayerId,
    /// Puts the particles at this depth, as a [`Depth`](crate::Depth) does a sprite. An emitter's entity that has a
    /// `Depth` sets this field.
    pub depth: Option<f64>,
    /// Particles a second. The rate may change at any time, and 0 pauses the emitter.
    pub rate: f64,
    /// The number of particles that are born all at once, at the start.
    pub burst: u32,
    /// The time on the stage's clock at which the first particle is born. With `None`, the emitter starts when it is
    /// first updated.
    pub start: Option<f64>,
    /// The seconds for which a particle lives.
    pub life: f64,
    /// The fraction, from 0 to 1, by which a particle's life may be shorter.
    pub life_variation: f64,
    /// A particle's velocity at birth, in units a second. It turns with the transform that the emitter rides on.
    pub velocity: [f64; 2],
    /// The whole angle, in radians, over which the velocity's direction varies.
    pub spread: f64,
    /// The fraction, from 0 to 1, by which a particle may be faster or slower.
    pub speed_variation: f64,
    /// The particles' acceleration, in units a second squared.
    pub gravity: [f64; 2],
    /// Air resistance: without gravity, a particle keeps `exp(-drag a)` of its speed at age a.
    pub drag: f64,
    /// A factor on a particle's size, from birth to death.
    pub size_over_life: Stops<f64>,
    /// A tint on a particle's colour, from birth to death.
    pub color_over_life: Stops<Color>,
    /// The seed of the particles' variations.
    pub seed: u32,
    /// In a looping clip, the number of particles after which the variations repeat. Otherwise 0.
    pub(crate) period: u32,
    trail: Trail,
}

impl Default for Emitter {
    /// An emitter of 20 plain squares a second, which stand still for one second.
    fn default() -> Self {
        Self {
            style: ParticleStyle::default(),
            position: [0.0; 2],
            area: [0.0; 2],
            layer: LayerId::EFFECT,
            depth: None,
            rate: 20.0,
            burst: 0,
            start: None,
            life: 1.0,
            life_variation: 0.0,
            velocity: [0.0; 2],
            spread: 0.0,
            speed_variation: 0.0,
            gravity: [0.0; 2],
            drag: 0.0,
            size_over_life: 1.0.into(),
            color_over_life: Color::WHITE.into(),
            seed: 0,
            period: 0,
            trail: Trail::default(),
        }
    }
}

impl Emitter {
    /// The most particles that one emitter can have alive, from its rate and again from its burst.
    pub const COUNT_LIMIT: u32 = 2_000_000;

    converting_builders! {
        with_position => position: point,
    }

    builders! {
        with_style => style: ParticleStyle,
        with_area => area: [f64; 2],
        with_layer => layer: LayerId,
        with_depth => depth: f64 as Some,
        with_start => start: f64 as Some,
        with_life => life: f64,
        with_life_variation => life_variation: f64,
        with_velocity => velocity: [f64; 2],
        with_spread => spread: f64,
        with_speed_variation => speed_variation: f64,
        with_gravity => gravity: [f64; 2],
        with_drag => drag: f64,
        with_seed => seed: u32,
    }

    style_builders!();

    /// Sets [`rate`](Self::rate), and takes away any burst.
    #[must_use]
    pub fn with_rate(self, rate: f64) -> Self {
        Self { rate, burst: 0, ..self }
    }

    /// Sets [`burst`](Self::burst), and takes away any rate.
    #[must_use]
    pub fn with_burst(self, burst: u32) -> Self {
        Self { rate: 0.0, burst, ..self }
    }

    /// Sets [`size_over_life`](Self::size_over_life).
    #[must_use]
    pub fn with_size_over_life(self, factors: impl Into<Stops<f64>>) -> Self {
        Self { size_over_life: factors.into(), ..self }
    }

    /// Sets [`color_over_life`](Self::color_over_life).
    #[must_use]
    pub fn with_color_over_life(self, tints: impl Into<Stops<Color>>) -> Self {
        Self { color_over_life: tints.into(), ..self }
    }

    /// Records where the emitter is at `time` on the stage's clock. `present` calls this for each emitter. `wrap` is
    /// the [wrap on the emitter's layer](crate::Stage::wrap_on).
    pub fn ride(&mut self, transform: &impl ReadTransform, time: f64, wrap: WorldWrap) {
        let Transform { position, rotation, scale } = Transform::read(transform);
        let offset = direction(rotation).rotate(DVec2::from(self.position) * DVec2::from(scale));
        let place = Place { position: DVec2::from(position) + offset, turn: rotation };
        if place.position.is_finite() && (time + rotation).is_finite() {
            self.trail.record(place, time, self.schedule(), wrap);
        }
    }

    /// Says that the emitter has been teleported, so that no particle is born along the way. `warp` calls this.
    pub fn teleported(&mut self) {
        self.trail.has_jumped = true;
    }

    /// Changes the rate slightly, if that makes the particles repeat in a loop.
    pub fn fit_to_loop(&mut self, span: LoopSpan) {
        if let Some(count) = span.rounds(self.rate).filter(|&count| (1.0..=f64::from(u32::MAX / 2)).contains(&count)) {
            self.rate = count / span.seconds;
            self.period = count as u32;
        }
    }

    /// Where particles are being born on the layer, and the angle by which their velocity is turned.
    pub(crate) fn birthplace(&self) -> (DVec2, f64) {
        self.trail.last_place().map_or((self.position.into(), 0.0), |place| (place.position, place.turn))
    }

    /// The runs of particles that are alive at `time`, from the oldest.
    pub(crate) fn births(&self, time: f64) -> impl Iterator<Item = Births> + Clone {
        let at_rest = Place { position: self.position.into(), turn: 0.0 };
        self.trail.births(at_rest, time, self.schedule())
    }

    /// Whether all of a burst's particles have died by `time`.
    pub(crate) fn has_ended(&self, time: f64) -> bool {
        self.start.is_some_and(|start| time >= start + self.schedule().life)
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let life = positive_or(self.life, 0.0);
        Schedule {
            start: self.start.map(|start| finite_or(start, 0.0)),
            rate: clamp(positive_or(self.rate, 0.0), 0.0, (f64::from(Self::COUNT_LIMIT) / life).min(1e12)),
            burst: self.burst.min(Self::COUNT_LIMIT),
            life,
        }
    }
}
