//! A layer's settings for parallax and repetition.

use crate::math::Rect;

/// How a layer scrolls. With the view's centre at C, a point authored at P is seen at
/// `P + (1 - factor)(C - origin) + autoscroll * time`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Parallax {
    /// The layer's scroll speed relative to the world, on each axis. At 1 the layer moves with the world, at 0 it stays
    /// with the camera, and above 1 it is foreground.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub factor: [f64; 2],
    /// The camera position at which the layer has no parallax offset, and so appears exactly where it was authored.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub origin: [f64; 2],
    /// The speed at which the layer scrolls by itself, in units per second. Changing the speed does not make the layer
    /// jump.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub autoscroll: [f64; 2],
    /// The part of the layer that may show. At its edge the layer stops scrolling and moves with the camera, so the
    /// end of a backdrop is never seen. An infinite side is open.
    pub limits: Rect,
    /// Whether the layer is magnified when the view is larger than its [`limits`](Self::limits). The layer then covers
    /// the view under any zoom, shake, rotation or resizing.
    pub cover: bool,
}

impl Parallax {
    /// Creates parallax settings with this scroll factor on each axis.
    pub const fn new(factor: [f64; 2]) -> Self {
        Self { factor, origin: [0.0; 2], autoscroll: [0.0; 2], limits: Rect::EVERYTHING, cover: false }
    }

    builders! {
        with_origin => origin: [f64; 2],
        with_autoscroll => autoscroll: [f64; 2],
        with_limits => limits: Rect,
        with_cover => cover: bool,
        with_factor => factor: [f64; 2],
    }
}

impl Default for Parallax {
    fn default() -> Self {
        Self::new([1.0; 2])
    }
}

impl From<[f64; 2]> for Parallax {
    fn from(factor: [f64; 2]) -> Self {
        Self::new(factor)
    }
}

/// Endless repetition (tiling) of everything on a layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Repeat {
    /// The distance from one copy to the next, or 0 for an axis that does not repeat.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub period: [f64; 2],
    /// On each axis, whether every other copy is a mirror image, so that any picture tiles with no seam.
    pub mirror: [bool; 2],
    /// Where the first copy starts. With `mirror`, copies are reflected about this point and each period from it.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub start: [f64; 2],
}

impl Repeat {
    /// Creates a repetition with this period on each axis, and no mirroring.
    pub const fn every(period: [f64; 2]) -> Self {
        Self { period, mirror: [false; 2], start: [0.0; 2] }
    }

    builders! {
        with_mirror => mirror: [bool; 2],
        with_start => start: [f64; 2],
        with_period => period: [f64; 2],
    }

    /// Sets the period and the start so that `content`, the layer's bounding box, repeats edge to edge on each axis
    /// that is true in `axes`.
    pub fn fit_to(&mut self, content: Rect, axes: [bool; 2]) {
        for axis in (0..2).filter(|&axis| axes[axis]) {
            self.period[axis] = content.size()[axis];
            self.start[axis] = content.min[axis];
        }
    }
}

impl From<[f64; 2]> for Repeat {
    fn from(period: [f64; 2]) -> Self {
        Self::every(period)
    }
}
