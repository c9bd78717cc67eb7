//! The shapes of bounds and rails. A rig keeps a copy of each, to tell when the shape has changed.

use multiplane_core::{self as engine, math::ShapeError};

use crate::{bevy_prelude::*, mirror::Mirror};

/// The shape of [`Bounds`](crate::Bounds).
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum BoundsShape {
    /// A rectangle. An infinite side is open.
    Rect(Rect),
    /// The view stays in the room that holds the target. A [`Zone`](crate::Zone) can be a room too.
    Rooms(Vec<Rect>),
    /// A polygon of up to 1024 corners, which may be concave. A polygon that crosses itself is logged as an error, and
    /// ignored.
    Polygon(Vec<Vec2>),
}

impl BoundsShape {
    pub(super) fn build(&self) -> Result<engine::Bounds, ShapeError> {
        match self {
            Self::Rect(rect) => Ok(engine::Bounds::new(rect.min, rect.max)),
            Self::Rooms(rooms) => Ok(engine::Bounds::rooms(rooms.iter().map(Mirror::to_core))),
            Self::Polygon(corners) => engine::Bounds::polygon(corners.iter().map(Mirror::to_core)),
        }
    }
}

/// A point of a [`Rail`](crate::Rail).
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct RailPoint {
    /// Where the point is, in world coordinates.
    pub position: Vec2,
    /// On a curve, the factor on the camera's zoom at this point.
    pub zoom: f32,
    /// On a curve, the angle that is added to the camera's rotation at this point.
    pub rotation: f32,
}

impl From<Vec2> for RailPoint {
    fn from(position: Vec2) -> Self {
        Self { position, zoom: 1.0, rotation: 0.0 }
    }
}
