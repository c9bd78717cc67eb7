use std::{error::Error, fmt, str::FromStr};

/// A colour in sRGB with straight (not premultiplied) alpha.
///
/// A colour can be parsed from `#rgb`, `#rgba`, `#rrggbb` and `#rrggbbaa`. The default colour is transparent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the channel names say it all")]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    /// Opaque white, which as a tint changes nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Fully transparent black.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with the opacity `a`, from 0 for transparent to 255 for opaque.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The colour as RGBA with premultiplied alpha, which is the form that a [`Quad`](crate::Quad) holds.
    #[inline]
    pub const fn premultiplied(self) -> [u8; 4] {
        let Self { r, g, b, a } = self;
        if a == 255 { [r, g, b, a] } else { [multiply(r, a), multiply(g, a), multiply(b, a), a] }
    }

    /// Converts premultiplied RGBA back to straight alpha, as exactly as eight bits allow.
    #[inline]
    pub fn from_premultiplied([r, g, b, a]: [u8; 4]) -> Self {
        let divide = |channel: u8| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8;
        match a {
            0 => Self::TRANSPARENT,
            255 => Self { r, g, b, a },
            _ => Self { r: divide(r), g: divide(g), b: divide(b), a },
        }
    }

    /// The colour with another opacity.
    #[inline]
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The colour that is `part` of the way, from 0 to 1, toward another. As in CSS, a transparent colour lends no hue.
    #[must_use]
    pub fn mix(self, other: Self, part: f64) -> Self {
        let part = part.clamp(0.0, 1.0);
        let alpha = f64::from(self.a) + (f64::from(other.a) - f64::from(self.a)) * part;
        let share = if alpha > 0.0 { f64::from(other.a) * part / alpha } else { part };
        let channel = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
        Self::rgba(channel(self.r, other.r), channel(self.g, other.g), channel(self.b, other.b), alpha.round() as u8)
    }

    /// Multiplies this colour by a tint, channel by channel.
    #[inline]
    #[must_use]
    pub const fn tinted(self, by: Self) -> Self {
        Self::rgba(multiply(self.r, by.r), multiply(self.g, by.g), multiply(self.b, by.b), multiply(self.a, by.a))
    }
}

#[inline]
const fn multiply(a: u8, b: u8) -> u8 {
    ((a as u16 * b as u16 + 127) / 255) as u8
}

impl From<[u8; 4]> for Color {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [u8; 4] {
    fn from(Color { r, g, b, a }: Color) -> Self {
        [r, g, b, a]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a == 255 { Ok(()) } else { write!(f, "{:02x}", self.a) }
    }
}

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let hex = text.trim().strip_prefix('#').ok_or(ParseColorError)?;
        let digits: Option<Vec<u8>> = hex.chars().map(|digit| digit.to_digit(16).map(|value| value as u8)).collect();
        let digits = digits.ok_or(ParseColorError)?;
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return Err(ParseColorError),
        };
        let mut channels = [255; 4];
        for (channel, digits) in channels.iter_mut().zip(digits.chunks(width)) {
            *channel = digits[0] * 16 + digits[width - 1];
        }
        Ok(channels.into())
    }
}

/// The error for text that cannot be parsed as a [`Color`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseColorError;

impl fmt::Display for ParseColorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a colour is written \"#rrggbb\" or \"#rrggbbaa\"")
    }
}

impl Error for ParseColorError {}

#[cfg(feature = "serde")]
impl serde::Serialize for Color {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Color {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
