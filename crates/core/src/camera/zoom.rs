use glam::DVec2;

use crate::{
    math::{decay, ease, positive_or},
    scene::WorldWrap,
};

/// Eases a camera's zoom. It moves by equal ratios in equal times, so zooming in and zooming out feel alike.
///
/// Beside a [`Group`](crate::Group), which sets the zoom itself, it does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    /// Seconds to close half of the way.
    pub half_life: f64,
    pub(super) goal: Option<f64>,
    pub(crate) anchor: Option<[f64; 2]>,
}

impl Zoom {
    /// It leaves the camera alone until it is given a level.
    pub const fn new(half_life: f64) -> Self {
        Self { half_life, goal: None, anchor: None }
    }

    /// Zooms about the middle of the view.
    pub fn to(&mut self, level: f64) {
        (self.goal, self.anchor) = (Some(positive_or(level, 0.0)).filter(|&level| level > 0.0), None);
    }

    /// Zooms so that a world point, such as the one under the cursor, stays where it is on screen.
    ///
    /// That moves the camera, so one that follows a target is then drawn back to it.
    pub fn about(&mut self, level: f64, point: [f64; 2]) {
        self.to(level);
        self.anchor = Some(point).filter(|point| point.iter().all(|side| side.is_finite()));
    }

    /// The level that it is on its way to.
    pub fn goal(&self) -> Option<f64> {
        self.goal
    }

    pub(crate) fn advance(&mut self, zoom: &mut f64, position: &mut DVec2, wrap: WorldWrap, dt: f64) {
        let Some(goal) = self.goal else { return };
        let eased = ease_zoom(*zoom, [goal; 2], self.half_life, dt);
        let eased = self.goal.take_if(|goal| (eased / *goal - 1.0).abs() < 1e-7).unwrap_or(eased);
        if let Some(anchor) = self.anchor {
            let anchor = DVec2::from(wrap.nearest(anchor, (*position).into()));
            *position = anchor + (*position - anchor) * (*zoom / eased);
        }
        *zoom = eased;
    }
}

/// Eases a zoom toward a goal that moves from one level to another during the step. Easing the logarithm makes equal
/// ratios take equal times.
pub(crate) fn ease_zoom(zoom: f64, goals: [f64; 2], half_life: f64, dt: f64) -> f64 {
    ease(zoom.ln(), goals.map(f64::ln), decay(half_life, dt)).exp()
}
