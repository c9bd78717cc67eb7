//! What a camera does with its layers' depths.

use crate::{
    frame::Color,
    math::{clamp, finite_or, positive_or, safe_step, smooth},
};

/// A layer starts to fade when a dolly has made it this many times as large as the world's plane, and is gone at the
/// second figure. The camera would pass through it at infinity.
const FADE_BETWEEN: [f64; 2] = [4.0, 10.0];

/// How a camera shows [depth](crate::Layer::depth). By default it does not. Layers that are fixed to the screen ignore it.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut camera) = (Stage::new([800, 600]), Camera::default().with_zoom(2.0));
/// camera.lens = Lens::default().with_dolly(true).with_fog(Fog::new(Color::WHITE, 0.2));
/// let scale_at = |depth: f64| stage.view(&camera).layer(&Layer::new("").with_depth(depth)).pixels_per_unit();
/// assert_eq!([1.0, 2.5, f64::INFINITY].map(scale_at), [2.0, 1.25, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// Whether zooming moves the camera through the layers. At zoom z, a layer at depth 1 / f has the scale
    /// `z / (z + f(1 - z))`, so near ones grow faster. One that the camera is about to pass fades out.
    pub dolly: bool,
    /// Haze that thickens with depth.
    pub fog: Option<Fog>,
    /// Blur that grows with the distance from a plane.
    pub focus: Option<Focus>,
}

/// A layer keeps `exp(-density (depth - 1))` of its colour, and takes the rest from the fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// What far things turn into. With less than full alpha, it never covers them entirely.
    pub color: Color,
    /// For each unit of depth behind the world.
    pub density: f64,
}

/// A layer is blurred by a Gaussian whose sigma is `blur * |1 / focus - 1 / depth|` logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// The depth that is sharp. While a [pull](Self::pull_to) lasts, it sets this.
    pub depth: f64,
    /// The sigma of the sky, when the world is in focus.
    pub blur: f64,
    pub(super) pull: Option<Pull>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pull {
    pub from: f64,
    pub to: f64,
    pub seconds: f64,
    pub elapsed: f64,
}

impl Lens {
    builders! {
        with_dolly => dolly: bool,
    }

    /// Sets [`fog`](Self::fog).
    #[must_use]
    pub const fn with_fog(self, fog: Fog) -> Self {
        Self { fog: Some(fog), ..self }
    }

    /// Sets [`focus`](Self::focus).
    #[must_use]
    pub const fn with_focus(self, focus: Focus) -> Self {
        Self { focus: Some(focus), ..self }
    }

    /// How many times as large as the world's plane a layer is, and its opacity. `nearness` is 1 over its depth.
    pub(crate) fn growth(&self, nearness: f64, zoom: f64) -> (f64, f64) {
        if !self.dolly {
            return (1.0, 1.0);
        }
        let distance = 1.0 + (1.0 - nearness) * (zoom - 1.0);
        // Zooming out makes a far layer large beside the world, but takes the camera no nearer to it.
        if zoom <= 1.0 {
            return (1.0 / positive_or(distance, zoom), 1.0);
        }
        let [starts, ends] = FADE_BETWEEN.map(f64::recip);
        (1.0 / distance.max(ends), smooth((distance - ends) / (starts - ends)))
    }
}

impl Fog {
    /// At a density of 0.1, a layer at depth 8 is half fog.
    pub const fn new(color: Color, density: f64) -> Self {
        Self { color, density }
    }

    /// Its colour, with the share that it has of a layer as alpha.
    pub(crate) fn over(&self, nearness: f64) -> Color {
        let kept = (-positive_or(self.density, 0.0) * (1.0 / nearness - 1.0)).exp().min(1.0);
        Color { a: (f64::from(self.color.a) * (1.0 - kept)).round() as u8, ..self.color }
    }
}

impl Focus {
    /// Sharp at this depth.
    pub const fn new(depth: f64, blur: f64) -> Self {
        Self { depth, blur, pull: None }
    }

    /// Moves the focus to another depth in `seconds`, starting and ending at rest. Stepping the camera plays it.
    pub fn pull_to(&mut self, depth: f64, seconds: f64) {
        if depth > 0.0 {
            self.pull = Some(Pull { from: self.depth, to: depth, seconds: positive_or(seconds, 0.0), elapsed: 0.0 });
        }
    }

    pub(crate) fn advance(&mut self, dt: f64) {
        let Some(pull) = &mut self.pull else { return };
        pull.elapsed += safe_step(dt);
        // Blur changes evenly with 1 over the depth, so that is what is eased.
        let [from, to] = [pull.from, pull.to].map(nearness_of);
        self.depth = 1.0 / (from + (to - from) * smooth(pull.elapsed / pull.seconds));
        if let Some(finished) = self.pull.take_if(|pull| pull.elapsed >= pull.seconds) {
            self.depth = finished.to;
        }
    }

    /// In logical pixels.
    pub(crate) fn sigma_of(&self, nearness: f64) -> f64 {
        positive_or(self.blur * (nearness_of(self.depth) - nearness).abs(), 0.0)
    }
}

fn nearness_of(depth: f64) -> f64 {
    clamp(finite_or(1.0 / depth, 1.0), 0.0, f64::MAX)
}
