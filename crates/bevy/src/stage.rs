//! The settings and the clock of the whole world.

use multiplane_core::{Stage, WorldWrap};

use crate::{bevy_prelude::*, mirror::Mirror};

/// The settings that all cameras share.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Debug, Clone, PartialEq)]
pub struct MultiplaneSettings {
    /// The size of a world that wraps, or 0 for an axis that does not wrap. Positions run from 0 up to this size.
    /// Cameras take the short way round, and every sprite is seen across the seam.
    pub wrap: Vec2,
    /// A factor on every camera's shake.
    pub shake_strength: f32,
    /// A factor from 1 down to 0, for players who get motion sick. The factor scales shake, turning, and the parallax
    /// of layers that repeat.
    pub motion: f32,
}

impl Default for MultiplaneSettings {
    fn default() -> Self {
        Self { wrap: Vec2::ZERO, shake_strength: 1.0, motion: 1.0 }
    }
}

/// Core's stage. Cameras may draw to different windows, so each camera sets the screen's size before using the stage.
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
    stage.shake_strength = settings.shake_strength.into();
    stage.motion = settings.motion.into();
    stage.advance(time.delta_secs_f64());
}
