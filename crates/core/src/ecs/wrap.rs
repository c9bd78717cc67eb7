use hecs::{Entity, World};

use super::tracking::Tracking;
use crate::{
    camera::Camera,
    ecs::{Parent, Still, Target, world_transform},
    math::per_axis,
    parallax::Grid,
    scene::{Scalar, Sprite, Transform, WorldWrap, WriteTransform},
    stage::Stage,
};

/// Keeps an entity's position inside a world that wraps.
///
/// An entity without it is still drawn and followed correctly, but its coordinates grow without end. A sprite on a
/// parallax or repeating layer wraps at that layer's period, which leaves the picture unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wraps;

/// Makes an entity one cell of a recycled [`Grid`]. Spawn it at the [cell's centre](Grid::cell_center).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridCell {
    /// The entity that has the [`Grid`].
    pub grid: Entity,
    /// The cell that it stands in now.
    pub cell: [i64; 2],
}

impl GridCell {
    /// Stands in `cell` of `grid`.
    pub const fn new(grid: Entity, cell: [i64; 2]) -> Self {
        Self { grid, cell }
    }
}

/// Makes an entity move along with this [`GridCell`] when the cell is recycled. Its position stays a world position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attached(pub Entity);

/// What wrapping moved in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reports {
    /// Every entity whose position was changed, for any reason, so that physics can follow.
    pub jumps: Vec<Jump>,
    /// Every grid cell that moved, so that it can be restocked.
    pub recycled: Vec<Recycled>,
}

/// An entity that wrapping moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    /// What moved.
    pub entity: Entity,
    /// What was added to its position.
    pub shift: [f64; 2],
}

/// A grid cell that went from the back to the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recycled {
    /// The entity that has the [`GridCell`].
    pub entity: Entity,
    /// The cell that it left.
    pub from: [i64; 2],
    /// The cell that it stands in now.
    pub to: [i64; 2],
    /// What was added to its position, and to those of the entities attached to it.
    pub shift: [f64; 2],
}

/// Wraps the position of each entity marked [`Wraps`], and recycles each [`Grid`] around its [`Target`], which may be
/// a camera. [`Stage::reports`] then says what moved.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let hero = world.spawn((Transform::at([13.5, 0.0]),));
/// let grid = Grid::new([3, 3], [24.0, 24.0]).with_margin(1.0);
/// let field = world.spawn((grid.clone(), Target(hero)));
/// world.spawn_batch(grid.cells().map(|cell| (Transform::at(grid.cell_center(cell)), GridCell::new(field, cell))));
///
/// systems::wrap::<Transform>(&mut world, &mut stage);
/// assert_eq!(stage.reports().recycled.iter().map(|moved| moved.to).collect::<Vec<_>>(), [[2, -1], [2, 0], [2, 1]]);
/// ```
pub fn wrap<T: WriteTransform>(world: &mut World, stage: &mut Stage) {
    let mut reports = std::mem::take(&mut Tracking::of_mut(stage).early_reports);
    let first = reports.jumps.len();
    wrap_positions::<T>(world, stage, &mut reports);
    recycle_grids::<T>(world, stage.wrap, &mut reports);
    note_jumps(world, stage, &reports.jumps[first..]);

    std::mem::swap(&mut reports, &mut Tracking::of_mut(stage).reports);
    reports.jumps.clear();
    reports.recycled.clear();
    Tracking::of_mut(stage).early_reports = reports;
}

/// Recycles the grids now, so that the next frame has no hole, and leaves the reports for the next tick.
pub(super) fn recycle_between_ticks<T: WriteTransform>(world: &mut World, stage: &mut Stage) {
    let mut reports = std::mem::take(&mut Tracking::of_mut(stage).early_reports);
    let first = reports.jumps.len();
    recycle_grids::<T>(world, stage.wrap, &mut reports);
    note_jumps(world, stage, &reports.jumps[first..]);
    Tracking::of_mut(stage).early_reports = reports;
}

