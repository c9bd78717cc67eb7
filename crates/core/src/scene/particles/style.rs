//! How a particle looks, and how it moves about its path.

use crate::{
    frame::{Blend, Color},
    scene::Image,
};

/// The picture of a particle. Only `Image` needs a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParticleShape {
    /// A plain square.
    Square,
    /// A disc with a soft edge.
    Dot,
    /// A bright point in a wide halo.
    Glow,
    /// A line that fades toward its tail, for [stretched](ParticleStyle::stretch) particles.
    Streak,
    /// A pointed leaf.
    Leaf,
    /// A rounded petal.
    Petal,
    /// A point with four rays.
    Star,
    /// Your own image, and the number of columns and rows of frames in it: `[1, 1]` for a single picture.
    Image(Image, [u32; 2]),
}

impl From<Image> for ParticleShape {
    fn from(image: Image) -> Self {
        Self::Image(image, [1, 1])
    }
}

/// From one to four evenly spaced values, which are mixed to get the values between. One value or an array converts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stops<T> {
    /// The stops, followed by copies of the last stop.
    pub(crate) values: [T; 4],
    pub(crate) last: u8,
}

impl<T: Copy> Stops<T> {
    /// Makes stops from a list. Returns `None` unless the list has from one to four values.
    pub fn new(values: &[T]) -> Option<Self> {
        let last = values.len().checked_sub(1).filter(|&last| last < 4)?;
        Some(Self { values: std::array::from_fn(|index| values[index.min(last)]), last: last as u8 })
    }
}

macro_rules! stops_from_one_value {
    ($($type:ty),*) => {$(
        impl From<$type> for Stops<$type> {
            fn from(value: $type) -> Self {
                Self { values: [value; 4], last: 0 }
            }
        }
    )*};
}

stops_from_one_value!(f64, Color);

impl<T: Copy, const COUNT: usize> From<[T; COUNT]> for Stops<T> {
    fn from(values: [T; COUNT]) -> Self {
        const { assert!(1 <= COUNT && COUNT <= 4, "there can be from one to four stops") };
        Self::new(&values).expect("the count has been checked")
    }
}

/// The look of the particles of a [`Weather`](crate::Weather) or an [`Emitter`](crate::Emitter). The default is a
/// plain white square, four units wide, that does not sway, turn or fade.
///
/// Each particle takes its own rates, within a quarter of those that are given here.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleStyle {
    /// The particle's picture.
    pub shape: ParticleShape,
    /// The particle's width in world units. An image keeps its proportions.
    pub size: f64,
    /// The fraction, from 0 to 1, by which a particle may be larger or smaller.
    pub size_variation: f64,
    /// The colour. With several stops, each particle picks a place along them.
    pub color: Stops<Color>,
    /// How the particles combine with what is behind them.
    pub blend: Blend,
    /// How far a particle sways from its path on each axis, in world units.
    pub sway: [f64; 2],
    /// Sways a second.
    pub sway_rate: f64,
    /// How fast a particle turns, in radians a second. Half of the particles turn each way.
    pub spin: f64,
    /// Turns a second about the particle's long axis, as a falling leaf makes.
    pub tumble: f64,
    /// The fraction, from 0 to 1, of its opacity that a particle loses as it twinkles.
    pub twinkle: f64,
    /// Twinkles a second.
    pub twinkle_rate: f64,
    /// Lengthens a particle by the distance that it travels in this many seconds. The picture's right side then points
    /// the way that the particle goes, and the particle does not spin.
    pub stretch: f64,
    /// The frames a second at which a particle plays its image's frames. With 0, each particle keeps one at random.
    pub frame_rate: f64,
}

impl Default for ParticleStyle {
    fn default() -> Self {
        Self {
            shape: ParticleShape::Square,
            size: 4.0,
            size_variation: 0.0,
            color: Color::WHITE.into(),
            blend: Blend::Normal,
            sway: [0.0; 2],
            sway_rate: 0.4,
            spin: 0.0,
            tumble: 0.0,
            twinkle: 0.0,
            twinkle_rate: 0.5,
            stretch: 0.0,
            frame_rate: 0.0,
        }
    }
}

/// Gives a type that has a `style` a builder for each of the style's settings.
macro_rules! style_builders {
    () => {
        style_builders! {
            with_shape => shape: impl Into<$crate::ParticleShape>,
            with_size => size: f64,
            with_size_variation => size_variation: f64,
            with_color => color: impl Into<$crate::Stops<$crate::Color>>,
            with_blend => blend: $crate::Blend,
            with_sway => sway: [f64; 2],
            with_sway_rate => sway_rate: f64,
            with_spin => spin: f64,
            with_tumble => tumble: f64,
            with_twinkle => twinkle: f64,
            with_twinkle_rate => twinkle_rate: f64,
            with_stretch => stretch: f64,
            with_frame_rate => frame_rate: f64,
        }
    };
    ($($name:ident => $field:ident: $type:ty,)+) => {$(
        #[doc = concat!("Sets the style's [`", stringify!($field), "`](crate::ParticleStyle::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, $field: $type) -> Self {
            self.style.$field = $field.into();
            self
        }
    )+};
}

pub(super) use style_builders;
