//! Lights, and the things that cast their shadows.

use std::{f64::consts::TAU, sync::Arc};

use glam::DVec2;

use crate::{
    frame::{Color, LayerId, hash},
    math::{BoxTree, Rect, Scalar, clamp, finite_or, smooth, to_point},
    scene::{Image, LoopSpan},
};

/// A point light or a cone. Spawn it as an entity, or pass it to [`Painter::light`](crate::Painter::light). A light
/// rides on its entity's transform, if the entity has one.
///
/// A pixel is `art × (ambient + Σ color × intensity × falloff)`, cut off at white. The falloff is `(1 - q)²` while
/// `q = (r / R)² + (Δd / reach)²` is below 1. There r is the distance from the light in world units, R the light's
/// radius times its depth, and Δd the difference in depth. So lights show best with a dark
/// [ambient light](crate::Lens::ambient).
///
/// ```
/// use multiplane_core::*;
///
/// let night = Camera::default().with_lens(Lens::default().with_ambient(Color::rgb(40, 40, 80)));
/// let torch = Light::new(Color::rgb(255, 200, 120), 200.0).with_flicker(0.2).with_shadows(true);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The light's position on its layer, or relative to the transform that it rides on.
    pub position: [f64; 2],
    /// The layer that the light scrolls, repeats and wraps with. It lights every layer at that layer's depth.
    pub layer: LayerId,
    /// Puts the light at this depth, as a [`Depth`](crate::Depth) does a sprite. A light whose entity has a `Depth`, or
    /// is the child of one that has, takes that depth.
    pub depth: Option<f64>,
    /// The distance at which the light ends, in the units of its layer.
    pub radius: f64,
    /// The light's colour.
    pub color: Color,
    /// The light's strength. With the ambient light, up to 8 times the art's own brightness counts.
    pub intensity: f64,
    /// How far the light reaches in depth, to nearer and deeper layers, weather and floors. With 0 it lights only its
    /// own depth.
    pub reach: f64,
    /// The whole angle of a cone in radians, or `TAU` for a light that shines all round.
    pub cone: f64,
    /// The direction of the cone, or of the image's right side, in radians from +x toward +y. It turns with the
    /// transform that the light rides on.
    pub direction: f64,
    /// How fast the direction turns, in radians a second.
    pub spin: f64,
    /// A picture of the light, which covers a square of twice the radius and replaces the falloff with distance.
    pub image: Option<Image>,
    /// The share of its intensity, from 0 to 1, that the light loses as it flickers.
    pub flicker: f64,
    /// Changes of the flicker a second.
    pub flicker_rate: f64,
    /// The seed of the flicker.
    pub seed: u32,
    /// Whether the [`Occluder`]s at the light's depth cast shadows from it.
    pub shadows: bool,
    /// Half the angle over which a shadow's edge fades, in radians.
    pub softness: f64,
    /// In a looping clip, the number of changes after which the flicker repeats. Otherwise 0.
    pub(crate) period: u32,
}

impl Light {
    /// A steady point light on the `actor` layer, with an intensity of 1.
    pub const fn new(color: Color, radius: f64) -> Self {
        Self {
            position: [0.0; 2],
            layer: LayerId::ACTOR,
            depth: None,
            radius,
            color,
            intensity: 1.0,
            reach: 0.0,
            cone: TAU,
            direction: 0.0,
            spin: 0.0,
            image: None,
            flicker: 0.0,
            flicker_rate: 9.0,
            seed: 0,
            shadows: false,
            softness: 0.05,
            period: 0,
        }
    }

    converting_builders! {
        with_position => position: point,
    }

    builders! {
        with_layer => layer: LayerId,
        with_depth => depth: f64 as Some,
        with_radius => radius: f64,
        with_color => color: Color,
        with_intensity => intensity: f64,
        with_reach => reach: f64,
        with_cone => cone: f64,
        with_direction => direction: f64,
        with_spin => spin: f64,
        with_image => image: Image as Some,
        with_flicker => flicker: f64,
        with_flicker_rate => flicker_rate: f64,
        with_seed => seed: u32,
        with_shadows => shadows: bool,
        with_softness => softness: f64,
    }

    /// The light's intensity at a time on the stage's clock, with its flicker.
    pub fn intensity_at(&self, time: f64) -> f64 {
        let position = finite_or(time * self.flicker_rate, 0.0);
        let random = |offset: f64| {
            let index = (position.floor() + offset).rem_euclid(if self.period > 0 {
                self.period.into()
            } else {
                2f64.powi(32)
            });
            f64::from(hash((index as u32).wrapping_add(hash(self.seed)))) / f64::from(u32::MAX)
        };
        let noise = random(0.0) + (random(1.0) - random(0.0)) * smooth(position - position.floor());
        self.intensity * (1.0 - clamp(self.flicker, 0.0, 1.0) * noise)
    }

    /// Changes the flicker's rate and the spin slightly, if that makes the light repeat in a loop.
    pub fn fit_to_loop(&mut self, span: LoopSpan) {
        if let Some(flickers) = span.rounds(self.flicker_rate) {
            self.period = flickers as u32;
            self.flicker_rate = flickers / span.seconds;
        }
        self.spin = span.fit_speed(self.spin, TAU, 0.0);
    }
}

/// Casts shadows from the [lights](Light) at its own depth that have `shadows`. Put it on an entity with a transform,
/// or pass it to [`Painter::occluder`](crate::Painter::occluder).
///
/// An occluder is lit itself, and its shadow starts at its far side. A light that is inside a solid, such as the torch
/// that a sprite carries, shines out of it. Clones share their outline.
#[derive(Clone, Debug, Default)]
pub struct Occluder(pub(crate) Option<Arc<OccluderOutline>>);

#[derive(Debug)]
pub(crate) struct OccluderOutline {
    pub layer: LayerId,
    pub bounds: Rect,
    pub edges: Vec<[DVec2; 2]>,
    pub tree: BoxTree,
}

impl Occluder {
    /// An occluder in the shape of its entity's sprite: the convex outline of what is opaque in its image.
    pub const SPRITE: Self = Self(None);

    /// An occluder on a layer, from closed loops of points that are relative to its position. Along an edge that runs
    /// toward +x, the solid must be on the +y side, as it is in a tile map's `solid_outline`.
    pub fn outline(layer: LayerId, loops: impl IntoIterator<Item = Vec<[f64; 2]>>) -> Self {
        let mut edges = Vec::new();
        for points in loops {
            let pairs =
                points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| [*from, *to].map(DVec2::from));
            edges.extend(pairs.filter(|[from, to]| (from + to).is_finite()));
        }
        let boxes = || edges.iter().map(|&[from, to]| Rect::between(from, to));
        let bounds = boxes().reduce(|all, next| all.union(&next)).unwrap_or_default();
        Self(Some(Arc::new(OccluderOutline { layer, bounds, tree: BoxTree::new(boxes()), edges })))
    }
}
