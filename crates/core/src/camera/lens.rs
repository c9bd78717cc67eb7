//! What a camera does with its layers' depths.

use crate::{
    frame::Color,
    math::{clamp, finite_or, positive_or, safe_step, smooth},
    scene::{Fog, Grade},
};

/// A layer starts to fade when a dolly has magnified it by the first factor, relative to the world's plane, and is gone
/// at the second factor. The camera would pass through the layer at infinity.
const FADE_BETWEEN: [f64; 2] = [4.0, 10.0];

/// How a camera shows [depth](crate::Layer::depth), light and colour. The default lens adds no effect. Layers that are
/// fixed to the screen ignore the lens.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default().with_zoom(2.0);
/// camera.lens = Lens::default().with_dolly(true).with_fog(Fog::new(Color::WHITE, 0.2));
/// let scale_at = |depth: f64| stage.view(&camera).layer(&Layer::new("").with_depth(depth)).pixels_per_unit();
/// assert_eq!([1.0, 2.5, f64::INFINITY].map(scale_at), [2.0, 1.25, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Lens {
    /// Whether zooming moves the camera through the layers. At zoom z, a layer at depth 1 / f has the scale
    /// `z / (z + f(1 - z))`, so near layers grow faster. A layer that the camera is about to pass fades out.
    pub dolly: bool,
    /// Haze that thickens with depth.
    pub fog: Option<Fog>,
    /// Blur that grows with the distance from a plane.
    pub focus: Option<Focus>,
    /// The light that falls on everything, to which each [`Light`](crate::Light) adds. White shows the art as it is.
    pub ambient: Color,
    /// The bloom, the colour table and the vignette.
    pub grade: Grade,
}

impl Default for Lens {
    fn default() -> Self {
        Self { dolly: false, fog: None, focus: None, ambient: Color::WHITE, grade: Grade::default() }
    }
}

/// Depth of field. A layer is blurred by a Gaussian whose sigma is `blur * |1 / focus - 1 / depth|` logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Focus {
    /// The depth that is sharp. A [focus pull](Self::pull_to) overwrites this field while the pull lasts.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub depth: f64,
    /// The sigma of the blur of a layer at infinite depth, when the world's plane is in focus.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub blur: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) pull: Option<FocusPull>,
}

/// A change of the focus depth that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FocusPull {
    pub from: f64,
    pub to: f64,
    pub seconds: f64,
    pub elapsed: f64,
}

impl Lens {
    builders! {
        with_dolly => dolly: bool,
        with_fog => fog: Fog as Some,
        with_focus => focus: Focus as Some,
        with_ambient => ambient: Color,
        with_grade => grade: Grade,
    }

    /// The factor and the offset that turn a depth into its *distance*: how many world units at that depth look as
    /// long as one unit of the world's plane.
    pub(crate) fn distance_by_depth(&self, zoom: f64) -> [f64; 2] {
        if self.dolly { [zoom, 1.0 - zoom] } else { [1.0, 0.0] }
    }

    /// A layer's magnification relative to the world's plane, and the layer's opacity. `nearness` is 1 over its depth.
    pub(crate) fn growth(&self, nearness: f64, zoom: f64) -> (f64, f64) {
        if !self.dolly {
            return (1.0, 1.0);
        }
        let distance = 1.0 + (1.0 - nearness) * (zoom - 1.0);
        // Zooming out makes a far layer large beside the world, but takes the camera no nearer to that layer.
        if zoom <= 1.0 {
            return (1.0 / positive_or(distance, zoom), 1.0);
        }
        let [starts, ends] = FADE_BETWEEN.map(f64::recip);
        (1.0 / distance.max(ends), smooth((distance - ends) / (starts - ends)))
    }
}

impl Focus {
    /// A focus that is sharp at `depth`.
    pub const fn new(depth: f64, blur: f64) -> Self {
        Self { depth, blur, pull: None }
    }

    /// Moves the focus to another depth in `seconds`, starting and ending at rest. Stepping the camera plays the pull.
    pub fn pull_to(&mut self, depth: f64, seconds: f64) {
        if depth > 0.0 {
            self.pull =
                Some(FocusPull { from: self.depth, to: depth, seconds: positive_or(seconds, 0.0), elapsed: 0.0 });
        }
    }

    pub(crate) fn advance(&mut self, dt: f64) {
        let Some(pull) = &mut self.pull else { return };
        pull.elapsed += safe_step(dt);
        // Blur changes evenly with 1 over the depth, so that reciprocal is eased.
        let [from, to] = [pull.from, pull.to].map(nearness_of);
        self.depth = 1.0 / (from + (to - from) * smooth(pull.elapsed / pull.seconds));
        if let Some(finished) = self.pull.take_if(|pull| pull.elapsed >= pull.seconds) {
            self.depth = finished.to;
        }
    }

    /// The sigma of a layer's blur, in logical pixels.
    pub(crate) fn sigma_of(&self, nearness: f64) -> f64 {
        positive_or(self.blur * (nearness_of(self.depth) - nearness).abs(), 0.0)
    }

    builders! {
        with_depth => depth: f64,
        with_blur => blur: f64,
    }
}

pub(crate) fn nearness_of(depth: f64) -> f64 {
    clamp(finite_or(1.0 / depth, 1.0), 0.0, f64::MAX)
}
