//! The planes and floors that lights fall on.

use glam::DVec2;

use super::placed::PlacedLight;
use crate::math::Rect;

/// What the lights fall on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::extract) enum Surface {
    /// A plane that faces the camera, at 1 over this depth.
    Plane(f64),
    /// A plane of particles, which a coarse map is enough for.
    Sheet(f64),
    /// A floor this far below the camera, and the factor and offset that turn a depth into a distance.
    Floor(f64, [f64; 2]),
}

impl Surface {
    /// The box in quad coordinates in which a light falls on the surface, and the least size that it has there.
    pub(super) fn lit_by(self, light: &PlacedLight) -> Option<(Rect, f64)> {
        match self {
            Self::Plane(nearness) | Self::Sheet(nearness) => {
                let (scale, _) = light.on_plane(nearness)?;
                // The corners of a turned image reach beyond the radius.
                let reach = light.radius * if light.image.is_some() { std::f64::consts::SQRT_2 } else { 1.0 };
                Some((Rect::around(light.center * scale, DVec2::splat(reach * scale)), light.radius * scale))
            }
            Self::Floor(height, [factor, offset]) => {
                let depth = 1.0 / light.nearness;
                let (center, radius) = (light.center * depth, light.radius * depth);
                let [near, far] = [-1.0, 1.0].map(|side| factor * (depth + side * light.reach) + offset);
                let across = |distance: f64| {
                    Rect::around(
                        DVec2::new(center.x, height) / distance.max(1e-3),
                        DVec2::new(radius / distance.max(1e-3), 0.0),
                    )
                };
                let bounds = across(near).union(&across(far));
                let is_lit = light.reach > 0.0 && far > 0.0 && (height - center.y).abs() < radius;
                is_lit.then(|| (bounds, (radius / far).min(bounds.size()[1] / 2.0)))
            }
        }
    }

    /// Fills in where each texel of a row is from a light, in radii, and the part of its q that depth gives. The row
    /// starts at the quad coordinates `start`, and goes on by `step`. Returns the size of a texel in radii.
    #[inline(always)]
    pub(super) fn locate(self, light: &PlacedLight, start: DVec2, step: DVec2, [xs, ys, qs]: [&mut [f32]; 3]) -> f32 {
        let texels = xs.iter_mut().zip(ys).zip(qs).zip(0i32..);
        match self {
            Self::Plane(nearness) | Self::Sheet(nearness) => {
                let (scale, in_depth) = light.on_plane(nearness).unwrap_or((1.0, 1.0));
                let start = ((start / scale - light.center) / light.radius).as_vec2();
                let step = (step / (scale * light.radius)).as_vec2();
                for (((x, y), q), index) in texels {
                    *x = start.x + step.x * index as f32;
                    *y = start.y + step.y * index as f32;
                    *q = in_depth as f32;
                }
                step.length()
            }
            Self::Floor(height, [factor, offset]) => {
                let depth = 1.0 / light.nearness;
                let (center, per_radius) = ((light.center * depth).as_vec2(), (light.nearness / light.radius) as f32);
                let (own_distance, per_reach) =
                    ((factor * depth + offset) as f32, (1.0 / (factor * light.reach)) as f32);
                let (start, step, height) = (start.as_vec2(), step.as_vec2(), height as f32);
                for (((x, y), q), index) in texels {
                    let point = start + step * index as f32;
                    let distance = if height * point.y > 0.0 { (height / point.y).min(1e9) } else { 1e9 };
                    *x = (point.x * distance - center.x) * per_radius;
                    *y = (height - center.y) * per_radius;
                    *q = ((distance - own_distance) * per_reach).powi(2);
                }
                step.length() * own_distance.abs().max(1e-3) * per_radius
            }
        }
    }
}
