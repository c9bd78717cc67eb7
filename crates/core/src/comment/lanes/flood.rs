//! Tells when most comments are being dropped.
//!
//! Positioned comments take no lane, so nothing else limits them. In a flood they would bury the few that are shown.

/// A flood is over this many seconds after the last drop.
const FLOOD_SECONDS: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// A bit for each of the last 64 ordinary comments, which is set if it was dropped.
    drops: u64,
    last_drop: f64,
}

impl Flood {
    pub fn record(&mut self, now: f64, is_dropped: bool) {
        self.drops = self.drops << 1 | u64::from(is_dropped);
        if is_dropped {
            self.last_drop = now;
        }
    }

    pub fn is_on(&self, now: f64) -> bool {
        self.drops.count_ones() > u64::BITS / 2 && now - self.last_drop < FLOOD_SECONDS
    }
}
