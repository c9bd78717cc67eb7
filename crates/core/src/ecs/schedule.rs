//! The entry points that run the systems in their usual order.

use hecs::World;

use super::{poses::Poses, systems};
use crate::{
    scene::{Flash, ReadTransform, WriteTransform},
    stage::Stage,
};

/// Runs the systems for one fixed physics step: wraps positions, then records transforms for [`present`] to
/// interpolate. Call this after each step.
///
/// [`Stage::reports`] then lists the entities that wrapping moved. If your transform type is read-only, call
/// [`systems::record_poses`] instead.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// stage.wrap = WorldWrap::new([1000.0, 0.0]);
/// let ship = world.spawn((Transform::at([1010.0, 0.0]), Wraps));
/// tick::<Transform>(&mut world, &mut stage);
/// for jump in &stage.reports().jumps {
///     // Move its collider too.
///     assert_eq!((jump.entity, jump.shift), (ship, [-1000.0, 0.0]));
/// }
/// # assert_eq!(stage.reports().jumps.len(), 1);
/// ```
pub fn tick<T: WriteTransform>(world: &mut World, stage: &mut Stage) {
    systems::wrap::<T>(world, stage);
    systems::record_poses::<T>(world, stage);
}

/// Runs the systems for one displayed frame, `dt` real seconds after the previous frame. The call advances the clock,
/// the cameras, endless tiles, drifting props, emitters and comments, and never writes to the host's transforms.
///
/// `alpha` is the fraction of a physics step that has passed since the last [`tick`], from 0 to 1. Pass 1 if you never
/// tick.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// const STEP: f64 = 0.25;
/// let hero = world.spawn((Transform::default(),));
/// let camera = world.spawn((Camera::default(), Target(hero)));
/// let mut owed = 0.0;
///
/// // One displayed frame:
/// let dt = 0.625;
/// owed += dt;
/// while owed >= STEP {
///     world.get::<&mut Transform>(hero).unwrap().position[0] += 10.0;
///     tick::<Transform>(&mut world, &mut stage);
///     owed -= STEP;
/// }
/// present::<Transform>(&mut world, &mut stage, dt, owed / STEP);
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position, [15.0, 0.0]);
/// ```
pub fn present<T: ReadTransform>(world: &mut World, stage: &mut Stage, dt: f64, alpha: f64) {
    if let Some(rewind) = stage.rewind() {
        world.query_mut::<&mut Flash>().into_iter().for_each(|flash| rewind.carry(&mut flash.start));
    }
    stage.advance(dt);
    stage.set_alpha(alpha);
    systems::follow::<T>(world, stage, dt);
    systems::bound(world, stage);
    systems::direct(world, stage, dt);
    systems::fill_tiles::<T>(world, stage);
    systems::drift::<T>(world, stage, dt);
    systems::emit::<T>(world, stage);
    systems::comments(world, stage, dt);
    systems::index_still::<T>(world, stage);
}

/// Combines [`tick`] and [`present`], for a game that steps once per frame. Nothing is interpolated.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let camera = world.spawn((Camera::default(), ForcedScroll::new([100.0, 0.0])));
/// update::<Transform>(&mut world, &mut stage, 0.5);
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position[0].round(), 50.0);
/// ```
pub fn update<T: WriteTransform>(world: &mut World, stage: &mut Stage, dt: f64) {
    systems::wrap::<T>(world, stage);
    stage.system_state.get_or_default::<Poses>().clear();
    present::<T>(world, stage, dt, 1.0);
}

impl Stage {
    /// Forgets everything that the stage knows about entities, and keeps the layers and images. Call this after
    /// `World::clear`, or when the stage moves to another world, since hecs then gives out the same handles again.
    pub fn forget_entities(&mut self) {
        self.system_state = Default::default();
    }
}
