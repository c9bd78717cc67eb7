//! Functions of angles that have no branch and no call, so that a loop over many angles can use vector instructions.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;

use super::ROUNDER;

/// An angle in 65,536ths of a circle.
#[inline(always)]
pub(crate) fn angle_steps(radians: f64) -> u16 {
    (radians * (65536.0 / TAU) + ROUNDER).to_bits() as u16
}

/// An angle's cosine and sine, to within 1e-9 up to a million radians. Both are NaN if the angle is not finite.
#[inline(always)]
pub(crate) fn direction(radians: f64) -> DVec2 {
    /// The Taylor series of the cosine and of the sine over its angle, from the tenth power down.
    const SERIES: [[f64; 2]; 6] = [
        [-1.0 / 3_628_800.0, -1.0 / 39_916_800.0],
        [1.0 / 40_320.0, 1.0 / 362_880.0],
        [-1.0 / 720.0, -1.0 / 5040.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [-1.0 / 2.0, -1.0 / 6.0],
        [1.0, 1.0],
    ];
    let quarters = radians * FRAC_PI_2.recip() + ROUNDER;
    let rest = radians - (quarters - ROUNDER) * FRAC_PI_2;
    // An angle that is too large to have a fraction can leave any remainder.
    let rest = if rest.abs() > 1.0 { 0.0 } else { rest };
    let mut sum = DVec2::ZERO;
    for term in SERIES {
        sum = sum * (rest * rest) + DVec2::from(term);
    }
    let turn = DVec2::new(sum.x, sum.y * rest);
    let turn = if quarters.to_bits() & 1 == 0 { turn } else { turn.perp() };
    if quarters.to_bits() & 2 == 0 { turn } else { -turn }
}

/// The turn in radians from one angle to another, the short way round.
pub(crate) fn shortest_turn(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_maths_library() {
        for radians in (-2000..2000).flat_map(|step| [0.0137, 499.9].map(|size| f64::from(step) * size)) {
            assert!(direction(radians).abs_diff_eq(DVec2::from_angle(radians), 1e-9), "{radians}");
            assert_eq!(angle_steps(radians), ((radians / TAU).fract() * 65536.0).round() as i32 as u16);
        }
        assert!(direction(f64::NAN).is_nan() && direction(f64::INFINITY).is_nan() && direction(1e300).is_normalized());
        assert_eq!(direction(0.0), DVec2::X);
    }
}
