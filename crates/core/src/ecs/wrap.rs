use hecs::{Entity, Or, World};

use super::poses::Poses;
use crate::{
    camera::Camera,
    ecs::{Parent, Still, Target, world_transform},
    math::per_axis,
    parallax::Grid,
    scene::{Scalar, Sprite, Transform, WorldWrap, WriteTransform},
    stage::Stage,
};

/// Marks an entity whose position is wrapped back into the world when it crosses an edge. See [`Stage::wrap`].
///
/// An entity without this component is still drawn and followed correctly, but its coordinates grow without limit. A
/// sprite on a parallax or repeating layer wraps at that layer's period, which leaves the picture unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wraps;

/// Makes an entity one cell of a recycled [`Grid`]. Spawn the entity at the [cell's centre](Grid::cell_center).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridCell {
    /// The entity that has the [`Grid`].
    pub grid: Entity,
    /// The coordinates of the cell that the entity occupies now.
    pub cell: [i64; 2],
}

impl GridCell {
    /// Creates the component for an entity that occupies `cell` of the grid on the entity `grid`.
    pub const fn new(grid: Entity, cell: [i64; 2]) -> Self {
        Self { grid, cell }
    }
}

/// Makes an entity move along with the given [`GridCell`] entity when that cell is recycled. The attached entity's
/// position stays in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attached(pub Entity);

/// The entities that world wrapping and grid recycling moved in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reports {
    /// Every entity that was teleported, by wrapping or by recycling, so that the host can move its physics body too.
    pub jumps: Vec<Jump>,
    /// Every grid cell that was recycled, so that the host can fill the cell with new content.
    pub recycled: Vec<Recycled>,
}

/// An entity that world wrapping or grid recycling teleported.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// The entity that was teleported.
    pub entity: Entity,
    /// The offset that was added to the entity's position.
    pub shift: [f64; 2],
}

/// A grid cell that was recycled: moved from behind the grid's target to the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recycled {
    /// The entity that has the [`GridCell`].
    pub entity: Entity,
    /// The coordinates of the cell that the entity left.
    pub from: [i64; 2],
    /// The coordinates of the cell that the entity occupies now.
    pub to: [i64; 2],
    /// The offset that was added to the entity's position, and to the positions of the entities attached to it.
    pub shift: [f64; 2],
}

#[derive(Clone, Debug, Default)]
struct ReportBuffers {
    /// The moves that the last tick reported.
    last: Reports,
    /// The moves since the last tick, which the next tick will report.
    pending: Reports,
}

/// Wraps the position of each entity marked [`Wraps`], and recycles each [`Grid`] around its [`Target`], which may be a
/// camera. [`Stage::reports`] then lists the entities that moved.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let hero = world.spawn((Transform::at([13.5, 0.0]),));
/// let grid = Grid::new([3, 3], [24.0, 24.0]).with_margin(1.0);
/// let field = world.spawn((grid.clone(), Target(hero)));
/// world.spawn_batch(grid.cells().map(|cell| (Transform::at(grid.cell_center(cell)), GridCell::new(field, cell))));
///
/// systems::wrap::<Transform>(&mut world, &mut stage);
/// assert_eq!(stage.reports().recycled.iter().map(|moved| moved.to).collect::<Vec<_>>(), [[2, -1], [2, 0], [2, 1]]);
/// ```
pub fn wrap<T: WriteTransform>(world: &mut World, stage: &mut Stage) {
    wrap_positions::<T>(world, stage);
    recycle_grids::<T>(world, stage);
    let ReportBuffers { last, pending } = stage.system_state.get_or_default();
    std::mem::swap(last, pending);
    pending.jumps.clear();
    pending.recycled.clear();
}

/// Recentres every grid on its target, and moves the cells that are left behind, with their attached entities.
pub(super) fn recycle_grids<T: WriteTransform>(world: &World, stage: &mut Stage) {
    recenter_grids::<T>(world, stage.wrap);
    let mut recycled = std::mem::take(&mut pending_reports(stage).recycled);
    let first = recycled.len();
    recycle_cells::<T>(world, stage, &mut recycled);
    recycled[first..].sort_unstable_by_key(|recycled| recycled.entity);
    carry_attachments::<T>(world, stage, &recycled[first..]);
    pending_reports(stage).recycled = recycled;
}

fn pending_reports(stage: &mut Stage) -> &mut Reports {
    &mut stage.system_state.get_or_default::<ReportBuffers>().pending
}

