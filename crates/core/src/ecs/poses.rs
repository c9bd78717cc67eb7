//! Interpolation between fixed steps.

use foldhash::HashMap;
use glam::DVec2;
use hecs::{Entity, Or, Satisfies, World};

use super::tracking::Tracking;
use crate::{
    ecs::{Parent, Still},
    math::prefetch_after,
    scene::{ReadTransform, Sprite, Track, Transform, WorldWrap, part_of_step_behind},
    stage::Stage,
};

/// Shows an entity just where its transform is. Mark with it what moves on each displayed frame and not on each
/// fixed step, such as a cursor, which would otherwise jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uninterpolated;

/// What an [`Interpolator`](crate::Interpolator) holds, for each moving entity. It is kept in columns, and a column of
/// turns or scales stays empty until an entity has one.
#[derive(Clone, Debug, Default)]
pub(super) struct Poses {
    row_of_id: Vec<u32>,
    rows: Vec<Row>,
    rotations: Vec<Track<f64>>,
    scales: Vec<Track<DVec2>>,
    /// Counts ticks. A row that was not in the last belongs to an entity that is gone or still.
    tick: u32,
    /// The parent of each child at the last tick. Each tick refills the spare map.
    parents: HashMap<Entity, Parent>,
    spare_parents: HashMap<Entity, Parent>,
    alpha: f64,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    entity: Entity,
    tick: u32,
    /// If not, its next pose is taken as it is.
    has_started: bool,
    position: Track<DVec2>,
}

impl Poses {
    #[inline(always)]
    fn row(&self, entity: Entity) -> Option<usize> {
        let row = *self.row_of_id.get(entity.id() as usize)? as usize;
        (self.rows.get(row)?.entity == entity).then_some(row)
    }

