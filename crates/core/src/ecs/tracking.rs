use std::sync::LazyLock;

use super::{comments::CommentEntities, drift::Drifts, poses::Poses, still::Stills};
use crate::{camera::Zones, ecs::Reports, stage::Stage};

/// What the systems remember about entities. It lives in the stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracking {
    pub poses: Poses,
    pub stills: Stills,
    pub drifts: Drifts,
    pub comments: CommentEntities,
    pub reports: Reports,
    /// Working memory for the sets of zones that there are.
    pub zones: Vec<Zones>,
    /// What has been moved since the last tick, for the next one to report.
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
    /// Forgets all that it knows of entities, and keeps its layers and images. Call it after `World::clear`, or when
    /// it moves to another world, since hecs then gives out the same handles again.
    pub fn forget_entities(&mut self) {
        *Tracking::of_mut(self) = Tracking::default();
    }
}
