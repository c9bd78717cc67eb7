use super::timeline::TIME_LIMIT;
use crate::math::{clamp, finite_or, positive_or, safe_step};

/// In seconds. A reported position this far from the clock counts as a seek. The clock also runs at most this far past
/// the last report, in case the video player has stalled.
const TOLERANCE: f64 = 0.5;
/// The largest fraction by which the clock speeds up or slows down to catch up with the video player.
const MAX_CORRECTION: f64 = 0.1;

/// A playback position that advances on every frame. The clock runs by itself, or follows a video player that reports
/// its position less often.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MediaClock {
    /// The playback speed, in seconds of media per second of real time.
    pub rate: f64,
    /// Whether playback is paused. Seeking still works while paused.
    pub paused: bool,
    time: f64,
    last_report: Option<f64>,
    /// How many seconds the clock is behind the video player: the gap at the last report, less the corrections since.
    behind: f64,
    /// Whether `seek` has been called since the last call to `take_seek`.
    was_sought: bool,
}

impl MediaClock {
    /// Returns the playback position, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Jumps to a playback position, in seconds. The comment display then shows what playing up to there would show.
    pub fn seek(&mut self, time: f64) {
        self.snap_to(time);
        self.was_sought = true;
    }

    /// Sets the playback position without counting as a seek, so a display keeps the comments that it has [carried
    /// over](crate::CommentDisplay::carry_over) from before a resize.
    pub fn snap_to(&mut self, time: f64) {
        self.time = clamp(finite_or(time, self.time), -TIME_LIMIT, TIME_LIMIT);
        self.last_report = None;
        self.behind = 0.0;
    }

    /// Reports the video player's position, in seconds. Call this as often as you like. The clock eases toward the
    /// reported position, so the two never drift apart.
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

    /// Advances the clock by `dt` seconds of real time. The `present` system calls this.
    pub fn advance(&mut self, dt: f64) {
        let step = if self.paused { 0.0 } else { safe_step(safe_step(dt) * self.rate) };
        let correction =
            clamp(self.behind * (step / TOLERANCE).min(1.0), -step * MAX_CORRECTION, step * MAX_CORRECTION);
        let limit = self.last_report.map_or(TIME_LIMIT, |report| (report + self.tolerance()).max(self.time));
        self.time = (self.time + step + correction).min(limit);
        self.behind -= correction;
    }

    /// Returns whether a seek has happened since the last call, and clears the flag. Being well before `reached`, a
    /// time that the clock had already got to, also counts as a seek.
    pub(super) fn take_seek(&mut self, reached: f64) -> bool {
        std::mem::take(&mut self.was_sought) || self.time < reached - self.tolerance()
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE * positive_or(self.rate, 1.0).max(1.0)
    }

    builders! {
        with_rate => rate: f64,
        with_paused => paused: bool,
    }
}

impl Default for MediaClock {
    fn default() -> Self {
        Self { rate: 1.0, paused: false, time: 0.0, last_report: None, behind: 0.0, was_sought: false }
    }
}
