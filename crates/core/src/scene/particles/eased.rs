//! A number that changes smoothly, as a function of the clock.

use crate::math::{clamp, finite_or, positive_or, smooth};

/// A number that eases from one value to another, and whose integral over time is known at every moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Eased {
    from: f64,
    pub to: f64,
    start: f64,
    seconds: f64,
    /// The integral at `start`.
    sum: f64,
}

impl Eased {
    pub const fn steady(value: f64) -> Self {
        Self { from: value, to: value, start: 0.0, seconds: 0.0, sum: 0.0 }
    }

    /// Starts a change at `time`, from the value that the number has then. A goal that is already set changes nothing,
    /// so a game may ask for the same goal in every frame.
    pub fn change(&mut self, to: f64, seconds: f64, time: f64) {
        if to != self.to && (to + time).is_finite() {
            let from = finite_or(self.at(time), to);
            let sum = finite_or(self.integral_at(time), 0.0);
            *self = Self { from, to, start: time, seconds: positive_or(seconds, 0.0), sum };
        }
    }

    pub fn at(&self, time: f64) -> f64 {
        let elapsed = time - self.start;
        if elapsed >= self.seconds {
            self.to
        } else {
            self.from + (self.to - self.from) * smooth(elapsed / self.seconds)
        }
    }

    pub fn integral_at(&self, time: f64) -> f64 {
        let elapsed = time - self.start;
        let part = clamp(elapsed / self.seconds, 0.0, 1.0);
        let at_goal = self.seconds * part.powi(3) * (1.0 - part / 2.0) + (elapsed - self.seconds).max(0.0);
        self.sum + self.from * elapsed + (self.to - self.from) * at_goal
    }
}
