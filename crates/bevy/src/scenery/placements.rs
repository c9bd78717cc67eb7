//! The record of what has been moved for showing, and of the copies that are wanted.

use std::collections::HashSet;

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;

use super::views::CameraView;

#[derive(Resource, Debug, Default)]
pub(crate) struct Placements {
    /// The active cameras, in their order.
    pub(super) views: Vec<CameraView>,
    pub(super) moves: Moves,
    /// Those of one source are together.
    pub(super) copies: Vec<WantedCopy>,
    /// Each is a camera, and an entity that is not where that camera should see it.
    pub(super) hidden: HashSet<(Entity, Entity)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WantedCopy {
    pub source: Entity,
    pub camera: Entity,
    pub pose: GlobalTransform,
    pub opacity: f32,
}

/// Entities come in the same order in every frame, so a place in this list finds the last frame's move with no search.
#[derive(Debug, Default)]
pub(super) struct Moves {
    list: Vec<Move>,
    /// How many of the list are this frame's.
    count: usize,
    /// Those that were moved in the last frame, and may not be in this one.
    displaced: Vec<Entity>,
}

#[derive(Clone, Copy, Debug)]
struct Move {
    entity: Entity,
    real: GlobalTransform,
    shown: GlobalTransform,
}

impl Moves {
    /// It counts as a change only if something else was shown in the last frame.
    pub fn show(&mut self, entity: Entity, pose: &mut Mut<GlobalTransform>, shown: GlobalTransform) {
        let new = Move { entity, real: std::mem::replace(pose.bypass_change_detection(), shown), shown };
        match self.list.get_mut(self.count) {
            Some(last) => {
                if last.entity != entity {
                    self.displaced.push(last.entity);
                }
                if last.entity != entity || last.shown != shown {
                    pose.set_changed();
                }
                *last = new;
            }
            None => {
                pose.set_changed();
                self.list.push(new);
            }
        }
        self.count += 1;
    }

    /// Ends the frame, and gives the entities whose being put back may have been a change.
    pub fn finish(&mut self) -> impl Iterator<Item = Entity> {
        self.displaced.drain(..).chain(self.list.drain(std::mem::take(&mut self.count)..).map(|last| last.entity))
    }
}

/// Bevy propagates only the transforms that have changed, so the others would keep their parallax and get it again.
pub(crate) fn put_back(placements: Res<Placements>, mut poses: Query<&mut GlobalTransform>) {
    for Move { entity, real, shown } in &placements.moves.list {
        if let Ok(mut pose) = poses.get_mut(*entity)
            && *pose == *shown
        {
            *pose.bypass_change_detection() = *real;
        }
    }
}
