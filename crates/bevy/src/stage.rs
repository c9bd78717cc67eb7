//! What holds for the whole world.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use multiplane_core::{Stage, WorldWrap};

use crate::mirror::Mirror;

/// The settings that all cameras share.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Debug, Clone, PartialEq)]
pub struct MultiplaneSettings {
    /// The size of a world that joins up with itself, or 0 for an axis that does not. Positions run from 0 up to it.
    /// Cameras take the short way round, and every sprite is seen across the seam.
    pub wrap: Vec2,
    /// Multiplies every camera's shake.
    pub shake_strength: f32,
    /// From 1 down to 0, for players who get motion sick. It scales shake, turning, and the parallax of layers that repeat.
    pub motion: f32,
}

impl Default for MultiplaneSettings {
    fn default() -> Self {
        Self { wrap: Vec2::ZERO, shake_strength: 1.0, motion: 1.0 }
    }
}

/// Cameras may draw to different windows, so each sets the screen's size before it uses this.
#[derive(Resource, Debug)]
pub(crate) struct SharedStage(pub Stage);

impl Default for SharedStage {
    fn default() -> Self {
        let mut stage = Stage::new([1, 1]);
        stage.y_up = true;
        Self(stage)
    }
}

pub(crate) fn advance(mut stage: ResMut<SharedStage>, settings: Res<MultiplaneSettings>, time: Res<Time>) {
    let stage = &mut stage.0;
    stage.wrap = WorldWrap::new(settings.wrap.to_core());
    (stage.shake_strength, stage.motion) = (settings.shake_strength.into(), settings.motion.into());
    stage.advance(time.delta_secs_f64());
}
