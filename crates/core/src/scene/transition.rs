use crate::{
    frame::Color,
    math::{positive_or, smooth},
};

/// A screen transition, such as a fade or a wipe. The transition closes to cover the screen, holds, and opens again. It
/// is drawn over every camera, the letterbox and the comments.
///
/// Add a transition to [`Stage::transitions`](crate::Stage::transitions). The transition runs on the stage's clock, and
/// is removed when it has ended.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([800, 600]);
/// let fade = Transition::new(TransitionShape::Fade, stage.time, 0.5);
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
    /// The kind of transition: a fade, an iris, a wipe or cinema bars.
    pub shape: TransitionShape,
    /// The colour that covers the screen. Only a fade can be translucent.
    pub color: Color,
    /// The time on the stage's clock at which the transition starts to cover the screen.
    pub start: f64,
    /// The seconds that the transition takes to cover the screen, and the seconds that it takes to uncover it.
    pub seconds: [f64; 2],
    /// The seconds for which the screen stays covered. The hold may be infinite.
    pub hold: f64,
}

/// The shape of a [`Transition`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TransitionShape {
    /// The whole screen fades to the transition's colour.
    Fade,
    /// The screen is covered except for a circle, which shrinks to this point, in fractions of the screen from its top
    /// left.
    Iris([f64; 2]),
    /// An edge sweeps across the screen to cover it, and a second edge to uncover it. Both move in this direction, in
    /// radians clockwise from right.
    Wipe(f64),
    /// Cinema bars at the top and the bottom, each this fraction of the height.
    Bars(f64),
}

impl Transition {
    /// Creates a black transition that covers the screen in `seconds`, holds for a quarter of a second, and uncovers
    /// the screen in `seconds`.
    ///
    /// A window's time step is never longer than that hold, so the frame in which the transition closes is always fully
    /// covered.
    pub const fn new(shape: TransitionShape, start: f64, seconds: f64) -> Self {
        Self { shape, color: Color::BLACK, start, seconds: [seconds; 2], hold: 0.25 }
    }

    builders! {
        with_color => color: Color,
        with_hold => hold: f64,
        with_shape => shape: TransitionShape,
        with_start => start: f64,
        with_seconds => seconds: [f64; 2],
    }

    /// Returns whether the screen becomes fully covered during the step of `dt` seconds from `time`. The result is true
    /// for exactly one step, which is the moment to teleport or cut unseen.
    ///
    /// If the game can pause during the transition, ask the copy in [`Stage::transitions`](crate::Stage::transitions),
    /// whose `start` keeps up with real time.
    pub fn closes_during(&self, time: f64, dt: f64) -> bool {
        let [closed, ..] = self.moments();
        (time < closed || time == self.start && dt > 0.0) && closed <= time + dt
    }

    /// Returns how far the transition has closed at a time, from 0 (open) to 1 (fully closed).
    pub fn closure_at(&self, time: f64) -> f64 {
        let [closed, opening, open] = self.moments();
        match time {
            _ if time < closed => smooth((time - self.start) / (closed - self.start)),
            _ if time <= opening => 1.0,
            _ => smooth((open - time) / (open - opening)),
        }
    }

    /// Returns three times: when the transition is fully closed, when it starts to open, and when it is fully open.
    pub(crate) fn moments(&self) -> [f64; 3] {
        let [closing, opening] = self.seconds.map(|seconds| positive_or(seconds, 0.0));
        let closed = self.start + closing;
        let starts_opening = closed + self.hold.max(0.0);
        [closed, starts_opening, starts_opening + opening]
    }
}
