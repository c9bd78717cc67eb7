use std::sync::LazyLock;

use super::{comments::CommentEntities, drift::Drifts, poses::Poses, still::Stills};
use crate::{camera::Zones, ecs::wrap::Reports, stage::Stage};

/// What the systems remember about entities. The stage stores this value.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracking {
    pub poses: Poses,
    pub stills: Stills,
    pub drifts: Drifts,
    pub comments: CommentEntities,
    pub reports: Reports,
    /// Working memory for collecting every set of zones in the world.
    pub zones: Vec<Zones>,
    /// What has been moved since the last tick, for the next tick to report.
    pub early_reports: Reports,
}

impl Tracking {
    #[inline]
    pub fn of(stage: &Stage) -> &Self {
        static EMPTY: LazyLock<Tracking> = LazyLock::new(Tracking::default);
        stage.tracking.get::<Self>().unwrap_or_else(|| &EMPTY)
    }

    pub fn of_mut(stage: &mut Stage) -> &mut Self {
        stage.tracking.get_or_default()
    }
}

impl Stage {
    /// Forgets all that the stage knows of entities, and keeps the layers and images. Call this after `World::clear`,
    /// or when the stage moves to another world, since hecs then gives out the same handles again.
    pub fn forget_entities(&mut self) {
        *Tracking::of_mut(self) = Tracking::default();
    }
}
