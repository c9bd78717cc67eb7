use crate::math::{clamp, decay, ease, positive_or};

/// Shows more of the side that the target is heading for, and swings over only once it has really turned back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ForwardFocus {
    /// How far ahead it aims along x, as a fraction of the view's width.
    pub distance: f64,
    /// How far the target must go back before it swings over, as a fraction of the view's width.
    pub threshold: f64,
    /// The half-life of the swing, in seconds.
    pub half_life: f64,
    /// 1 toward +x, or -1.
    pub(crate) direction: f64,
    /// From -1 to 1. It eases toward `direction`.
    pub(super) swing: f64,
    /// The farthest that the target has gone in that direction.
    pub(crate) extreme: Option<f64>,
}

impl ForwardFocus {
    /// It starts facing +x.
    pub const fn new(distance: f64, threshold: f64) -> Self {
        Self { distance, threshold, half_life: 0.2, direction: 1.0, swing: 1.0, extreme: None }
    }

    builders! {
        with_half_life => half_life: f64,
    }

    pub(crate) fn offset(&self, view_width: f64) -> f64 {
        self.swing * clamp(self.distance, 0.0, 1.0) * view_width
    }

    pub(crate) fn advance(&mut self, x: f64, dt: f64) {
        let swung = ease(self.swing, [self.direction; 2], decay(self.half_life, dt));
        self.swing = if self.extreme.is_some() { swung } else { self.direction };
        self.extreme = self.extreme.filter(|extreme| (extreme - x) * self.direction > 0.0).or(Some(x));
    }

    /// Where the target must get to for it to swing over.
    pub(crate) fn turning_point(&self, view_width: f64) -> Option<f64> {
        Some(self.extreme? - self.direction * (positive_or(self.threshold, 0.0) + 1e-9) * view_width)
    }

    /// Swings over if the target has passed the turning point.
    pub(crate) fn decide(&mut self, x: f64, view_width: f64) {
        if self.turning_point(view_width).is_some_and(|point| (point - x) * self.direction > 0.0) {
            (self.direction, self.extreme) = (-self.direction, Some(x));
        }
    }
}
