//! Measures how fast comments are coming, which decides how large they can be.

use std::f64::consts::LN_2;

/// The seconds after which a comment counts half as much.
const HALF_LIFE: f64 = 2.0;

/// The length of lane that arrives in a second, smoothed over the last few seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crowding {
    half_life: f64,
    pixels_a_second: f64,
    /// The time of the last arrival.
    time: f64,
}

impl Crowding {
    pub fn new(pace: f64) -> Self {
        Self { half_life: HALF_LIFE * pace, pixels_a_second: 0.0, time: f64::NEG_INFINITY }
    }

    /// The same rate, in lanes whose lengths are `zoom` times as large.
    pub fn carried_over(self, zoom: f64, pace: f64) -> Self {
        Self { pixels_a_second: self.pixels_a_second * zoom, time: self.time, ..Self::new(pace) }
    }

    /// Counts a comment that takes `length` pixels of lane, and returns the new rate in pixels a second.
    pub fn count(&mut self, now: f64, length: f64) -> f64 {
        let decay = (-(now - self.time).max(0.0) / self.half_life).exp2();
        self.pixels_a_second = self.pixels_a_second * decay + length * LN_2 / self.half_life;
        self.time = now;
        self.pixels_a_second
    }
}
