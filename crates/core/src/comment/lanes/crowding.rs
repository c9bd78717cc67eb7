//! Measures how fast comments are coming, which decides how large they can be.

use std::f64::consts::LN_2;

/// The seconds after which a comment counts half as much.
const HALF_LIFE: f64 = 2.0;
/// The half-life is at least this part of a crossing. Slow lanes take so little a second that one comment would
/// otherwise seem a rush.
const LEAST_PART_OF_CROSSING: f64 = 0.125;

/// The length of lane that arrives in a second, smoothed over the last few seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crowding {
    half_life: f64,
    pixels_a_second: f64,
    /// The time of the last arrival.
    time: f64,
}

impl Crowding {
    pub fn new(pace: f64, crossing_time: f64) -> Self {
        let half_life = (HALF_LIFE * pace).max(crossing_time * LEAST_PART_OF_CROSSING);
        Self { half_life, pixels_a_second: 0.0, time: f64::NEG_INFINITY }
    }

    /// This half-life, with the rate of `old`, whose lengths are multiplied by `zoom`.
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
