//! SIMD arithmetic on several pixels at once, usually eight. Every function is inlined, so that it is compiled for the
//! caller's instruction set.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x32, u16x16, u32x8};
use multiplane_core::{Blend, Color};

pub(crate) const LANES: usize = 8;

pub(crate) type Pixel = [u8; 4];
pub(crate) type Pixels<S> = u32x8<S>;

/// A vector of pixels of any width: [`Pixels`], or the widest vector that the CPU has. `Narrowed` holds the same bits as
/// 16-bit lanes.
pub(crate) trait PixelVector<S: Simd>:
    SimdInt<S, Element = u32, ByteVector: SimdInt<S>>
    + SimdNarrow<S, Narrowed: SimdInt<S, Element = u16, ByteVector = Self::ByteVector>>
{
}

impl<S: Simd, P> PixelVector<S> for P where
    P: SimdInt<S, Element = u32, ByteVector: SimdInt<S>>
        + SimdNarrow<S, Narrowed: SimdInt<S, Element = u16, ByteVector = P::ByteVector>>
{
}

pub(crate) const ALPHA_SHIFT: u32 = if cfg!(target_endian = "little") { 24 } else { 0 };

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, pixel: Pixel) -> Pixels<S> {
    u32x8::splat(simd, u32::from_ne_bytes(pixel))
}

/// Loads the first eight pixels of a slice, and pads a shorter slice with transparent pixels.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, pixels: &[Pixel]) -> Pixels<S> {
    if let Some(eight) = pixels.first_chunk::<LANES>() {
        return u8x32::from_slice(simd, eight.as_flattened()).bitcast();
    }
    let mut eight = [[0; 4]; LANES];
    eight[..pixels.len()].copy_from_slice(pixels);
    u8x32::from_slice(simd, eight.as_flattened()).bitcast()
}

/// Stores eight pixels at the start of a slice, or as many as fit in a shorter slice.
#[inline(always)]
pub(crate) fn store<S: Simd>(value: Pixels<S>, pixels: &mut [Pixel]) {
    let bytes: u8x32<S> = value.bitcast();
    match pixels.first_chunk_mut::<LANES>() {
        Some(eight) => bytes.store_slice(eight.as_flattened_mut()),
        None => pixels.copy_from_slice(&bytes.to_array().as_chunks().0[..pixels.len()]),
    }
}

/// Widens each channel to sixteen bits, so that products fit. The first vector holds red and blue, and the second holds
/// green and alpha.
#[inline(always)]
fn widen<S: Simd, P: PixelVector<S>>(pixels: P) -> [P::Narrowed; 2] {
    let pairs: P::Narrowed = pixels.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// Packs the two vectors of [`widen`] back into pixels, dividing each channel by 256.
#[inline(always)]
fn high_bytes<S: Simd, P: PixelVector<S>>(even: P::Narrowed, odd: P::Narrowed) -> P {
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

/// Interpolates from `a` to `b`. Each pixel has its own weight, from 0 for `a` to 256 for `b`.
#[inline(always)]
pub(crate) fn mix<S: Simd>(a: Pixels<S>, b: Pixels<S>, weights: u32x8<S>) -> Pixels<S> {
    let toward: u16x16<S> = (weights | (weights << 16)).bitcast();
    weighted_sum([a, b], [(u16x16::splat(a.simd, 256) - toward).bitcast(), toward.bitcast()])
}

/// Adds two sets of pixels, multiplied by their weights. Each weight is out of 256, and must be repeated in both 16-bit
/// halves of its lane.
#[inline(always)]
pub(crate) fn weighted_sum<S: Simd, P: PixelVector<S>>([a, b]: [P; 2], [of_a, of_b]: [P; 2]) -> P {
    let mut sum = WeightedSum::new(a.token());
    sum.add(a, of_a);
    sum.add(b, of_b);
    sum.total()
}

/// An accumulator for a [`weighted_sum`] of any number of terms, whose weights must add up to 256.
pub(crate) struct WeightedSum<S: Simd, P: PixelVector<S> = Pixels<S>>([P::Narrowed; 2]);

impl<S: Simd, P: PixelVector<S>> WeightedSum<S, P> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([P::Narrowed::splat(simd, 128); 2])
    }

    #[inline(always)]
    pub fn add(&mut self, pixels: P, weights: P) {
        let [even, odd] = widen(pixels);
        let weights: P::Narrowed = weights.bitcast();
        self.0 = [self.0[0] + even * weights, self.0[1] + odd * weights];
    }

    #[inline(always)]
    pub fn total(&self) -> P {
        high_bytes(self.0[0], self.0[1])
    }
}

