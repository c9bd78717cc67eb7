//! Exponential easing toward a moving goal, integrated in closed form so that the step's length does not matter.

use std::f64::consts::LN_2;

use crate::geometry::{clamp, positive_or};

/// A time step that is safe to integrate: a negative or non-finite one counts as no time.
pub(crate) fn safe_step(dt: f64) -> f64 {
    positive_or(dt, 0.0)
}

/// The rate times the step. It is infinite, which snaps, unless the half-life is positive.
pub(crate) fn decay(half_life: f64, dt: f64) -> f64 {
    if half_life > 0.0 { LN_2 * dt / half_life } else { f64::INFINITY }
}

/// Eases `value` toward a goal that moves steadily from `from` to `to` during the step.
pub(crate) fn ease(value: f64, [from, to]: [f64; 2], decay: f64) -> f64 {
    if decay == f64::INFINITY {
        return to;
    }
    if decay == 0.0 {
        return value;
    }
    // This is p1 - v/k + (c0 - p0 + v/k) e^(-k dt), arranged so that a tiny k or dt loses no precision.
    let closed = -(-decay).exp_m1();
    value + (from - value) * closed + (to - from) * (1.0 - closed / decay)
}

/// As [`ease`], with the goal held between two limits. The step is split where the goal meets one.
pub(crate) fn ease_within(value: f64, [from, to]: [f64; 2], [low, high]: [f64; 2], decay: f64) -> f64 {
    let (first, last) = (clamp(from, low, high), clamp(to, low, high));
    if first == last || decay == f64::INFINITY {
        return ease(value, [last, last], decay);
    }
    let leaves = clamp((first - from) / (to - from), 0.0, 1.0);
    let arrives = clamp((last - from) / (to - from), leaves, 1.0);
    let value = ease(value, [first, first], decay * leaves);
    let value = ease(value, [first, last], decay * (arrives - leaves));
    ease(value, [last, last], decay * (1.0 - arrives))
}
