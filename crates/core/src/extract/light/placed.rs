//! The lights that can be seen in a view.

use std::{f64::consts::TAU, sync::Arc};

use glam::{DVec2, Vec2, Vec3};

use super::shadow::ShadowMap;
use crate::{
    extract::art::Pixels,
    math::{Rect, clamp, finite_or, positive_or},
    scene::Light,
};

/// Depths that differ by less than this fraction are the same.
const SAME_DEPTH: f64 = 1e-6;
/// The share of a cone's half angle over which its edge fades.
const CONE_EDGE: f64 = 0.35;

#[derive(Debug, Default)]
pub(in crate::extract) struct Lights {
    pub placed: Vec<PlacedLight>,
    /// The shadow map of each light that has shadows, with that light's index.
    pub shadows: Vec<(usize, ShadowMap)>,
    /// The box around the lights that have shadows, in the quad coordinates of their planes.
    pub shadow_bounds: Option<Rect>,
}

/// A light as placed in a view. A light that repeats or wraps is placed once for each copy.
#[derive(Clone, Debug)]
pub(in crate::extract) struct PlacedLight {
    /// The light's position in the quad coordinates of its plane.
    pub center: DVec2,
    pub radius: f64,
    /// 1 over the light's depth.
    pub nearness: f64,
    pub reach: f64,
    /// The colour times the intensity.
    pub color: Vec3,
    /// The unit vector of the light's direction, with y down.
    pub direction: Vec2,
    /// The cosines of the angles at which a cone's edge is dark and is full.
    pub cone: Option<[f32; 2]>,
    pub image: Option<Arc<Pixels>>,
    /// The index of the light's shadow map.
    pub shadow: Option<usize>,
}

impl PlacedLight {
    /// A light at the middle of the view, that shines this way.
    pub fn new(light: &Light, color: Vec3, direction: f64, image: Option<Arc<Pixels>>) -> Self {
        let half_cone = clamp(finite_or(light.cone, TAU), 1e-3, TAU) / 2.0;
        Self {
            center: DVec2::ZERO,
            radius: light.radius,
            nearness: 1.0,
            reach: positive_or(light.reach, 0.0),
            color,
            direction: DVec2::from_angle(finite_or(direction, 0.0)).as_vec2(),
            cone: (half_cone < TAU / 2.0)
                .then(|| [half_cone, half_cone * (1.0 - CONE_EDGE)].map(|angle| angle.cos() as f32)),
            image,
            shadow: None,
        }
    }

    pub fn is_at(&self, nearness: f64) -> bool {
        (self.nearness - nearness).abs() <= SAME_DEPTH * nearness
    }

    /// The factor from the light's coordinates to those of a plane, and the part of the falloff's q that the difference
    /// in depth gives. Returns `None` if the light does not reach the plane.
    pub fn on_plane(&self, nearness: f64) -> Option<(f64, f64)> {
        if self.is_at(nearness) {
            return Some((1.0, 0.0));
        }
        let in_depth = ((1.0 / nearness - 1.0 / self.nearness) / self.reach).powi(2);
        (in_depth < 1.0).then_some((nearness / self.nearness, in_depth))
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.center, DVec2::splat(self.radius))
    }
}

impl Lights {
    pub fn clear(&mut self) {
        self.placed.clear();
        self.shadows.clear();
        self.shadow_bounds = None;
    }

    /// Adds a light, and with a `softness` an empty shadow map for it.
    pub fn add(&mut self, light: PlacedLight, softness: Option<f64>) {
        let shadow = softness.map(|softness| {
            self.shadows.push((self.placed.len(), ShadowMap::new(softness)));
            self.shadow_bounds = Some(self.shadow_bounds.map_or(light.bounds(), |all| all.union(&light.bounds())));
            self.shadows.len() - 1
        });
        self.placed.push(PlacedLight { shadow, ..light });
    }

    /// Calls `add` with each light at a depth whose shadow map `bounds` can touch, and with that map.
    pub fn shadows_near(&mut self, nearness: f64, bounds: &Rect, mut add: impl FnMut(&PlacedLight, &mut ShadowMap)) {
        for (index, map) in &mut self.shadows {
            let light = &self.placed[*index];
            if light.is_at(nearness) && light.bounds().overlaps(bounds) {
                add(light, map);
            }
        }
    }
}
