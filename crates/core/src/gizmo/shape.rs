//! Outlines as plain data.

use std::sync::Arc;

use crate::{
    frame::{Color, LayerId},
    math::Rect,
};

/// What a [`DebugShape`] outlines.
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
    /// A line where the world joins up with itself.
    Seam,
    /// A room that a camera may hand over to.
    Room,
    /// A camera's hard zone.
    HardZone,
    /// The way from a target to where its camera aims, or the point that it zooms about.
    Aim,
    /// Where a forward focus would swing over, or the height that a camera holds to until its target lands.
    Threshold,
    /// The edge that a camera never goes back past, or a second of forced scrolling.
    Scroll,
    /// A stretch of a camera's rail.
    Rail,
    /// The reach of an attractor.
    Attractor,
    /// A member of a group.
    Member,
    /// What a virtual camera sees.
    Shot,
    /// How far shaking has moved the view.
    Shake,
    /// A [`DebugOutline`].
    Outline,
    /// A [`Zone`](crate::Zone).
    Zone,
    /// The way between the places that a sequence goes to.
    Sequence,
}

impl DebugKind {
    /// The colour that the overlay gives it.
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
            Self::Seam => Color::rgb(255, 64, 255),
        }
    }
}

/// An outline for the debug overlay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugShape {
    /// What it outlines.
    pub kind: DebugKind,
    /// Where the camera sees it, in world coordinates.
    pub figure: DebugFigure,
}

/// The geometry of a [`DebugShape`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DebugFigure {
    /// It may be as thin as a line or a point, or have infinite sides.
    Rect(Rect),
    /// From one point to another.
    Line([[f64; 2]; 2]),
    /// A centre and a radius.
    Circle([f64; 2], f64),
}

/// A line that only the debug overlay shows, such as the shape of a map's object.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugOutline {
    pub(super) layer: LayerId,
    pub(super) points: Arc<[[f64; 2]]>,
    pub(super) closed: bool,
}

impl DebugOutline {
    /// Through points on a layer, and back to the first if it is `closed`.
    pub fn new(layer: LayerId, points: impl Into<Arc<[[f64; 2]]>>, closed: bool) -> Self {
        Self { layer, points: points.into(), closed }
    }
}
