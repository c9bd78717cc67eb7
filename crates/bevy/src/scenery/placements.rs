//! The record of what has been moved for showing, and of the copies that are wanted.

use std::{collections::HashMap, sync::OnceLock};

use multiplane_core::View;

use crate::bevy_prelude::*;

#[derive(Debug)]
pub(crate) struct CameraView {
    pub camera: Entity,
    pub view: View,
    /// The vector from the view's centre to the camera's centre. A game may move its own camera outside a world that
    /// wraps.
    pub laps: DVec2,
    pub layers: RenderLayers,
    /// The entity that pixel snapping holds still on screen.
    pub followed: Option<Entity>,
    pub snaps: bool,
}

#[derive(Resource, Debug, Default)]
pub(crate) struct Placements {
    /// The active cameras, with the main camera first.
    pub views: Vec<CameraView>,
    pub(super) moves: Moves,
    /// The copies to show. The copies of one source are next to each other.
    pub(super) copies: Vec<WantedCopy>,
    /// Pairs of a camera and an entity that is not where that camera should see it, each with the pose that the camera
    /// should see.
    pub(super) hidden: HashMap<(Entity, Entity), GlobalTransform>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WantedCopy {
    pub source: Entity,
    pub camera: Entity,
    pub pose: GlobalTransform,
    pub opacity: f32,
}

/// The entities that have been moved for showing. Entities come in the same order in every frame, so an index in this
/// list finds the last frame's move with no search.
#[derive(Debug, Default)]
pub(super) struct Moves {
    list: Vec<Move>,
    /// How many entries of the list belong to this frame.
    count: usize,
    /// The entities that were moved in the last frame, and may not be moved in this frame.
    displaced: Vec<Entity>,
    /// The poses that are shown, by entity. The table is built only in a frame in which the game asks for a pose.
    index: OnceLock<EntityHashMap<GlobalTransform>>,
}

#[derive(Clone, Copy, Debug)]
struct Move {
    entity: Entity,
    real: GlobalTransform,
    shown: GlobalTransform,
}

impl Moves {
    /// Replaces an entity's pose with `shown`. The pose counts as changed only if another pose was shown in the last
    /// frame.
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

    /// The pose that an entity was given in the last frame.
    pub fn shown(&self, entity: Entity) -> Option<GlobalTransform> {
        self.index.get_or_init(|| self.list.iter().map(|own| (own.entity, own.shown)).collect()).get(&entity).copied()
    }

    /// Ends the frame, and returns the entities whose pose may have changed by being put back.
    pub fn finish(&mut self) -> impl Iterator<Item = Entity> {
        self.index.take();
        self.displaced.drain(..).chain(self.list.drain(std::mem::take(&mut self.count)..).map(|last| last.entity))
    }
}

/// Puts back the true `GlobalTransform`s. Bevy propagates only the transforms that have changed, so the others would
/// keep their parallax and get it again.
pub(crate) fn restore_poses(placements: Res<Placements>, mut poses: Query<&mut GlobalTransform>) {
    for Move { entity, real, shown } in &placements.moves.list {
        if let Ok(mut pose) = poses.get_mut(*entity)
            && *pose == *shown
        {
            *pose.bypass_change_detection() = *real;
        }
    }
}
