//! Draws the built-in shapes of particles, in white and grey so that they can be tinted.

use glam::{DVec2, Vec4};

use super::resample::Pixels;
use crate::{math::smooth, scene::ParticleShape};

const SIDE: usize = 96;

pub(super) fn draw(shape: ParticleShape) -> Pixels {
    let texel = |index: usize| {
        let point = (DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) + 0.5) * (2.0 / SIDE as f64) - 1.0;
        let (opacity, shade) = opacity_and_shade(shape, point);
        Vec4::new(shade as f32, shade as f32, shade as f32, 1.0) * opacity.clamp(0.0, 1.0) as f32
    };
    Pixels { size: [SIDE; 2], texels: (0..SIDE * SIDE).map(texel).collect() }
}

/// A shape's opacity and brightness at a point whose coordinates go from -1 to 1.
fn opacity_and_shade(shape: ParticleShape, point @ DVec2 { x, y }: DVec2) -> (f64, f64) {
    let radius = point.length();
    let inside = |margin: f64| smooth(margin / 0.04);
    let bell = |distance: f64, width: f64| (-(distance / width).powi(2)).exp();
    match shape {
        ParticleShape::Dot => (smooth((1.0 - radius) / 0.55), 1.0),
        ParticleShape::Glow => (bell(radius, 0.2) + 0.5 * (1.0 - radius).max(0.0).powf(2.2), 1.0),
        ParticleShape::Streak => ((1.0 - y * y) * (0.5 + 0.5 * x) * smooth((1.0 - x) / 0.15), 1.0),
        ParticleShape::Leaf => {
            let from_rib = y - 0.12 * (x * x - 0.5);
            let along = (x + 0.72) / 1.72;
            let half_width = 1.15 * along.max(0.0).powf(0.6) * (1.0 - along);
            let stem = inside(0.055 - from_rib.abs()) * inside(-x);
            let shade = if from_rib > 0.0 { 0.8 } else { 1.0 } - 0.25 * bell(from_rib, 0.035);
            (inside(half_width - from_rib.abs()).max(stem), shade)
        }
        ParticleShape::Petal => {
            let half_width = 0.66 * (1.0 - x * x).max(0.0).sqrt() * (0.78 + 0.3 * x);
            (inside(half_width - y.abs()) * inside(0.76 + 1.1 * y.abs() - x), 0.94 + 0.06 * x)
        }
        ParticleShape::Star => {
            let ray = |along: f64, across: f64| bell(across, 0.07) * (1.0 - along.abs()).powf(1.5);
            (1.3 * bell(radius, 0.24) + 0.8 * (ray(x, y) + ray(y, x)), 1.0)
        }
        ParticleShape::Square | ParticleShape::Image(..) => (1.0, 1.0),
    }
}