    #[inline(always)]
    pub fn pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        let (mut pose, behind) = (Transform::read(transform), part_of_step_behind(self.alpha));
        if let Some(row) = self.row(entity) {
            prefetch_after(&self.rows[row]);
            pose.position = (DVec2::from(pose.position) - self.rows[row].position.change * behind).into();
            if let Some(rotation) = self.rotations.get(row) {
                pose.rotation -= rotation.change * behind;
            }
            if let Some(scale) = self.scales.get(row) {
                pose.scale = (DVec2::from(pose.scale) - scale.change * behind).into();
            }
        }
        pose
    }

    /// Says that an entity was moved by `shift` without travelling there.
    pub fn jump(&mut self, entity: Entity, shift: [f64; 2]) {
        if let Some(row) = self.row(entity) {
            self.rows[row].position.last += DVec2::from(shift);
        }
    }

    /// Shows an entity just where it is. Its next step starts from `pose`, or with `None` from wherever it ends.
    pub fn restart(&mut self, entity: Entity, pose: Option<Transform>) {
        if let Some(row) = self.row(entity) {
            self.start(row, &pose.unwrap_or_default());
            self.rows[row].has_started = pose.is_some();
        }
    }

    fn start(&mut self, row: usize, pose: &Transform) {
        (self.rows[row].position, self.rows[row].has_started) = (Track::at(pose.position.into()), true);
        self.add_columns_for(pose);
        self.rotations.get_mut(row).into_iter().for_each(|rotation| *rotation = Track::at(pose.rotation));
        self.scales.get_mut(row).into_iter().for_each(|scale| *scale = Track::at(pose.scale.into()));
    }

    /// Makes each column that is in use, or that this pose needs, as long as the rows.
    fn add_columns_for(&mut self, pose: &Transform) {
        if pose.rotation != 0.0 || !self.rotations.is_empty() {
            self.rotations.resize(self.rows.len(), Track::at(0.0));
        }
        if pose.scale != [1.0; 2] || !self.scales.is_empty() {
            self.scales.resize(self.rows.len(), Track::at(DVec2::ONE));
        }
    }

    /// Records the entities that need nothing new, and returns the first that does. A move that is shorter than
    /// `safe_move` on both axes cannot have gone round a wrap.
    #[inline(never)]
    fn record_usual<'q, T: ReadTransform, X>(
        &mut self,
        entities: &mut impl Iterator<Item = (Entity, &'q T, X)>,
        safe_move: f64,
    ) -> Option<(Entity, &'q T, X)> {
        // As slices, these stay in registers.
        let (row_of_id, rows, tick) = (&self.row_of_id[..], &mut self.rows[..], self.tick);
        let (rotations, scales) = (&mut self.rotations[..], &mut self.scales[..]);
        for (entity, transform, rest) in entities {
            let (pose, index) = (
                Transform::read(transform),
                row_of_id.get(entity.id() as usize).map_or(usize::MAX, |&row| row as usize),
            );
            let Some(row) = rows.get_mut(index) else { return Some((entity, transform, rest)) };
            prefetch_after(row);
            let (last, change) = (pose.position.into(), DVec2::from(pose.position) - row.position.last);
            let has_columns =
                (!rotations.is_empty() || pose.rotation == 0.0) && (!scales.is_empty() || pose.scale == [1.0; 2]);
            if !(row.entity == entity
                && row.has_started
                && change.x.abs() < safe_move
                && change.y.abs() < safe_move
                && has_columns)
            {
                return Some((entity, transform, rest));
            }
            (row.tick, row.position) = (tick, Track { last, change });
            rotations.get_mut(index).into_iter().for_each(|rotation| rotation.turn_to(pose.rotation));
            scales.get_mut(index).into_iter().for_each(|scale| scale.grow_to(pose.scale));
        }
        None
    }

    fn record(&mut self, entity: Entity, pose: Transform, wrap: WorldWrap) {
        let Some(row) = self.row(entity).filter(|&row| self.rows[row].has_started) else {
            return self.record_first(entity, pose);
        };
        self.add_columns_for(&pose);
        self.rows[row].tick = self.tick;
        self.rows[row].position.move_to(pose.position, wrap);
        self.rotations.get_mut(row).into_iter().for_each(|rotation| rotation.turn_to(pose.rotation));
        self.scales.get_mut(row).into_iter().for_each(|scale| scale.grow_to(pose.scale));
    }

    fn record_first(&mut self, entity: Entity, pose: Transform) {
        let id = entity.id() as usize;
        self.row_of_id.resize(self.row_of_id.len().max(id + 1), u32::MAX);
        // It takes over the row of a despawned entity that had its id.
        let fresh = Row { entity, tick: self.tick, has_started: false, position: Track::default() };
        match self.rows.get_mut(self.row_of_id[id] as usize).filter(|row| row.entity.id() == entity.id()) {
            Some(row) => *row = fresh,
            None => {
                self.row_of_id[id] = self.rows.len() as u32;
                self.rows.push(fresh);
            }
        }
        self.start(self.row_of_id[id] as usize, &pose);
    }

    /// Drops the rows that were not in this tick.
    fn sweep(&mut self) {
        for row in (0..self.rows.len()).rev() {
            if self.rows[row].tick != self.tick {
                self.rows.swap_remove(row);
                if !self.rotations.is_empty() {
                    self.rotations.swap_remove(row);
                }
                if !self.scales.is_empty() {
                    self.scales.swap_remove(row);
                }
                if let Some(moved) = self.rows.get(row) {
                    self.row_of_id[moved.entity.id() as usize] = row as u32;
                }
            }
        }
    }

    /// A transform means something else under another parent, so such an entity starts afresh.
    fn restart_reparented(&mut self, world: &World) {
        let (mut before, mut now) = (std::mem::take(&mut self.parents), std::mem::take(&mut self.spare_parents));
        now.extend(world.query::<(Entity, &Parent)>().iter().map(|(child, parent)| (child, *parent)));
        for child in before.keys().chain(now.keys()).filter(|&child| before.get(child) != now.get(child)) {
            self.restart(*child, None);
        }
        before.clear();
        (self.parents, self.spare_parents) = (now, before);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.rotations.clear();
        self.scales.clear();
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
    poses.restart_reparented(world);
    poses.tick = poses.tick.wrapping_add(1);
    let wraps = stage.layers.iter().map(|(id, _)| stage.wrap_on(id)).chain([stage.wrap]);
    let safe_move =
        wraps.flat_map(|wrap| [0, 1].map(|axis| wrap.period(axis))).flatten().fold(f64::MAX, f64::min) / 2.0;

    let mut moving =
        world.query::<(Entity, &T, (Option<&Sprite>, Satisfies<&Parent>))>().without::<Or<&Still, &Uninterpolated>>();
    let count = moving.iter().len();
    // Looping over one archetype at a time is quicker than hecs's iterator over all of them.
    for mut archetype in moving.iter_batched(u32::MAX / 2) {
        while let Some((entity, transform, (sprite, is_child))) = poses.record_usual(&mut archetype, safe_move) {
            let wrap = sprite.map_or(stage.wrap, |sprite| stage.wrap_on(sprite.layer));
            poses.record(entity, Transform::read(transform), if is_child { WorldWrap::NONE } else { wrap });
        }
    }
    if poses.rows.len() > count {
        poses.sweep();
    }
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
        Tracking::of_mut(self).poses.restart(entity, None);
    }
}
