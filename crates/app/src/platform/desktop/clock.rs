//! Smooths measured frame times, to remove the jitter of the operating system's scheduler.

use crate::platform::LONGEST_STEP;

/// A frame clock that snaps each frame time to a whole number of display refreshes when the two are close. The display
/// shows frames at even intervals, however unevenly the program wakes up. The rounding error is repaid gradually, so
/// the clock does not drift.
#[derive(Debug, Default)]
pub struct Clock {
    /// The accumulated rounding error in seconds: real time minus the time reported so far.
    owed: f64,
}

impl Clock {
    /// Returns the smoothed length of a frame that took `measured` seconds, on a display that refreshes every `refresh`
    /// seconds.
    pub fn step(&mut self, measured: f64, refresh: f64) -> f64 {
        let due = measured.min(LONGEST_STEP) + self.owed;
        let even = (due / refresh).round().max(1.0) * refresh;
        let step = if (due - even).abs() < refresh * 0.4 { even + (due - even) * 0.02 } else { due.max(0.0) };
        self.owed = due - step;
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_wakeups_give_even_steps_that_keep_time() {
        let mut clock = Clock::default();
        let mut total = 0.0;
        for frame in 0..6000 {
            let step = clock.step(1.0 / 59.94 + [0.003, -0.003][frame % 2], 1.0 / 60.0);
            assert!((step - 1.0 / 60.0).abs() < 2e-4, "step {frame} is {step}");
            total += step;
        }
        assert!((total - 6000.0 / 59.94).abs() < 0.007);
    }
}
