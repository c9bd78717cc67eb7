//! Exponential easing toward a moving goal, integrated in closed form so that the step's length does not matter.

use std::f64::consts::LN_2;

use crate::math::{clamp, positive_or};

/// A time step that is safe to integrate: a negative or non-finite step counts as no time.
pub(crate) fn safe_step(dt: f64) -> f64 {
    positive_or(dt, 0.0)
}

/// The decay rate times the step. Unless the half-life is positive the result is infinite, which makes easing snap.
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
    // The result is p1 - v/k + (c0 - p0 + v/k) e^(-k dt), arranged so that a tiny k or dt loses no precision.
    let closed = -(-decay).exp_m1();
    value + (from - value) * closed + (to - from) * (1.0 - closed / decay)
}

/// Moves a position and its velocity as a critically damped spring would, toward a goal that moves steadily.
pub(crate) fn spring([position, velocity]: [f64; 2], [from, to]: [f64; 2], half_life: f64, dt: f64) -> [f64; 2] {
    /// The root of (1 + x) e^-x = 1/2.
    const HALFWAY: f64 = 1.678_346_990_016_661;
    let rate = HALFWAY / half_life;
    let turn = rate * dt;
    let fade = (-rate * dt).exp();
    if turn < 1e-9 {
        return [position + velocity * dt, velocity];
    }
    // Relative to the goal, the spring settles at a lag of 2 v / rate.
    let speed = (to - from) / dt;
    let lag = 2.0 * (to - from) / turn;
    let offset = position - from + lag;
    let slope = velocity - speed + rate * offset;
    [to - lag + (offset + slope * dt) * fade, speed + (velocity - speed - slope * turn) * fade]
}

/// As [`ease`], with the goal clamped between two limits.
pub(crate) fn ease_within(value: f64, path: [f64; 2], range: [f64; 2], decay: f64) -> f64 {
    if decay == f64::INFINITY {
        return clamp(path[1], range[0], range[1]);
    }
    along_within(value, path, range, |value, path, part| ease(value, path, decay * part))
}

/// Splits a step at the moments when a goal that is clamped between two limits meets a limit. `advance` gets each
/// straight piece of the goal's path, with the fraction of the step that the piece takes.
pub(crate) fn along_within<T>(
    state: T,
    [from, to]: [f64; 2],
    [low, high]: [f64; 2],
    advance: impl Fn(T, [f64; 2], f64) -> T,
) -> T {
    let [first, last] = [from, to].map(|end| clamp(end, low, high));
    if first == last {
        return advance(state, [last, last], 1.0);
    }
    let leaves = clamp((first - from) / (to - from), 0.0, 1.0);
    let arrives = clamp((last - from) / (to - from), leaves, 1.0);
    let state = advance(advance(state, [first, first], leaves), [first, last], arrives - leaves);
    advance(state, [last, last], 1.0 - arrives)
}

/// Smoothstep: goes from 0 to 1, starting and ending at rest. A NaN gives 0.
pub(crate) fn smooth(progress: f64) -> f64 {
    let progress = clamp(progress, 0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}
