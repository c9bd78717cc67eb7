//! The settings of virtual cameras, and of the blends between them.

use multiplane_core as engine;

use crate::{bevy_prelude::*, camera::CameraRig, mirror::key_of};

/// A virtual camera, which a real camera may cut or blend to. A shot needs no `Camera2d`.
///
/// A shot stands at its `Transform`, or has a [`Target`](crate::Target) and any behaviours of its own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Shot {
    /// The real camera, which is given a [`Director`] if it has none.
    #[entities]
    pub director: Entity,
    /// The shot with the highest priority is shown. In a tie, the shot that is showing stays.
    pub priority: i32,
    /// Seconds that a blend to this shot takes. Zero cuts.
    pub blend_time: f32,
}

impl Shot {
    /// A shot that blends in over a second.
    pub const fn new(director: Entity, priority: i32) -> Self {
        Self { director, priority, blend_time: 1.0 }
    }

    pub(super) fn build(&self) -> engine::Shot {
        engine::Shot::new(key_of(self.director), self.priority).with_blend_time(self.blend_time.into())
    }
}

/// Makes a camera show the best of its [`Shot`]s. The camera's own bounds, shake and snapping apply to the result.
///
/// The camera's own view counts as a shot too, and a [`BlendRule`] or a message names that shot by the camera's entity.
/// Its priority is 0 if the camera follows something, and otherwise lower than that of any other shot.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Director {
    /// Rules for blends between particular shots. If no rule fits, the blend is smooth and takes the new shot's
    /// `blend_time`.
    #[entities]
    pub blends: Vec<BlendRule>,
}

impl Director {
    pub(super) fn build(&self) -> Vec<engine::BlendRule> {
        let build = |rule: &BlendRule| {
            engine::BlendRule::new(rule.from.map(key_of), rule.to.map(key_of), rule.seconds.into(), rule.easing.build())
        };
        self.blends.iter().map(build).collect()
    }
}

/// How a [`Director`] blends between two shots. A rule that names both shots beats a rule that names only the new shot,
/// which beats a rule that names only the old shot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, MapEntities)]
pub struct BlendRule {
    /// The shot that was live, or `None` for any shot.
    #[entities]
    pub from: Option<Entity>,
    /// The shot that is blended to, or `None` for any shot.
    #[entities]
    pub to: Option<Entity>,
    /// How long the blend takes. Zero cuts.
    pub seconds: f32,
    /// How the blend is spread over its time.
    pub easing: Easing,
}

/// How a change is spread over its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[non_exhaustive]
pub enum Easing {
    /// The change starts and ends at rest.
    #[default]
    Smooth,
    /// The change has an even speed.
    Linear,
    /// The change starts at rest.
    In,
    /// The change ends at rest.
    Out,
    /// The two control points of a cubic Bezier curve, as in CSS.
    Bezier(Vec2, Vec2),
}

impl Easing {
    pub(super) fn build(self) -> engine::Curve {
        match self {
            Self::Smooth => engine::Curve::Smooth,
            Self::Linear => engine::Curve::Linear,
            Self::In => engine::Curve::EaseIn,
            Self::Out => engine::Curve::EaseOut,
            Self::Bezier(first, second) => engine::Curve::Bezier([first.x, first.y, second.x, second.y].map(f64::from)),
        }
    }
}
