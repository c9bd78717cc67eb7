//! Interpolation between fixed steps.

use foldhash::HashMap;
use hecs::{Entity, Or, Satisfies, World};

use super::tracking::Tracking;
use crate::{
    ecs::{Parent, Still},
    scene::{Interpolator, ReadTransform, Sprite, Transform, WorldWrap},
    stage::Stage,
};

/// Shows an entity just where its transform is. Mark with it what moves on each displayed frame and not on each
/// fixed step, such as a cursor, which would otherwise jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uninterpolated;

/// An interpolator for each moving entity. The rows are rebuilt on each tick, which drops despawned entities.
#[derive(Clone, Debug, Default)]
pub(super) struct Poses {
    row_of_id: Vec<u32>,
    rows: Vec<(Entity, Interpolator)>,
    spare_rows: Vec<(Entity, Interpolator)>,
    /// The parent of each child at the last tick. Each tick refills the spare map.
    parents: HashMap<Entity, Parent>,
    spare_parents: HashMap<Entity, Parent>,
    alpha: f64,
}

impl Poses {
    #[inline]
    fn row(&self, entity: Entity) -> Option<usize> {
        let row = *self.row_of_id.get(entity.id() as usize)? as usize;
        (self.rows.get(row)?.0 == entity).then_some(row)
    }

    #[inline(always)]
    pub fn pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        match self.row(entity) {
            Some(row) => self.rows[row].1.pose(transform, self.alpha),
            None => Transform::read(transform),
        }
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Interpolator> {
        self.row(entity).map(|row| &mut self.rows[row].1)
    }

    /// A transform means something else under another parent, so such an entity starts afresh.
    fn restart_reparented(&mut self, world: &World) {
        let (mut before, mut now) = (std::mem::take(&mut self.parents), std::mem::take(&mut self.spare_parents));
        now.extend(world.query::<(Entity, &Parent)>().iter().map(|(child, parent)| (child, *parent)));
        for child in before.keys().chain(now.keys()).filter(|&child| before.get(child) != now.get(child)) {
            if let Some(interpolator) = self.get_mut(*child) {
                *interpolator = Interpolator::default();
            }
        }
        before.clear();
        (self.parents, self.spare_parents) = (now, before);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
    }
}

/// Notes the pose of every entity that has a `T` and is neither [`Still`] nor [`Uninterpolated`].
/// Call it after each fixed step.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let ball = world.spawn((Transform::default(),));
/// for x in [0.0, 8.0] {
///     world.get::<&mut Transform>(ball).unwrap().position[0] = x;
///     systems::record_poses::<Transform>(&world, &mut stage);
/// }
/// stage.set_alpha(0.25);
/// assert_eq!(stage.pose(ball, &*world.get::<&Transform>(ball).unwrap()).position, [2.0, 0.0]);
/// ```
pub fn record_poses<T: ReadTransform>(world: &World, stage: &mut Stage) {
    let mut poses = std::mem::take(&mut Tracking::of_mut(stage).poses);
    let mut rows = std::mem::take(&mut poses.spare_rows);
    rows.clear();
    poses.restart_reparented(world);
    for (entity, transform, sprite, is_child) in
        &mut world.query::<(Entity, &T, Option<&Sprite>, Satisfies<&Parent>)>().without::<Or<&Still, &Uninterpolated>>()
    {
        let mut interpolator = poses.row(entity).map(|row| poses.rows[row].1).unwrap_or_default();
        let wrap = sprite.map_or(stage.wrap, |sprite| stage.wrap_on(sprite.layer));
        interpolator.record(transform, if is_child { WorldWrap::NONE } else { wrap });
        let id = entity.id() as usize;
        if poses.row_of_id.len() <= id {
            poses.row_of_id.resize(id + 1, u32::MAX);
        }
        poses.row_of_id[id] = rows.len() as u32;
        rows.push((entity, interpolator));
    }
    poses.spare_rows = std::mem::replace(&mut poses.rows, rows);
    Tracking::of_mut(stage).poses = poses;
}

impl Stage {
    /// The pose at which an entity is shown in this frame: its transform, interpolated between fixed steps. A child's
    /// is relative to its parent.
    #[inline(always)]
    pub fn pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        Tracking::of(self).poses.pose(entity, transform)
    }

    /// Sets how far this frame is between the last two fixed steps, as [`present`](crate::present) does.
    pub fn set_alpha(&mut self, alpha: f64) {
        Tracking::of_mut(self).poses.alpha = alpha;
    }

    /// Says that an entity was teleported, so that no frame shows it on the way. Call it before the next tick.
    pub fn teleported(&mut self, entity: Entity) {
        if let Some(interpolator) = Tracking::of_mut(self).poses.get_mut(entity) {
            *interpolator = Interpolator::default();
        }
    }
}
