use crate::{
    frame::Viewport,
    math::{per_axis, positive_or},
};

/// How much of the world a camera shows at zoom 1, and what happens when its viewport is resized.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Scaling {
    /// One world unit covers this many logical pixels, so a larger viewport shows more.
    PixelsPerUnit(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] f64),
    /// The view is always this many units high.
    FixedHeight(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] f64),
    /// The view is always this many units wide.
    FixedWidth(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] f64),
    /// All of this width and height is always shown, and more along one axis if the shapes differ.
    Fit(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
    /// Exactly this many pixels of art are shown, letterboxed, at the largest whole scale that fits. At zoom 1, one
    /// world unit is one of those pixels.
    Integer([u32; 2]),
    /// Nothing outside this width and height is ever shown, and less along one axis if the shapes differ.
    Fill(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
}

impl Scaling {
    /// The part of a viewport that is drawn to.
    pub(crate) fn letterbox(self, viewport: Viewport) -> Viewport {
        let Self::Integer(art @ [(1..), (1..)]) = self else { return viewport };
        let scale =
            (0..2).map(|axis| f64::from(viewport.size[axis]) / f64::from(art[axis])).fold(f64::INFINITY, f64::min);
        // A window that is smaller than the art still shows all of the art.
        let size = per_axis(|axis| (f64::from(art[axis]) * if scale >= 1.0 { scale.floor() } else { scale }) as u32);
        Viewport {
            origin: per_axis(|axis| viewport.origin[axis] + viewport.size[axis].saturating_sub(size[axis]) / 2),
            size,
        }
    }

    pub(crate) fn pixels_per_unit(self, [width, height]: [f64; 2], scale_factor: f64) -> f64 {
        let scale = match self {
            Self::PixelsPerUnit(pixels) => pixels * scale_factor,
            Self::FixedHeight(units) => height / units,
            Self::FixedWidth(units) => width / units,
            Self::Fit([across, down]) => (width / across).min(height / down),
            Self::Fill([across, down]) => (width / across).max(height / down),
            Self::Integer([across, _]) => width / f64::from(across),
        };
        positive_or(scale, scale_factor)
    }
}
