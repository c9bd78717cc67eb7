//! Converts premultiplied alpha to straight alpha.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};

use crate::simd::{ALPHA_SHIFT, LANES, Pixel, load, store};

/// Converts RGBA pixels from premultiplied to straight alpha, which image files and video encoders expect.
///
/// ```
/// let mut pixels = [128, 64, 0, 128];
/// multiplane_raster::unpremultiply(&mut pixels);
/// assert_eq!(pixels, [255, 128, 0, 128]);
/// ```
pub fn unpremultiply(pixels: &mut [u8]) {
    dispatch!(Level::new(), simd => divide_all(simd, pixels.as_chunks_mut().0));
}

#[inline(always)]
fn divide_all<S: Simd>(simd: S, pixels: &mut [Pixel]) {
    let (groups, rest) = pixels.as_chunks_mut::<LANES>();
    for group in groups {
        divide(simd, group);
    }
    divide(simd, rest);
}

#[inline(always)]
fn divide<S: Simd>(simd: S, pixels: &mut [Pixel]) {
    /// The bias for rounding is a little over a half, so that a tie rounds up even if the division came out slightly
    /// low.
    const ROUNDING: f32 = 0.501;
    let all = load(simd, pixels);
    if all.simd_eq(0).all_true() {
        return;
    }
    let alpha: f32x8<S> = ((all >> ALPHA_SHIFT) & 0xff).bitcast::<i32x8<S>>().to_float();
    let factor = alpha.simd_eq(0.0).select(f32x8::splat(simd, 0.0), f32x8::splat(simd, 255.0) / alpha);
    let mut straight = all & (0xff << ALPHA_SHIFT);
    for shift in [0, 8, 16, 24].into_iter().filter(|&shift| shift != ALPHA_SHIFT) {
        let level: f32x8<S> = ((all >> shift) & 0xff).bitcast::<i32x8<S>>().to_float();
        let level: i32x8<S> = (level * factor + ROUNDING).min(255.0).to_int();
        straight |= level.bitcast::<fearless_simd::u32x8<S>>() << shift;
    }
    store(straight, pixels);
}

#[cfg(test)]
mod tests {
    use multiplane_core::Color;

    #[test]
    fn every_level_at_every_alpha_matches_whole_number_division() {
        let all: Vec<[u8; 4]> =
            (0..=255).flat_map(|a| (0..=255).map(move |c| [c, c / 2, 255 - c, a])).skip(3).collect();
        let mut straight = all.clone();
        super::unpremultiply(straight.as_flattened_mut());
        for (pixel, got) in all.into_iter().zip(straight) {
            assert_eq!(Color::from(got), Color::from_premultiplied(pixel));
        }
    }
}
