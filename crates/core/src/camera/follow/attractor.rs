use glam::DVec2;

use crate::{
    math::{clamp, positive_or, smooth},
    scene::WorldWrap,
};

/// A point that draws the camera's aim as the target comes near.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attractor {
    /// In world units.
    pub position: [f64; 2],
    /// It starts to pull when the target is this near.
    pub radius: f64,
    /// It pulls with all its strength when the target is this near.
    pub inner_radius: f64,
    /// How much of the way it takes the aim, from 0 to 1.
    pub strength: f64,
}

impl Attractor {
    /// At full strength within half of `radius`.
    pub const fn new(position: [f64; 2], radius: f64) -> Self {
        Self { position, radius, inner_radius: radius / 2.0, strength: 1.0 }
    }

    builders! {
        with_inner_radius => inner_radius: f64,
        with_strength => strength: f64,
    }
}

/// The points that attract one camera. Where several pull at once, they share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attractors(pub Vec<Attractor>);

impl Attractors {
    pub(crate) fn pull(&self, aim: DVec2, target: DVec2, wrap: WorldWrap) -> DVec2 {
        let (mut pull, mut total) = (DVec2::ZERO, 0.0);
        for attractor in &self.0 {
            let point = DVec2::from(wrap.nearest(attractor.position, target.into()));
            let radius = positive_or(attractor.radius, 0.0);
            // The inner radius is kept below the outer, so that the pull always fades in and the aim never jumps.
            let band = radius - clamp(attractor.inner_radius, 0.0, radius * 0.95);
            let weight = smooth((radius - point.distance(target)) / band) * clamp(attractor.strength, 0.0, 1.0);
            if weight > 0.0 {
                (pull, total) = (pull + (point - aim) * weight, total + weight);
            }
        }
        aim + pull / total.max(1.0)
    }
}
