use oorandom::Rand32;

use crate::math::{clamp, smooth};

/// Smooth value noise from -1 to 1, with a new random value at each whole `position`. Each channel is independent.
pub(crate) fn noise(seed: u64, channel: u64, position: f64) -> f64 {
    let position = clamp(position, 0.0, 1e15);
    let random = |index: u64| {
        let state = (index ^ seed.rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        f64::from(Rand32::new_inc(state, channel).rand_float()) * 2.0 - 1.0
    };
    let [before, after] = [position as u64, position as u64 + 1].map(random);
    before + (after - before) * smooth(position.fract())
}
