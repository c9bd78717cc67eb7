use crate::{
    frame::Viewport,
    math::{per_axis, positive_or},
};

/// How much of the world a camera shows at zoom 1, and what happens when its viewport is resized.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scaling {
    /// One world unit covers this many logical pixels, so a larger viewport shows more.
    PixelsPerUnit(f64),
    /// The view is always this many units high.
    FixedHeight(f64),
    /// The view is always this many units wide.
    FixedWidth(f64),
    /// All of this width and height is always shown, and more along one axis if the shapes differ.
    Fit([f64; 2]),
    /// Just this many pixels of art, at the largest whole scale that fits, with bars round them. At zoom 1, one world
    /// unit is one of those pixels.
    Integer([u32; 2]),
}

impl Scaling {
    /// The part of a viewport that is drawn to.
    pub(crate) fn letterbox(self, viewport: Viewport) -> Viewport {
        let Self::Integer(art @ [(1..), (1..)]) = self else { return viewport };
        let scale =
            (0..2).map(|axis| f64::from(viewport.size[axis]) / f64::from(art[axis])).fold(f64::INFINITY, f64::min);
        // In a window smaller than the art, all of it is shown all the same.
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
            Self::Integer([across, _]) => width / f64::from(across),
        };
        positive_or(scale, scale_factor)
    }
}
