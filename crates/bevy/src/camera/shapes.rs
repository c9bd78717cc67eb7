//! The settings of behaviours that have places in the world: bounds, rails and attractors.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use multiplane_core::{self as engine, ShapeError};

use crate::{camera::CameraRig, mirror::Mirror};

/// What a camera's view reaches and never leaves, at any zoom, rotation or window size.
///
/// A view that is too large for it is centred on that axis.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Bounds {
    /// In world coordinates.
    pub shape: BoundsShape,
    /// The seconds that the slide from one room to the next takes.
    pub slide_time: f32,
    /// Whether to zoom in as far as is needed for the view to fit.
    pub cap_zoom: bool,
}

/// The shape of [`Bounds`].
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum BoundsShape {
    /// An infinite side is open.
    Rect(Rect),
    /// The view stays in the room that holds the target. A [`Zone`](crate::Zone) can be a room too.
    Rooms(Vec<Rect>),
    /// Up to 1024 corners. It may be concave. One that crosses itself is logged as an error, and ignored.
    Polygon(Vec<Vec2>),
}

impl Bounds {
    /// A rectangle.
    pub fn rect(rect: Rect) -> Self {
        Self { shape: BoundsShape::Rect(rect), ..Self::default() }
    }

    /// Rooms, with a slide between them.
    pub fn rooms(rooms: impl IntoIterator<Item = Rect>) -> Self {
        Self { shape: BoundsShape::Rooms(rooms.into_iter().collect()), ..Self::default() }
    }

    /// A polygon.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self { shape: BoundsShape::Polygon(corners.into_iter().collect()), ..Self::default() }
    }
}

/// No rooms, so the view is free until it enters a zone that is one.
impl Default for Bounds {
    fn default() -> Self {
        let core = engine::Bounds::rooms([]);
        Self { shape: BoundsShape::Rooms(Vec::new()), slide_time: core.slide_time as f32, cap_zoom: core.cap_zoom }
    }
}

impl BoundsShape {
    pub(super) fn build(&self) -> Result<engine::Bounds, ShapeError> {
        match self {
            Self::Rect(rect) => Ok(engine::Bounds::new(rect.min.to_core(), rect.max.to_core())),
            Self::Rooms(rooms) => Ok(engine::Bounds::rooms(rooms.iter().map(Mirror::to_core))),
            Self::Polygon(corners) => engine::Bounds::polygon(corners.iter().map(Mirror::to_core)),
        }
    }
}

/// Keeps a camera on a line, at the point that is nearest its target. A bad one is logged as an error, and ignored.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Rail {
    /// At least two. It is closed if the last is the first again.
    pub points: Vec<RailPoint>,
    /// Whether it is a smooth curve through up to 128 points, or straight between up to 1024.
    pub curved: bool,
    /// Of the easing along it.
    pub half_life: f32,
    /// With a speed, the camera rides it by itself at so many units a second.
    pub speed: Option<f32>,
}

/// A point of a [`Rail`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct RailPoint {
    /// In world coordinates.
    pub position: Vec2,
    /// On a curve, it multiplies the camera's zoom there.
    pub zoom: f32,
    /// On a curve, it is added to the camera's rotation there.
    pub rotation: f32,
}

impl From<Vec2> for RailPoint {
    fn from(position: Vec2) -> Self {
        Self { position, zoom: 1.0, rotation: 0.0 }
    }
}

impl Rail {
    /// A smooth curve through `Vec2`s or [`RailPoint`]s.
    pub fn curve(points: impl IntoIterator<Item = impl Into<RailPoint>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Straight lines between points.
    pub fn line(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { curved: false, ..Self::curve(points) }
    }

    pub(super) fn build(&self) -> Result<engine::Rail, ShapeError> {
        let points = self.points.iter().map(|point| {
            let at: [f64; 2] = point.position.to_core();
            engine::RailPoint::from(at).with_zoom(point.zoom.into()).with_rotation(point.rotation.into())
        });
        if self.curved { engine::Rail::curve(points) } else { engine::Rail::new(points.map(|point| point.position)) }
    }
}

impl Default for Rail {
    fn default() -> Self {
        Self { points: Vec::new(), curved: true, half_life: 0.2, speed: None }
    }
}

/// Points that draw a camera's aim as its target comes near. Where several pull at once, they share it.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Attractors(pub Vec<Attractor>);

/// One of [`Attractors`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Attractor {
    /// In world coordinates.
    pub position: Vec2,
    /// It starts to pull when the target is this near.
    pub radius: f32,
    /// It pulls with all its strength when the target is this near.
    pub inner_radius: f32,
    /// How much of the way it takes the aim, from 0 to 1.
    pub strength: f32,
}

impl Attractors {
    pub(super) fn build(&self) -> engine::Attractors {
        let build = |point: &Attractor| {
            engine::Attractor::new(point.position.to_core(), point.radius.into())
                .with_inner_radius(point.inner_radius.into())
                .with_strength(point.strength.into())
        };
        engine::Attractors(self.0.iter().map(build).collect())
    }
}
