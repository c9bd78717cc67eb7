//! Detects a flood: a period in which most comments are being dropped for lack of room.
//!
//! Positioned comments take no lane, so nothing else limits their number. In a flood they would cover the few ordinary
//! comments that are shown, so they are dropped too. Where nothing may be dropped, they are made faint.

/// A flood of comments counts as over this many seconds after the last dropped comment.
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
