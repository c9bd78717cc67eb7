//! Tracks the refresh rate of the window's display.

use std::time::{Duration, Instant};

const DEFAULT_MILLIHERTZ: u32 = 60_000;
/// Lower refresh rates are ignored, because some drivers report 0 or 1 Hz when they do not know the rate.
const MIN_MILLIHERTZ: u32 = 20_000;
/// How often the refresh rate is queried. On some systems the query is too slow for every frame.
const POLL_PERIOD: Duration = Duration::from_millis(500);

/// A cache of the display's refresh rate, updated by polling. On Wayland a window has no display until its first draw,
/// and no event says when the window gets a display or moves to another.
#[derive(Debug, Default)]
pub struct RefreshRate {
    millihertz: Option<u32>,
    asked_at: Option<Instant>,
}

impl RefreshRate {
    /// Returns the seconds between display refreshes. `ask` queries the display's rate in millihertz.
    pub fn period(&mut self, now: Instant, ask: impl FnOnce() -> Option<u32>) -> f64 {
        if self.asked_at.is_none_or(|asked_at| now - asked_at >= POLL_PERIOD) {
            self.millihertz = ask().filter(|&rate| rate >= MIN_MILLIHERTZ);
            self.asked_at = Some(now);
        }
        1000.0 / f64::from(self.millihertz.unwrap_or(DEFAULT_MILLIHERTZ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_display_that_appears_or_changes_with_no_event() {
        let mut refresh = RefreshRate::default();
        let start = Instant::now();
        for (second, reported, hertz) in [(0, None, 60.0), (1, Some(144_000), 144.0), (2, Some(75_000), 75.0)] {
            let period = refresh.period(start + Duration::from_secs(second), || reported);
            assert!((period * hertz - 1.0).abs() < 1e-9, "{period} at second {second}");
        }
    }
}
