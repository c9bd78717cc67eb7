//! Fog, grades, and looks, which hold those and the ambient light.

use super::color_table::ColorTableId;
use crate::{frame::Color, math::positive_or};

/// Depth fog. A layer keeps `exp(-density (depth - 1))` of its colour, and takes the rest from the fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Fog {
    /// The colour that far things fade to. With less than full alpha, the fog never covers them entirely.
    pub color: Color,
    /// How much the fog thickens with each unit of depth behind the world's plane.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub density: f64,
}

impl Fog {
    /// At a density of 0.1, a layer at depth 8 is half fog.
    pub const fn new(color: Color, density: f64) -> Self {
        Self { color, density }
    }

    /// The fog's colour over a layer. The alpha is the share of the layer's colour that the fog replaces.
    pub(crate) fn over(&self, nearness: f64) -> Color {
        let kept = (-positive_or(self.density, 0.0) * (1.0 / nearness - 1.0)).exp().min(1.0);
        Color { a: (f64::from(self.color.a) * (1.0 - kept)).round() as u8, ..self.color }
    }

    builders! {
        with_color => color: Color,
        with_density => density: f64,
    }
}

/// The finishing of a camera's picture. Layers that are fixed to the screen, and comments, are not graded.
///
/// Pictures have eight bits a channel, so what glows is what is near to white in any channel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Grade {
    /// The strength of the glow around bright pixels, from 0 to 4.
    pub bloom: f64,
    /// One of the stage's [colour tables](crate::Stage::color_tables), through which each colour is looked up.
    pub table: Option<ColorTableId>,
    /// The share of their colour that the picture's corners lose, from 0 to 1.
    pub vignette: f64,
}

impl Grade {
    builders! {
        with_bloom => bloom: f64,
        with_table => table: ColorTableId as Some,
        with_vignette => vignette: f64,
    }
}

/// A change to a camera's light and colour, for a key of a [`Day`](crate::Day), a [`Zone`](crate::Zone) or a
/// [`Cue`](crate::Cue). What is `None` stays as it is.
///
/// The day replaces the camera's own settings, a zone replaces the day's, and a sequence replaces a zone's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Look {
    /// The [ambient light](crate::Lens::ambient).
    pub ambient: Option<Color>,
    /// A factor on the intensity of every [`Light`](crate::Light), so that lamps can be off by day.
    pub lights: Option<f64>,
    /// The fog.
    pub fog: Option<Fog>,
    /// The colour behind the camera's picture.
    pub background: Option<Color>,
    /// The grade.
    pub grade: Option<Grade>,
}

impl Look {
    builders! {
        with_ambient => ambient: Color as Some,
        with_lights => lights: f64 as Some,
        with_fog => fog: Fog as Some,
        with_background => background: Color as Some,
        with_grade => grade: Grade as Some,
    }
}
