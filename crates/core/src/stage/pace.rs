//! Pause, slow motion and hit-stop.

use crate::math::{clamp, finite_or, positive_or, safe_step};

/// How fast game time passes, compared with real time. This is [`Stage::pace`](crate::Stage::pace).
///
/// The stage's clock, and so animations, flashes and particles, run on game time, as do following and drifting. Give
/// `present` the real time, and run your fixed steps on [`game_seconds`](Self::game_seconds). The app's loop does both.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([800, 600]);
/// stage.pace.hit_stop(0.25);
/// stage.pace.slow_motion(0.5, 1.0);
/// stage.advance(2.0);
/// assert_eq!(stage.time, 0.75 * 0.5 + 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pace {
    /// Whether game time stands still. A hit-stop or a slow motion waits meanwhile.
    pub paused: bool,
    /// The seconds of game time in a real second, from 0 to 16.
    pub speed: f64,
    /// What stays on real time.
    pub real_time: RealTime,
    /// The real seconds that are left of a hit-stop.
    stop_left: f64,
    /// The factor of a slow motion, and the real seconds that are left of it.
    slow: (f64, f64),
    /// The game seconds in each real second of the last frame.
    rate: f64,
}

/// What stays on real time during a pause, a slow motion or a hit-stop. By default, all of these do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RealTime {
    /// Each camera's shake.
    pub shake: bool,
    /// Sequences, blends between shots and pulls of the focus.
    pub cutscenes: bool,
    /// The screen's transitions. Their `start` moves back by the time that the stage's clock loses.
    pub transitions: bool,
    /// The comments.
    pub comments: bool,
}

impl RealTime {
    builders! {
        with_shake => shake: bool,
        with_cutscenes => cutscenes: bool,
        with_transitions => transitions: bool,
        with_comments => comments: bool,
    }
}

impl Default for Pace {
    fn default() -> Self {
        let real_time = RealTime { shake: true, cutscenes: true, transitions: true, comments: true };
        Self { paused: false, speed: 1.0, real_time, stop_left: 0.0, slow: (1.0, 0.0), rate: 1.0 }
    }
}

impl Pace {
    /// Stops game time, or lets it go on if it was paused.
    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
    }

    /// Stops game time for this many real seconds. Hit-stops overlap, and do not add up.
    pub fn hit_stop(&mut self, seconds: f64) {
        self.stop_left = self.stop_left.max(positive_or(seconds, 0.0));
    }

    /// Multiplies the speed by a factor from 0 to 1 for this many real seconds, in place of any earlier slow motion.
    pub fn slow_motion(&mut self, factor: f64, seconds: f64) {
        self.slow = (clamp(finite_or(factor, 1.0), 0.0, 1.0), seconds.max(0.0));
    }

    /// Whether the game is paused or in a hit-stop.
    pub fn is_stopped(&self) -> bool {
        self.paused || self.stop_left > 0.0
    }

    /// The game time that will pass in the next `dt` real seconds.
    pub fn game_seconds(&self, dt: f64) -> f64 {
        let dt = if self.paused { 0.0 } else { safe_step(dt) };
        let stopped = self.stop_left.min(dt);
        let slowed = (self.slow.1.min(dt) - stopped).max(0.0);
        (dt - stopped - slowed * (1.0 - self.slow.0)) * clamp(finite_or(self.speed, 1.0), 0.0, 16.0)
    }

    /// Lets `dt` real seconds pass, and returns the game time that has passed.
    pub(super) fn advance(&mut self, dt: f64) -> f64 {
        let seconds = self.game_seconds(dt);
        self.rate = if dt > 0.0 { seconds / dt } else { 1.0 };
        if !self.paused {
            self.stop_left = (self.stop_left - dt).max(0.0);
            self.slow.1 = (self.slow.1 - dt).max(0.0);
        }
        seconds
    }

    /// The time that has passed for something in the last frame, which took `dt` real seconds.
    pub(crate) fn elapsed(&self, dt: f64, is_on_real_time: bool) -> f64 {
        if is_on_real_time { dt } else { dt * self.rate }
    }

    builders! {
        with_paused => paused: bool,
        with_speed => speed: f64,
        with_real_time => real_time: RealTime,
    }
}
