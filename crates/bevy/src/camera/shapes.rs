//! The settings of behaviours that have places in the world: bounds, rails and attractors.

use multiplane_core::{self as engine, math::ShapeError};

use crate::{
    bevy_prelude::*,
    camera::{BoundsShape, CameraRig, RailPoint},
    mirror::Mirror,
};

/// The area that a camera's view reaches and never leaves, at any zoom, rotation or window size.
///
/// A view that is too large for the bounds is centred on that axis.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Bounds {
    /// The area, in world coordinates.
    pub shape: BoundsShape,
    /// The seconds that the slide from one room to the next takes.
    pub slide_time: f32,
    /// Whether to zoom in as far as is needed for the view to fit.
    pub cap_zoom: bool,
}

impl Bounds {
    /// Bounds that are a rectangle.
    pub fn rect(rect: Rect) -> Self {
        Self { shape: BoundsShape::Rect(rect), ..Self::default() }
    }

    /// Bounds that are rooms, with a slide from each room to the next.
    pub fn rooms(rooms: impl IntoIterator<Item = Rect>) -> Self {
        Self { shape: BoundsShape::Rooms(rooms.into_iter().collect()), ..Self::default() }
    }

    /// Bounds that are a polygon.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        Self { shape: BoundsShape::Polygon(corners.into_iter().collect()), ..Self::default() }
    }
}

/// Bounds with no rooms, so the view is free until the target enters a zone that is a room.
impl Default for Bounds {
    fn default() -> Self {
        let core = engine::Bounds::rooms([]);
        Self { shape: BoundsShape::Rooms(Vec::new()), slide_time: core.slide_time as f32, cap_zoom: core.cap_zoom }
    }
}

/// Keeps a camera on a line, at the point that is nearest its target. An invalid rail is logged as an error, and
/// ignored.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Rail {
    /// At least two points. The rail is closed if the last point is the first again.
    pub points: Vec<RailPoint>,
    /// Whether the rail is a smooth curve through up to 128 points, or a polyline of up to 1024 points.
    pub curved: bool,
    /// Seconds to close half of the distance along the rail.
    pub half_life: f32,
    /// With a speed, the camera rides the rail by itself, at so many units a second.
    pub speed: Option<f32>,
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

/// Points that pull a camera's aim toward themselves as the target comes near. Where several pull at once, the aim goes
/// to their weighted mean.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Attractors(pub Vec<Attractor>);

/// One point of [`Attractors`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Attractor {
    /// Where the attractor is, in world coordinates.
    pub position: Vec2,
    /// The pull begins when the target is this near.
    pub radius: f32,
    /// The pull is at full strength when the target is this near.
    pub inner_radius: f32,
    /// The fraction of the way to the attractor that the aim moves at full strength, from 0 to 1.
    pub strength: f32,
}

impl Attractors {
    pub(super) fn build(&self) -> engine::Attractors {
        let build = |point: &Attractor| {
            engine::Attractor::new(point.position, point.radius.into())
                .with_inner_radius(point.inner_radius.into())
                .with_strength(point.strength.into())
        };
        engine::Attractors(self.0.iter().map(build).collect())
    }
}
