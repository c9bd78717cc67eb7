use glam::DVec2;

use crate::{
    camera::Hooks,
    math::{Scalar, clamp, positive_or, smooth, to_point},
    scene::WorldWrap,
};

/// A point that pulls the camera's aim toward itself as the target comes near.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Attractor {
    /// Where the attractor is, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub position: [f64; 2],
    /// The pull begins when the target is this near.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub radius: f64,
    /// The pull is at full strength when the target is this near.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub inner_radius: f64,
    /// The fraction of the way to the attractor that the aim moves at full strength, from 0 to 1.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub strength: f64,
}

impl Attractor {
    /// An attractor that is at full strength within half of `radius`.
    pub fn new<S: Scalar>(position: impl Into<[S; 2]>, radius: f64) -> Self {
        let position = to_point(position);
        Self { position, radius, inner_radius: radius / 2.0, strength: 1.0 }
    }

    builders! {
        with_inner_radius => inner_radius: f64,
        with_strength => strength: f64,
        with_radius => radius: f64,
    }
}

/// The points that attract one camera. Where several pull at once, the aim goes to their weighted mean.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Attractors(pub Vec<Attractor>);

impl Attractors {
    pub(crate) fn pull(&self, aim: DVec2, target: DVec2, wrap: WorldWrap) -> DVec2 {
        let mut pull = DVec2::ZERO;
        let mut total = 0.0;
        for attractor in &self.0 {
            let point = DVec2::from(wrap.nearest(attractor.position, target.into()));
            let radius = positive_or(attractor.radius, 0.0);
            // The inner radius is kept below the outer, so that the pull always fades in and the aim never jumps.
            let band = radius - clamp(attractor.inner_radius, 0.0, radius * 0.95);
            let weight = smooth((radius - point.distance(target)) / band) * clamp(attractor.strength, 0.0, 1.0);
            if weight > 0.0 {
                pull += (point - aim) * weight;
                total += weight;
            }
        }
        aim + pull / total.max(1.0)
    }
}

impl Hooks for Attractors {
    type Saved = ();
    type Snapshot = ();
}
