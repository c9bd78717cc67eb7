use crate::math::{clamp, finite_or, smooth};

/// An easing curve: how a change is spread over its time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Curve {
    /// The change starts and ends at rest.
    #[default]
    Smooth,
    /// The change has an even speed.
    Linear,
    /// The change starts at rest.
    EaseIn,
    /// The change ends at rest.
    EaseOut,
    /// The x1, y1, x2 and y2 of a cubic Bezier curve, as in CSS. Each x is clamped from 0 to 1. A y outside that range
    /// overshoots.
    Bezier([f64; 4]),
}

impl Curve {
    /// The fraction of the change that is made after the fraction `progress` of the time. Both run from 0 to 1.
    pub fn at(self, progress: f64) -> f64 {
        let progress = clamp(progress, 0.0, 1.0);
        match self {
            _ if progress == 0.0 || progress == 1.0 => progress,
            Self::Smooth => smooth(progress),
            Self::Linear => progress,
            Self::EaseIn => progress * progress,
            Self::EaseOut => progress * (2.0 - progress),
            Self::Bezier([x1, y1, x2, y2]) => {
                let along = |[a, b]: [f64; 2], t: f64| t * (3.0 * (1.0 - t) * (a * (1.0 - t) + b * t) + t * t);
                // x only ever grows along the curve, so bisection finds the parameter for an x.
                let xs = [x1, x2].map(|x| clamp(x, 0.0, 1.0));
                let t = (2..52).fold(0.5, |t, step| t + 0.5f64.powi(step).copysign(progress - along(xs, t)));
                along([y1, y2].map(|y| clamp(finite_or(y, 0.0), -10.0, 10.0)), t)
            }
        }
    }
}
