//! Interpolation of entities' transforms between fixed physics steps.

use foldhash::HashMap;
use glam::DVec2;
use hecs::{Entity, Or, Satisfies, World};

use super::links::Links;
use crate::{
    ecs::{Parent, Still},
    math::{finite_or, prefetch_after},
    scene::{Depth, ReadTransform, Sprite, Track, Transform, WorldWrap, part_of_step_behind},
    stage::Stage,
};

/// Turns off interpolation for an entity, so that it is drawn exactly at its transform. Use this component for
/// something that moves on each displayed frame instead of each fixed step, such as a cursor, which would otherwise
/// jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uninterpolated;

/// The interpolation history of every moving entity, stored as columns with one row per entity. The rotation and scale
/// columns stay empty until some entity is rotated or scaled.
#[derive(Clone, Debug, Default)]
pub(super) struct Poses {
    row_of_id: Vec<u32>,
    rows: Vec<Row>,
    rotations: Vec<Track<f64>>,
    scales: Vec<Track<DVec2>>,
    /// The number of the current tick. A row with an older number belongs to an entity that is despawned or no longer
    /// interpolated.
    tick: u32,
    links: Links,
    /// Each entity's [`Depth`] at the last tick, with its change in that tick.
    depths: HashMap<Entity, [f64; 2]>,
    alpha: f64,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    entity: Entity,
    tick: u32,
    /// Whether the row holds a previous position. If not, the next recorded transform is used without interpolation.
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
        let mut pose = Transform::read(transform);
        let behind = part_of_step_behind(self.alpha);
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

    /// The depth at which an entity is drawn in this frame.
    pub fn depth(&self, entity: Entity, Depth(depth): Depth) -> Depth {
        let change = self.depths.get(&entity).map_or(0.0, |&[_, change]| change);
        Depth(depth - change * part_of_step_behind(self.alpha))
    }

    fn record_depths(&mut self, world: &World) {
        let mut deep = world.query::<(Entity, &Depth)>().without::<Or<&Still, &Uninterpolated>>();
        for (entity, &Depth(depth)) in &mut deep {
            let [last, _] = *self.depths.entry(entity).or_insert([depth, 0.0]);
            self.depths.insert(entity, [depth, finite_or(depth - last, 0.0)]);
        }
        if self.depths.len() > deep.iter().len() {
            let deep = deep.view();
            self.depths.retain(|&entity, _| deep.contains(entity));
        }
    }

    /// Records that an entity was teleported by `shift`, so that the move is not interpolated.
    pub fn jump(&mut self, entity: Entity, shift: [f64; 2]) {
        if let Some(row) = self.row(entity) {
            self.rows[row].position.last += DVec2::from(shift);
        }
    }

    /// Stops an entity's current interpolation. The next step interpolates from `pose`, or with `None` is not
    /// interpolated at all.
    pub fn restart(&mut self, entity: Entity, pose: Option<Transform>) {
        self.depths.remove(&entity);
        if let Some(row) = self.row(entity) {
            self.start(row, &pose.unwrap_or_default());
            self.rows[row].has_started = pose.is_some();
        }
    }

    fn start(&mut self, row: usize, pose: &Transform) {
        self.rows[row].position = Track::at(pose.position.into());
        self.rows[row].has_started = true;
        self.add_columns_for(pose);
        self.rotations.get_mut(row).into_iter().for_each(|rotation| *rotation = Track::at(pose.rotation));
        self.scales.get_mut(row).into_iter().for_each(|scale| *scale = Track::at(pose.scale.into()));
    }

    /// Grows the rotation and scale columns to the number of rows, if they are already in use or `pose` needs them.
    fn add_columns_for(&mut self, pose: &Transform) {
        if pose.rotation != 0.0 || !self.rotations.is_empty() {
            self.rotations.resize(self.rows.len(), Track::at(0.0));
        }
        if pose.scale != [1.0; 2] || !self.scales.is_empty() {
            self.scales.resize(self.rows.len(), Track::at(DVec2::ONE));
        }
    }

