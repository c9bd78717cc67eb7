//! Seeded randomness, and noise that repeats with no seam.

use oorandom::Rand32;

pub struct Random(Rand32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Rand32::new(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.rand_float()
    }

    /// A whole number from `low` to `high`, both included.
    pub fn integer(&mut self, low: i32, high: i32) -> i32 {
        low + self.0.rand_range(0..(high - low + 1) as u32) as i32
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.rand_float() < probability
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.rand_range(0..choices.len() as u32) as usize]
    }
}

/// Smooth periodic noise from about -1 to 1. The noise repeats when `at` grows by 1, and its coarsest octave has
/// `bumps` random values.
pub fn periodic_noise(seed: u64, bumps: u32, octaves: u32, at: f32) -> f32 {
    let octave = |octave: u32| {
        let (knots, seed) = (bumps << octave, seed * 31 + u64::from(octave));
        let place = at.rem_euclid(1.0) * knots as f32;
        let knot = |index: u32| {
            Random::new((seed << 20 | u64::from(index % knots)).wrapping_mul(0x9E37_79B9_7F4A_7C15)).between(-1.0, 1.0)
        };
        let part = place.fract() * place.fract() * (3.0 - 2.0 * place.fract());
        (knot(place as u32) * (1.0 - part) + knot(place as u32 + 1) * part) * 0.45f32.powi(octave as i32)
    };
    (0..octaves).map(octave).sum()
}
