//! Converts levels that are stored with another gamma, such as linear light, to the levels of sRGB.

use image::{DynamicImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace};

/// A curve that moves mid-grey by no more than this many levels of 255 is close enough to sRGB. Such images keep their
/// stored levels, so that pixel art keeps its exact palette.
const TOLERANCE: u8 = 8;

/// The sRGB level of each of the 65,536 stored levels.
pub(crate) struct ToneCurve(Vec<u8>);

impl ToneCurve {
    /// The curve of a PNG's gAMA chunk, or `None` if the stored levels can stay.
    pub fn of_gamma(gamma: f32) -> Option<Self> {
        (gamma > 0.0).then(|| Self::new(|level| level.powf(1.0 / gamma)))?
    }

    /// The curve of an ICC profile, or `None` if the stored levels can stay or the profile cannot be read.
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

    /// A deep image is converted from all its 16 bits, since linear light has few of its levels in the shadows.
    pub fn applied_to(&self, image: DynamicImage) -> RgbaImage {
        let stored = image.into_rgba16();
        RgbaImage::from_fn(stored.width(), stored.height(), |x, y| {
            let [red, green, blue, alpha] = stored[(x, y)].0;
            [self.level(red), self.level(green), self.level(blue), narrowed(alpha)].into()
        })
    }
}

/// The nearest level of 8 bits to a level of 16 bits.
pub(crate) fn narrowed(level: u16) -> u8 {
    ((u32::from(level) + 128) / 257) as u8
}

fn srgb_of(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
