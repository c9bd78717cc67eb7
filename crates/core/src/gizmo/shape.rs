//! Debug outlines as plain data.

use std::sync::Arc;

use crate::{
    frame::{Color, LayerId},
    math::Rect,
};

/// The kind of thing that a [`DebugShape`] outlines, which decides the shape's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugKind {
    /// A camera's bounds.
    Bounds,
    /// A camera's dead zone.
    DeadZone,
    /// The point that a camera follows.
    Target,
    /// The zone that a [`Drift`](crate::Drift) moves in.
    MoveZone,
    /// The zone in which the camera moves a [`Drift`](crate::Drift).
    CameraZone,
    /// One cell of a [`Grid`](crate::Grid).
    GridCell,
    /// A line where a wrapping world joins up with itself.
    Seam,
    /// A room that a camera's bounds can switch to.
    Room,
    /// A camera's hard zone.
    HardZone,
    /// The line from a target to the point that its camera aims at, or the point that a camera zooms about.
    Aim,
    /// The line at which a forward focus switches sides, or the height that a camera holds until its target lands.
    Threshold,
    /// The edge that a one-way camera never scrolls back past, or the distance that a forced scroll covers in one
    /// second.
    Scroll,
    /// A segment of a camera's rail.
    Rail,
    /// The inner or outer radius of a camera attractor.
    Attractor,
    /// A member of the group of targets that a camera keeps in view.
    Member,
    /// The area that a shot (a virtual camera) sees.
    Shot,
    /// The line that shows how far camera shake has moved the view.
    Shake,
    /// A line of a custom [`DebugOutline`].
    Outline,
    /// The area of a camera [`Zone`](crate::Zone).
    Zone,
    /// The path between the places that a camera sequence visits.
    Sequence,
    /// The edges of a floor and its rows at whole depths, or the line from a sprite's place in the world's plane to
    /// where its depth puts it.
    Depth,
    /// The row at which water mirrors a layer, or the box around water that is seen from above.
    Water,
    /// The distance that weather travels in a second, or an emitter's area and the paths of its particles.
    Particles,
    /// The radius of a light, and the sides of its cone.
    Light,
}

impl DebugKind {
    /// The colour in which the debug overlay draws this kind of shape.
    pub const fn color(self) -> Color {
        match self {
            Self::Bounds => Color::rgb(255, 64, 64),
            Self::DeadZone => Color::rgb(96, 255, 96),
            Self::Target => Color::WHITE,
            Self::MoveZone => Color::rgb(0, 255, 255),
            Self::CameraZone => Color::rgb(255, 255, 0),
            Self::GridCell => Color::rgb(255, 160, 48),
            Self::Room => Color::rgb(160, 48, 48),
            Self::HardZone => Color::rgb(255, 120, 160),
            Self::Outline => Color::rgb(255, 230, 150),
            Self::Aim | Self::Shake => Color::rgb(200, 200, 200),
            Self::Threshold | Self::Scroll => Color::rgb(96, 160, 255),
            Self::Rail | Self::Attractor => Color::rgb(190, 128, 255),
            Self::Member | Self::Shot => Color::rgb(128, 255, 210),
            Self::Zone => Color::rgb(255, 200, 64),
            Self::Sequence => Color::rgb(64, 200, 255),
            Self::Depth => Color::rgb(170, 255, 64),
            Self::Water => Color::rgb(64, 128, 255),
            Self::Particles => Color::rgb(255, 170, 220),
            Self::Light => Color::rgb(255, 240, 120),
            Self::Seam => Color::rgb(255, 64, 255),
        }
    }
}

/// An outline for the debug overlay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugShape {
    /// The kind of thing that the shape outlines.
    pub kind: DebugKind,
    /// The shape's geometry in world coordinates, at the place where the camera sees the shape.
    pub figure: DebugFigure,
}

/// The geometry of a [`DebugShape`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DebugFigure {
    /// A rectangle, which may be as thin as a line or a point, and may have infinite sides.
    Rect(Rect),
    /// A line segment between two points.
    Line([[f64; 2]; 2]),
    /// A circle, given by its centre and its radius.
    Circle([f64; 2], f64),
}

/// A polyline that only the debug overlay shows, such as the shape of an object in a map.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugOutline {
    pub(super) layer: LayerId,
    pub(super) points: Arc<[[f64; 2]]>,
    pub(super) closed: bool,
}

impl DebugOutline {
    /// Creates an outline through points on a layer. A `closed` outline also joins the last point to the first.
    pub fn new(layer: LayerId, points: impl Into<Arc<[[f64; 2]]>>, closed: bool) -> Self {
        Self { layer, points: points.into(), closed }
    }
}
