//! Small numeric helpers, most of which keep NaN and infinity from spreading.

/// Adding this constant rounds a number below 2e15 to its nearest integer, which is then in the low bits of the sum.
/// Most programs are built for processors that have no rounding instruction.
pub(crate) const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

#[inline]
pub(crate) fn per_axis<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}

/// Clamps a value. Unlike `f64::clamp`, this function never panics: a NaN limit is no limit.
#[inline]
pub(crate) fn clamp(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}

#[inline]
pub(crate) fn finite_or(value: f64, fallback: f64) -> f64 {
    if value.is_finite() { value } else { fallback }
}

#[inline]
pub(crate) fn positive_or(value: f64, fallback: f64) -> f64 {
    if value > 0.0 && value.is_finite() { value } else { fallback }
}

/// A coordinate that is safe to calculate with: finite, and small enough that no sum or product overflows.
pub(crate) fn safe_coordinate(coordinate: f64, fallback: f64) -> f64 {
    const LIMIT: f64 = 1e100;
    clamp(finite_or(coordinate, fallback), -LIMIT, LIMIT)
}

/// Rounds to the nearest whole number. Ties go up whatever the sign and the rounding error, so that two values that are
/// a whole number apart stay that far apart.
#[inline]
pub(crate) fn round_half_up(value: f64) -> f64 {
    (value + (0.5 + 1e-6)).floor()
}

/// Bisects the range from 0 to 1 for the largest fraction at which `attempt` succeeds. Returns that fraction with the
/// attempt's result, or `None` if all the attempts failed.
pub(crate) fn bisect<T>(steps: u32, attempt: impl Fn(f64) -> Option<T>) -> Option<(f64, T)> {
    let mut best = None;
    for step in 1..=steps {
        let fraction = best.as_ref().map_or(0.0, |(fraction, _)| *fraction) + 1.0 / f64::from(1u32 << step);
        best = attempt(fraction).map(|result| (fraction, result)).or(best);
    }
    best
}
