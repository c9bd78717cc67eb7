//! The settings of scenery.

use multiplane_core as engine;

use crate::{bevy_prelude::*, mirror::Mirror};

/// Makes an entity and its descendants a layer that scrolls at its own speed. Each camera sees its own parallax.
///
/// With the view's centre at C, a point at P is seen at `P + (1 - factor)(C - origin)`, plus the distance that the
/// layer has autoscrolled since it was spawned. The `Transform` is never written, so you may move the layer too. As
/// always in Bevy, z gives the order.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform, Visibility)]
pub struct Parallax {
    /// The scroll factor on each axis: 1 moves with the world, 0 with the camera, and above 1 is foreground.
    pub factor: Vec2,
    /// The camera position at which the layer is seen just where it stands.
    pub origin: Vec2,
    /// The velocity at which the layer slides by itself, in units a second. A new velocity makes no jump.
    pub autoscroll: Vec2,
    /// The part of the layer that may show. At the edge of that part the layer stops scrolling, so the layer's end is
    /// never seen.
    pub limits: Option<Rect>,
    /// The layer's distance, for a [`Dolly`](crate::Dolly). The world is at 1. `None` means 1 over the factor in x.
    pub depth: Option<f32>,
}

impl Parallax {
    /// Parallax with a factor for each axis.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { factor: Vec2::new(x, y), origin: Vec2::ZERO, autoscroll: Vec2::ZERO, limits: None, depth: None }
    }

    /// Parallax with one factor for both axes.
    pub const fn splat(factor: f32) -> Self {
        Self::new(factor, factor)
    }

    pub(super) fn build(&self) -> engine::Parallax {
        engine::Parallax::new(self.factor.to_core())
            .with_origin(self.origin.to_core())
            .with_autoscroll(self.autoscroll.to_core())
            .with_limits(self.limits.map_or(engine::Rect::EVERYTHING, |limits| limits.to_core()))
    }
}

/// A layer that moves with the world.
impl Default for Parallax {
    fn default() -> Self {
        Self::splat(1.0)
    }
}

/// Keeps a [`Parallax`] layer covering the view, under any zoom, shake, rotation or window size.
///
/// The layer stops scrolling at the edge of its picture, or at its [`limits`](Parallax::limits) if it has any, and is
/// magnified while the view is larger than that. An axis that [repeats](Repeat) has no edge.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Parallax)]
pub struct Cover;

/// Repeats the sprites, meshes, text and tile map chunks of a [`Parallax`] layer without end, at any zoom or window size.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Parallax)]
pub struct Repeat {
    /// The axes that repeat.
    pub axes: BVec2,
    /// The distance from one copy to the next. `None` puts the copies edge to edge, by the layer's picture.
    ///
    /// That picture is the entity itself, or the box around its children if the entity draws nothing. The children of
    /// something that is drawn, such as the smoke of a house, never count.
    pub period: Option<Vec2>,
    /// Whether every other copy is a mirror image, so that any picture joins up with itself.
    pub mirror: BVec2,
}

impl Repeat {
    /// Repeats edge to edge, across.
    pub const X: Self = Self { axes: BVec2::new(true, false), ..Self::BOTH };
    /// Repeats edge to edge, up and down.
    pub const Y: Self = Self { axes: BVec2::new(false, true), ..Self::BOTH };
    /// Repeats edge to edge, on both axes.
    pub const BOTH: Self = Self { axes: BVec2::TRUE, period: None, mirror: BVec2::FALSE };

    /// Repeats at this period. An axis given 0 does not repeat.
    pub const fn every(period: Vec2) -> Self {
        Self { period: Some(period), ..Self::BOTH }
    }

    /// Makes core's `Repeat`. An explicit period is centred on `origin`, which decides where the mirror lines are.
    pub(super) fn build(&self, origin: Vec2, content: Option<engine::Rect>) -> engine::Repeat {
        let mut repeat = engine::Repeat::default().with_mirror(self.mirror.into());
        if let Some(period) = self.period {
            repeat.period = Vec2::select(self.axes, period, Vec2::ZERO).to_core();
            repeat.start = (origin - period * 0.5).to_core();
        } else if let Some(content) = content {
            repeat.fit_to(content, self.axes.into());
        }
        repeat
    }
}

impl Default for Repeat {
    fn default() -> Self {
        Self::BOTH
    }
}

settings! {
    /// Parallax confined to a zone: a tree that slides behind a house, yet is still there when the player comes from
    /// afar.
    ///
    /// The entity's descendants drift with the entity. The `Transform` is never written, and each camera sees its own
    /// drift.
    #[require(Transform, Visibility)]
    Drift: engine::Drift = engine::Drift::new([0.0; 2], engine::CameraZone::InSight([0.0; 2])) => {
        /// The width and height that the entity moves in. With a negative size, the entity moves against the camera, as
        /// foreground does.
        move_zone: Vec2,
        /// The part of the camera's travel in which the entity moves.
        camera_zone: CameraZone,
        /// Seconds to close half of the gap to the goal. At 0 there is no easing.
        half_life: f32,
    }
}

/// The zone around a [drifting](Drift) entity in which the camera's motion moves the entity.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum CameraZone {
    /// A zone with this width and height.
    Fixed(Vec2),
    /// A zone that follows the view's size, so that a thing of this width and height moves just while it is in sight.
    InSight(Vec2),
}

impl Mirror<engine::CameraZone> for CameraZone {
    fn from_core(zone: engine::CameraZone) -> Self {
        match zone {
            engine::CameraZone::InSight(size) => Self::InSight(Vec2::from_core(size)),
            engine::CameraZone::Fixed(size) => Self::Fixed(Vec2::from_core(size)),
            _ => Self::Fixed(Vec2::ZERO),
        }
    }

    fn to_core(&self) -> engine::CameraZone {
        match self {
            Self::Fixed(size) => engine::CameraZone::Fixed(size.to_core()),
            Self::InSight(size) => engine::CameraZone::InSight(size.to_core()),
        }
    }
}