    /// The fast path of recording. Records entities until one needs a new row or column, or may have wrapped, and
    /// returns that entity for the slow path. A move shorter than `safe_move` on both axes cannot have wrapped.
    #[inline(never)]
    fn record_usual<'q, T: ReadTransform, X>(
        &mut self,
        entities: &mut impl Iterator<Item = (Entity, &'q T, X)>,
        safe_move: f64,
    ) -> Option<(Entity, &'q T, X)> {
        // Borrowing the columns as slices lets the compiler keep their pointers and lengths in registers.
        let row_of_id = &self.row_of_id[..];
        let rows = &mut self.rows[..];
        let rotations = &mut self.rotations[..];
        let scales = &mut self.scales[..];
        let tick = self.tick;
        for (entity, transform, rest) in entities {
            let pose = Transform::read(transform);
            let index = row_of_id.get(entity.id() as usize).map_or(usize::MAX, |&row| row as usize);
            let Some(row) = rows.get_mut(index) else { return Some((entity, transform, rest)) };
            prefetch_after(row);
            let change = DVec2::from(pose.position) - row.position.last;
            let is_short_move = change.x.abs() < safe_move && change.y.abs() < safe_move;
            let has_columns =
                (!rotations.is_empty() || pose.rotation == 0.0) && (!scales.is_empty() || pose.scale == [1.0; 2]);
            if !(row.entity == entity && row.has_started && is_short_move && has_columns) {
                return Some((entity, transform, rest));
            }
            row.tick = tick;
            row.position = Track { last: pose.position.into(), change };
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
        // If a despawned entity had the same id, the new entity reuses that entity's row.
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

    /// Removes the rows of entities that were not recorded in the current tick.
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

    /// Resets the interpolation of entities whose parent has changed, since their old transforms were relative to the
    /// old parent.
    fn restart_reparented(&mut self, world: &World) {
        let mut links = std::mem::take(&mut self.links);
        links.update(world, |child| self.restart(child, None));
        self.links = links;
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.rotations.clear();
        self.scales.clear();
        self.depths.clear();
    }
}

/// Records, for interpolation, the transform of every entity that has a `T` and is neither [`Still`] nor
/// [`Uninterpolated`]. Call this system after each fixed step.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let ball = world.spawn((Transform::default(),));
/// for x in [0.0, 8.0] {
///     world.get::<&mut Transform>(ball).unwrap().position[0] = x;
///     systems::record_poses::<Transform>(&world, &mut stage);
/// }
/// stage.set_alpha(0.25);
/// assert_eq!(stage.pose(ball, &*world.get::<&Transform>(ball).unwrap()).position, [2.0, 0.0]);
/// ```
pub fn record_poses<T: ReadTransform>(world: &World, stage: &mut Stage) {
    let mut poses: Poses = std::mem::take(stage.system_state.get_or_default());
    poses.restart_reparented(world);
    poses.record_depths(world);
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
    *stage.system_state.get_or_default() = poses;
}

impl Stage {
    /// Returns the transform at which an entity is drawn in this frame, interpolated between fixed steps. A child's
    /// result is relative to its parent.
    #[inline(always)]
    pub fn pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        let poses = self.system_state.get::<Poses>();
        poses.map_or_else(|| Transform::read(transform), |poses| poses.pose(entity, transform))
    }

    /// Sets how far this frame is between the last two fixed steps, from 0 to 1. [`present`](crate::present) calls
    /// this.
    pub fn set_alpha(&mut self, alpha: f64) {
        self.system_state.get_or_default::<Poses>().alpha = alpha;
    }

    /// Reports that you have teleported an entity, so that the move is not interpolated. Call this before the next
    /// tick.
    pub fn teleported(&mut self, entity: Entity) {
        self.system_state.get_or_default::<Poses>().restart(entity, None);
    }
}
