//! The rule by which periodic motion is fitted to a looping clip.

/// The scene time that a looping clip shows, and the rule that no speed changes by more than a quarter to fit it.
///
/// ```
/// let span = multiplane_core::LoopSpan::from(10.0);
/// assert_eq!(span.fit_period(4.5), Some(5.0));
/// assert_eq!(span.fit_period(60.0), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopSpan {
    /// The seconds of the stage's clock after which everything should repeat.
    pub seconds: f64,
    /// The seconds of the stage's clock that pass in one second of the clip.
    pub pace: f64,
}

impl LoopSpan {
    /// The largest fraction by which a speed is changed.
    pub const CHANGE_LIMIT: f64 = 0.25;

    /// How many whole rounds to make in the loop, for something that makes `rate` rounds a second. The count has the
    /// sign of `rate`. Returns `None` if no whole number is near enough.
    pub fn rounds(&self, rate: f64) -> Option<f64> {
        let exact = rate * self.seconds / self.pace;
        Some(exact.round()).filter(|whole| (whole / exact - 1.0).abs() <= Self::CHANGE_LIMIT)
    }

    /// The nearest rate that makes whole [`rounds`](Self::rounds).
    pub fn fit_rate(&self, rate: f64) -> Option<f64> {
        Some(self.rounds(rate)? / self.seconds)
    }

    /// The nearest period that makes whole [`rounds`](Self::rounds).
    pub fn fit_period(&self, period: f64) -> Option<f64> {
        Some(self.seconds / self.rounds(period.recip())?)
    }

    /// The speed at which a repeating pattern passes a camera a whole number of times, if the camera travels this far
    /// in the loop. Returns `speed` itself if no such speed is near enough.
    pub fn fit_speed(&self, speed: f64, period: f64, camera_travel: f64) -> f64 {
        let camera_speed = camera_travel / self.seconds;
        self.fit_rate((speed - camera_speed) / period).map_or(speed, |rate| rate * period + camera_speed)
    }
}

impl From<f64> for LoopSpan {
    /// A loop of this many seconds, at the scene's own pace.
    fn from(seconds: f64) -> Self {
        Self { seconds, pace: 1.0 }
    }
}