/// Applies fog: mixes each pixel toward the fog's colour by the fog's alpha, and keeps the pixel's own alpha.
#[inline(always)]
pub(crate) fn fogged<S: Simd>(pixels: Pixels<S>, Color { r, g, b, a }: Color) -> Pixels<S> {
    let all_fog = multiply(splat(pixels.simd, [r, g, b, 255]), whitened(pixels));
    mix(pixels, all_fog, u32x8::splat(pixels.simd, u32::from(a) + u32::from(a >> 7)))
}

/// The light on eight pixels, in the two vectors of [`widen`]. A light of 256 changes nothing.
pub(crate) type Light<S> = [u16x16<S>; 2];

/// Multiplies pixels by a light, and cuts them off at white.
#[inline(always)]
pub(crate) fn lit<S: Simd>(pixels: Pixels<S>, [even_light, odd_light]: Light<S>) -> Pixels<S> {
    let [even, odd] = widen(pixels);
    let alpha = widened_alpha(pixels);
    let even = (even * (even_light >> 8) + ((even * (even_light & 0xff) + 128) >> 8)).min(alpha);
    let odd = (odd * (odd_light >> 8) + ((odd * (odd_light & 0xff) + 128) >> 8)).min(alpha);
    (even | (odd << 8)).bitcast()
}

/// Computes `a * b / 255` for each channel, correctly rounded.
#[inline(always)]
pub(crate) fn multiply<S: Simd, P: PixelVector<S>>(a: P, b: P) -> P {
    multiply_widened(a, widen(b))
}

#[inline(always)]
fn multiply_widened<S: Simd, P: PixelVector<S>>(a: P, [b_even, b_odd]: [P::Narrowed; 2]) -> P {
    let [a_even, a_odd] = widen(a);
    let (even, odd) = (a_even * b_even + 128, a_odd * b_odd + 128);
    high_bytes(even + (even >> 8), odd + (odd >> 8))
}

#[inline(always)]
fn add<S: Simd, P: PixelVector<S>>(a: P, b: P) -> P {
    P::from_bytes(a.to_bytes().saturating_add(b.to_bytes()))
}

/// Copies each pixel's alpha into both 16-bit halves of its lane.
#[inline(always)]
fn widened_alpha<S: Simd, P: PixelVector<S>>(pixels: P) -> P::Narrowed {
    let alpha = (pixels >> ALPHA_SHIFT) & 0xff;
    (alpha | (alpha << 16)).bitcast()
}

/// Copies each pixel's alpha into all four channels, which gives premultiplied white with the pixel's opacity.
#[inline(always)]
pub(crate) fn whitened<S: Simd, P: PixelVector<S>>(pixels: P) -> P {
    let alpha = (pixels >> ALPHA_SHIFT) & 0xff;
    let twice = alpha | (alpha << 8);
    twice | (twice << 16)
}

/// Blends `source` over `behind`. A transparent source pixel changes nothing in any blend mode.
#[inline(always)]
pub(crate) fn blend<S: Simd, P: PixelVector<S>>(mode: Blend, source: P, behind: P) -> P {
    match mode {
        Blend::Add => add(source, behind),
        Blend::Multiply => multiply(behind, add(source, whitened(!source))),
        Blend::Screen => add(source, multiply(behind, !source)),
        _ => add(source, multiply_widened(behind, [widened_alpha(!source); 2])),
    }
}

/// Rounds numbers that are not negative down to whole numbers.
#[inline(always)]
pub(crate) fn whole<S: Simd>(positive: f32x8<S>) -> u32x8<S> {
    let whole: i32x8<S> = positive.to_int();
    whole.bitcast()
}

/// Converts a share from 0 to 1 into a weight for [`mix`].
#[inline(always)]
pub(crate) fn weight<S: Simd>(share: f32x8<S>) -> u32x8<S> {
    whole(share * 256.0 + 0.5)
}

/// Rises smoothly from 0 to 1 as `part` does.
#[inline(always)]
pub(crate) fn smoothstep<S: Simd>(part: f32x8<S>) -> f32x8<S> {
    let part = part.max(0.0).min(1.0);
    part * part * (part * -2.0 + 3.0)
}
