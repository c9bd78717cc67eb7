//! Measures how fast comments are arriving, which decides how much their text must shrink to fit.

use std::f64::consts::LN_2;

/// The half-life of the moving average of comment traffic, in seconds.
const HALF_LIFE: f64 = 2.0;
/// The half-life is at least this fraction of the crossing time. Slow lanes have so little capacity per second that one
/// comment would otherwise look like heavy traffic.
const LEAST_PART_OF_CROSSING: f64 = 0.125;

/// A moving average of comment traffic: the total width of the comments that arrive per second, in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crowding {
    half_life: f64,
    pixels_a_second: f64,
    /// The time when the last comment arrived.
    time: f64,
}

impl Crowding {
    pub fn new(pace: f64, crossing_time: f64) -> Self {
        let half_life = (HALF_LIFE * pace).max(crossing_time * LEAST_PART_OF_CROSSING);
        Self { half_life, pixels_a_second: 0.0, time: f64::NEG_INFINITY }
    }

    /// Returns this average with the current rate of `old`, multiplied by `zoom`. The half-life is unchanged.
    pub fn with_rate_of(self, old: Self, zoom: f64) -> Self {
        Self { pixels_a_second: old.pixels_a_second * zoom, time: old.time, ..self }
    }

    /// Counts a comment that takes `length` pixels of lane, and returns the new rate in pixels a second.
    pub fn count(&mut self, now: f64, length: f64) -> f64 {
        let decay = (-(now - self.time).max(0.0) / self.half_life).exp2();
        self.pixels_a_second = self.pixels_a_second * decay + length * LN_2 / self.half_life;
        self.time = now;
        self.pixels_a_second
    }
}