fn recycle_grids<T: WriteTransform>(world: &mut World, wrap: WorldWrap, reports: &mut Reports) {
    let first = reports.recycled.len();
    recenter_grids::<T>(world, wrap);
    recycle_cells::<T>(world, reports);
    let recycled = &mut reports.recycled[first..];
    recycled.sort_unstable_by_key(|recycled| recycled.entity);
    carry_attachments::<T>(world, recycled, &mut reports.jumps);
}

/// Keeps interpolation and the index of still sprites right for the entities that have been moved.
fn note_jumps(world: &World, stage: &mut Stage, jumps: &[Jump]) {
    for &Jump { entity, shift } in jumps {
        Tracking::of_mut(stage).poses.jump(entity, shift);
        if world.satisfies::<&Still>(entity) {
            stage.touch(entity);
        }
    }
}

impl Stage {
    /// What the last [`tick`](crate::tick) or [`update`](crate::update) moved.
    pub fn reports(&self) -> &Reports {
        &Tracking::of(self).reports
    }
}

fn position_of(transform: &impl WriteTransform) -> [f64; 2] {
    Transform::read(transform).position
}

/// Returns the shift as the host's number type rounded it.
fn move_to<T: WriteTransform>(transform: &mut T, position: [f64; 2]) -> [f64; 2] {
    let before = position_of(transform);
    transform.set_position(position.map(T::Scalar::from_f64));
    per_axis(|axis| position_of(transform)[axis] - before[axis])
}

fn wrap_positions<T: WriteTransform>(world: &mut World, stage: &Stage, reports: &mut Reports) {
    let wrapping = world.query_mut::<(Entity, &mut T, Option<&Sprite>)>().with::<&Wraps>();
    for (entity, transform, sprite) in wrapping.without::<hecs::Or<&GridCell, hecs::Or<&Attached, &Parent>>>() {
        let position = position_of(transform);
        let wrap = sprite.map_or(stage.wrap, |sprite| stage.wrap_on(sprite.layer));
        let wrapped = wrap.wrap(position);
        if wrapped != position && position.iter().all(|coordinate| coordinate.is_finite()) {
            // Rounding to f32 can land on the far edge, which is outside the world.
            let wrapped = wrap.wrap(wrapped.map(|coordinate| T::Scalar::from_f64(coordinate).into()));
            reports.jumps.push(Jump { entity, shift: move_to(transform, wrapped) });
        }
    }
}

fn recenter_grids<T: WriteTransform>(world: &World, wrap: WorldWrap) {
    for (grid, &Target(target)) in &mut world.query::<(&mut Grid, &Target)>() {
        // A camera that is about to snap will be at its own target by the time that the frame is drawn.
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

fn recycle_cells<T: WriteTransform>(world: &World, reports: &mut Reports) {
    for (entity, transform, cell) in &mut world.query::<(Entity, &mut T, &mut GridCell)>() {
        let Ok(grid) = world.get::<&Grid>(cell.grid) else { continue };
        let (from, to) = (cell.cell, grid.recycled(cell.cell));
        if from != to {
            cell.cell = to;
            let shift = move_to(transform, grid.cell_center(to));
            reports.recycled.push(Recycled { entity, from, to, shift });
            reports.jumps.push(Jump { entity, shift });
        }
    }
}

fn carry_attachments<T: WriteTransform>(world: &mut World, recycled: &[Recycled], jumps: &mut Vec<Jump>) {
    if recycled.is_empty() {
        return;
    }
    for (entity, transform, Attached(cell)) in
        world.query_mut::<(Entity, &mut T, &Attached)>().without::<hecs::Or<&GridCell, &Parent>>()
    {
        if let Ok(index) = recycled.binary_search_by_key(cell, |recycled| recycled.entity) {
            let (position, shift) = (position_of(transform), recycled[index].shift);
            let shift = move_to(transform, per_axis(|axis| position[axis] + shift[axis]));
            jumps.push(Jump { entity, shift });
        }
    }
}