/// Reports that an entity was teleported: to the host, to interpolation, and to the index of still sprites.
fn report_jump(world: &World, stage: &mut Stage, entity: Entity, shift: [f64; 2]) {
    pending_reports(stage).jumps.push(Jump { entity, shift });
    stage.system_state.get_or_default::<Poses>().jump(entity, shift);
    if world.satisfies::<&Still>(entity) {
        stage.touch(entity);
    }
}

impl Stage {
    /// Returns the entities that wrapping and recycling moved in the last [`tick`](crate::tick) or
    /// [`update`](crate::update).
    pub fn reports(&self) -> &Reports {
        static EMPTY: Reports = Reports { jumps: Vec::new(), recycled: Vec::new() };
        self.system_state.get::<ReportBuffers>().map_or(&EMPTY, |buffers| &buffers.last)
    }
}

/// Sets a transform's position, and returns the offset that it really moved after rounding to the host's number type.
pub(super) fn move_to<T: WriteTransform>(transform: &mut T, position: [f64; 2]) -> [f64; 2] {
    let before = Transform::read(transform).position;
    transform.set_position(position.map(T::Scalar::from_f64));
    per_axis(|axis| Transform::read(transform).position[axis] - before[axis])
}

fn wrap_positions<T: WriteTransform>(world: &World, stage: &mut Stage) {
    let wrapping = world.query::<(Entity, &mut T, Option<&Sprite>)>().with::<&Wraps>();
    for (entity, transform, sprite) in &mut wrapping.without::<Or<&GridCell, Or<&Attached, &Parent>>>() {
        let position = Transform::read(transform).position;
        let wrap = sprite.map_or(stage.wrap, |sprite| stage.wrap_on(sprite.layer));
        let wrapped = wrap.wrap(position);
        if wrapped != position && position.iter().all(|coordinate| coordinate.is_finite()) {
            // Rounding to f32 can land exactly on the world's far edge, which is outside the world, so the rounded
            // position is wrapped again.
            let wrapped = wrap.wrap(wrapped.map(|coordinate| T::Scalar::from_f64(coordinate).into()));
            report_jump(world, stage, entity, move_to(transform, wrapped));
        }
    }
}

fn recenter_grids<T: WriteTransform>(world: &World, wrap: WorldWrap) {
    for (grid, &Target(target)) in &mut world.query::<(&mut Grid, &Target)>() {
        // A camera that is about to snap will be at its target when the frame is drawn, so the grid centres on that
        // target instead.
        let snaps = world.get::<&Camera>(target).is_ok_and(|camera| !camera.state.started);
        let target = match world.get::<&Target>(target) {
            Ok(followed) if snaps && world.satisfies::<&T>(followed.0) => followed.0,
            _ => target,
        };
        let camera = world.get::<&Camera>(target).map(|camera| camera.position);
        if let Some(position) = camera.ok().or_else(|| Some(world_transform::<T>(world, target)?.position)) {
            grid.recenter(wrap.nearest(position, grid.center()));
        }
    }
}

fn recycle_cells<T: WriteTransform>(world: &World, stage: &mut Stage, recycled: &mut Vec<Recycled>) {
    for (entity, transform, cell) in &mut world.query::<(Entity, &mut T, &mut GridCell)>() {
        let Ok(grid) = world.get::<&Grid>(cell.grid) else { continue };
        let to = grid.recycled(cell.cell);
        let from = std::mem::replace(&mut cell.cell, to);
        if from != to {
            let shift = move_to(transform, grid.cell_center(to));
            recycled.push(Recycled { entity, from, to, shift });
            report_jump(world, stage, entity, shift);
        }
    }
}

fn carry_attachments<T: WriteTransform>(world: &World, stage: &mut Stage, recycled: &[Recycled]) {
    if recycled.is_empty() {
        return;
    }
    let mut attached = world.query::<(Entity, &mut T, &Attached)>().without::<Or<&GridCell, &Parent>>();
    for (entity, transform, Attached(cell)) in &mut attached {
        if let Ok(index) = recycled.binary_search_by_key(cell, |recycled| recycled.entity) {
            let position = Transform::read(transform).position;
            let shift = move_to(transform, per_axis(|axis| position[axis] + recycled[index].shift[axis]));
            report_jump(world, stage, entity, shift);
        }
    }
}
