use super::timeline::TIME_LIMIT;
use crate::math::{clamp, finite_or, positive_or, safe_step};

/// A report this many seconds away is a seek, and a player that is silent for this long has stalled.
const TOLERANCE: f64 = 0.5;
/// The most that the clock speeds up or slows down to catch up, as a fraction.
const MAX_CORRECTION: f64 = 0.1;

/// A playback position that moves on every frame. It runs by itself, or follows a video player that reports less often.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MediaClock {
    /// Seconds of media a second.
    pub rate: f64,
    /// A paused clock still seeks.
    pub paused: bool,
    time: f64,
    last_report: Option<f64>,
    /// How far behind the player it was at the last report, less what it has made up since.
    behind: f64,
    /// Whether `seek` has been called since the display last looked.
    was_sought: bool,
}

impl MediaClock {
    /// The position, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Jumps to a position.
    pub fn seek(&mut self, time: f64) {
        self.snap_to(time);
        self.was_sought = true;
    }

    /// Sets the position that playback has reached. Unlike a seek, this keeps what a display has
    /// [carried over](crate::CommentDisplay::carry_over).
    pub fn snap_to(&mut self, time: f64) {
        self.time = clamp(finite_or(time, self.time), -TIME_LIMIT, TIME_LIMIT);
        self.last_report = None;
        self.behind = 0.0;
    }

    /// Says where the video player is, as often as you like. The clock eases toward it, and so never drifts from it.
    pub fn follow(&mut self, reported: f64) {
        if !reported.is_finite() || self.last_report == Some(reported) {
            return;
        }
        let went_back = self.last_report.is_none_or(|last| reported < last);
        if self.paused || went_back || (reported - self.time).abs() > self.tolerance() {
            self.snap_to(reported);
        }
        self.last_report = Some(reported);
        self.behind = reported - self.time;
    }

    /// Moves on by `dt` seconds of real time, as `present` does.
    pub fn advance(&mut self, dt: f64) {
        let step = if self.paused { 0.0 } else { safe_step(safe_step(dt) * self.rate) };
        let correction =
            clamp(self.behind * (step / TOLERANCE).min(1.0), -step * MAX_CORRECTION, step * MAX_CORRECTION);
        let limit = self.last_report.map_or(TIME_LIMIT, |report| (report + self.tolerance()).max(self.time));
        self.time = (self.time + step + correction).min(limit);
        self.behind -= correction;
    }

    /// Whether the clock has sought since the last call. Being well short of a time that it had `reached` counts too.
    pub(super) fn take_seek(&mut self, reached: f64) -> bool {
        std::mem::take(&mut self.was_sought) || self.time < reached - self.tolerance()
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE * positive_or(self.rate, 1.0).max(1.0)
    }
}

impl Default for MediaClock {
    fn default() -> Self {
        Self { rate: 1.0, paused: false, time: 0.0, last_report: None, behind: 0.0, was_sought: false }
    }
}
