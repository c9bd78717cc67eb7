use crate::{
    frame::Color,
    math::{positive_or, smooth},
};

/// Covers the whole screen for a while, over every camera, the letterbox and the comments.
///
/// Add it to [`Stage::transitions`](crate::Stage::transitions). It goes by the stage's clock, and is dropped when it has ended.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([800, 600]);
/// let fade = Transition::new(Cover::Fade, stage.time, 0.5);
/// stage.transitions.push(fade);
///
/// // Every frame, before the cameras move:
/// let dt = 0.6;
/// if fade.closes_during(stage.time, dt) {
///     // Teleport the hero and cut. This frame is all black.
/// }
/// # assert!(fade.closes_during(stage.time, dt));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// Its shape.
    pub shape: TransitionShape,
    /// Only a fade can be translucent.
    pub color: Color,
    /// When it starts to close, on the stage's clock.
    pub start: f64,
    /// The seconds that it takes to close, and then to open.
    pub seconds: [f64; 2],
    /// The seconds that it stays closed. It may be infinite.
    pub hold: f64,
}

/// The shape of a [`Transition`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TransitionShape {
    /// All of the screen, by its opacity.
    Fade,
    /// All but a circle that shrinks to this point, in fractions of the screen from its top left.
    Iris([f64; 2]),
    /// An edge crosses the screen to close it, and another to open it. They go this way, in radians clockwise from right.
    Wipe(f64),
    /// Cinema bars at the top and the bottom, each this fraction of the height.
    Bars(f64),
}

impl Transition {
    /// Black. It closes in `seconds`, holds for a quarter of a second, and opens in `seconds`.
    ///
    /// No frame of a window is longer than that hold, so the one in which it closes is always covered.
    pub const fn new(shape: TransitionShape, start: f64, seconds: f64) -> Self {
        Self { shape, color: Color::BLACK, start, seconds: [seconds; 2], hold: 0.25 }
    }

    builders! {
        with_color => color: Color,
        with_hold => hold: f64,
    }

    /// Whether it becomes closed in the step of `dt` seconds from `time`. That is true of just one step: hide a cut in it.
    pub fn closes_during(&self, time: f64, dt: f64) -> bool {
        let [closed, ..] = self.moments();
        (time < closed || time == self.start && dt > 0.0) && closed <= time + dt
    }

    /// How far it is closed, from 0 to 1.
    pub fn closure_at(&self, time: f64) -> f64 {
        let [closed, opening, open] = self.moments();
        match time {
            _ if time < closed => smooth((time - self.start) / (closed - self.start)),
            _ if time <= opening => 1.0,
            _ => smooth((open - time) / (open - opening)),
        }
    }

    /// When it is closed, when it starts to open, and when it is open.
    pub(crate) fn moments(&self) -> [f64; 3] {
        let [closing, opening] = self.seconds.map(|seconds| positive_or(seconds, 0.0));
        let (closed, hold) = (self.start + closing, self.hold.max(0.0));
        [closed, closed + hold, closed + hold + opening]
    }
}
