//! Converts colour values that are stored with another gamma, such as linear light, to sRGB.

use image::{DynamicImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace};

/// A curve that moves mid-grey by at most this many levels of 255 is treated as sRGB. Such images are not converted, so
/// that pixel art keeps its exact palette.
const TOLERANCE: u8 = 8;

/// A lookup table from each 16-bit stored value to an 8-bit sRGB value.
pub(crate) struct ToneCurve(Vec<u8>);

impl ToneCurve {
    /// The curve for a PNG's gAMA chunk, or `None` if the image needs no conversion.
    pub fn of_gamma(gamma: f32) -> Option<Self> {
        (gamma > 0.0).then(|| Self::new(|level| level.powf(1.0 / gamma)))?
    }

    /// The curve for an ICC profile, or `None` if the image needs no conversion or the profile is unreadable.
    pub fn of_profile(bytes: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(bytes).ok()?;
        let curve = profile.green_trc.filter(|_| profile.color_space == DataColorSpace::Rgb)?;
        let to_linear = curve.make_linear_evaluator().ok()?;
        Self::new(|level| to_linear.evaluate_value(level))
    }

    fn new(to_linear: impl Fn(f32) -> f32) -> Option<Self> {
        let converted = |stored: u16| (srgb_of(to_linear(f32::from(stored) / 65_535.0)) * 255.0).round() as u8;
        let differs = converted(128 * 257).abs_diff(128) > TOLERANCE;
        differs.then(|| Self((0..=u16::MAX).map(converted).collect()))
    }

    pub fn level(&self, stored: u16) -> u8 {
        self.0[usize::from(stored)]
    }

    /// Converts an image to sRGB. All 16 bits of a deep image are used, since linear light has few values in the
    /// shadows.
    pub fn applied_to(&self, image: DynamicImage) -> RgbaImage {
        let stored = image.into_rgba16();
        RgbaImage::from_fn(stored.width(), stored.height(), |x, y| {
            let [red, green, blue, alpha] = stored[(x, y)].0;
            [self.level(red), self.level(green), self.level(blue), to_8_bits(alpha)].into()
        })
    }
}

/// Rounds a 16-bit channel value to the nearest 8-bit value.
pub(crate) fn to_8_bits(level: u16) -> u8 {
    ((u32::from(level) + 128) / 257) as u8
}

fn srgb_of(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
