//! Weather: an endless field of particles over a range of depths.

use super::{eased::Eased, style::style_builders};
use crate::{
    frame::LayerId,
    math::{clamp, finite_or, per_axis},
    scene::ParticleStyle,
};

/// An endless field of particles, which passes behind nearer layers and in front of deeper ones. Spawn it as an entity,
/// or pass it to [`Painter::weather`](crate::Painter::weather).
///
/// Weather is a function of its seed, the stage's clock and the camera. It needs no update, and on wgpu its cost to the
/// CPU does not depend on the count.
///
/// ```
/// # use multiplane_core::*;
/// # let stage = Stage::new([800, 600]);
/// let mut snow = Weather::snow().with_count(500.0);
///
/// // Later, a gale rises over three seconds:
/// snow.blow([-400.0, 120.0], 3.0, stage.time);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weather {
    /// How the particles look.
    pub style: ParticleStyle,
    /// How many particles are seen, on average, in 1000 x 1000 units of the view at zoom 1, over all depths. A new
    /// count places all particles anew; for a smooth change, use [`thin_to`](Self::thin_to).
    pub count: f64,
    /// The nearest and the farthest depth. Each doubling of the depth holds as many of the particles that are seen.
    pub depth: [f64; 2],
    /// The fraction, from 0 to 1, by which a particle may be faster or slower.
    pub speed_variation: f64,
    /// The seed of the particles' places.
    pub seed: u32,
    /// The layer whose visibility, tint, fog and blur settings the weather takes. Its depths alone decide its order.
    pub layer: LayerId,
    /// Whether a camera's fog covers the weather.
    pub fog: bool,
    /// Whether a [zone](crate::Zone::weather) can thin the weather and add wind.
    pub obeys_zones: bool,
    velocity: [Eased; 2],
    thickness: Eased,
    /// The length of a looping clip, and how far the camera travels during that clip.
    pub(crate) looping: Option<(f64, [f64; 2])>,
}

impl Default for Weather {
    /// Plain white squares that stand still, 300 of them to 1000 x 1000 units, at depths from 0.8 to 4.
    fn default() -> Self {
        Self {
            style: ParticleStyle::default(),
            count: 300.0,
            depth: [0.8, 4.0],
            speed_variation: 0.0,
            seed: 0,
            layer: LayerId::EFFECT,
            fog: true,
            obeys_zones: true,
            velocity: [Eased::steady(0.0); 2],
            thickness: Eased::steady(1.0),
            looping: None,
        }
    }
}

impl Weather {
    /// The greatest [`count`](Self::count).
    pub const COUNT_LIMIT: f64 = 2e6;

    builders! {
        with_style => style: ParticleStyle,
        with_count => count: f64,
        with_depth => depth: [f64; 2],
        with_speed_variation => speed_variation: f64,
        with_seed => seed: u32,
        with_layer => layer: LayerId,
        with_fog => fog: bool,
        with_obeys_zones => obeys_zones: bool,
    }

    style_builders!();

    /// Sets the particles' velocity, in world units a second. Its y is down the screen, whichever way the world's y
    /// points.
    #[must_use]
    pub fn with_velocity(self, velocity: [f64; 2]) -> Self {
        Self { velocity: velocity.map(|speed| Eased::steady(finite_or(speed, 0.0))), ..self }
    }

    /// Sets the share of the [`count`](Self::count) that shows, from 0 to 1.
    #[must_use]
    pub fn with_thickness(self, thickness: f64) -> Self {
        Self { thickness: Eased::steady(finite_or(thickness, 1.0)), ..self }
    }

    /// Eases the velocity to a new one in `seconds`, starting at `time` on the stage's clock. No particle jumps.
    pub fn blow(&mut self, velocity: [f64; 2], seconds: f64, time: f64) {
        self.velocity.iter_mut().zip(velocity).for_each(|(own, speed)| own.change(speed, seconds, time));
    }

    /// Eases the thickness to a new one in `seconds`, starting at `time` on the stage's clock. Particles fade in or out
    /// one by one.
    pub fn thin_to(&mut self, thickness: f64, seconds: f64, time: f64) {
        self.thickness.change(thickness, seconds, time);
    }

    /// The particles' velocity at a time on the stage's clock.
    pub fn velocity_at(&self, time: f64) -> [f64; 2] {
        per_axis(|axis| self.velocity[axis].at(time))
    }

    /// The share of the count that shows at a time on the stage's clock.
    pub fn thickness_at(&self, time: f64) -> f64 {
        clamp(self.thickness.at(time), 0.0, 1.0)
    }

    /// Makes the weather repeat every `seconds`, as seen by a camera that travels this far in that time. No speed
    /// changes. Instead each particle fades in, lives for one loop and fades out.
    pub fn fit_to_loop(&mut self, seconds: f64, camera_travel: [f64; 2]) {
        self.looping = (seconds > 0.0 && seconds.is_finite()).then_some((seconds, camera_travel));
    }

    pub(crate) fn travel_at(&self, time: f64) -> [f64; 2] {
        per_axis(|axis| self.velocity[axis].integral_at(time))
    }
}
