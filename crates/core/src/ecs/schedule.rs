//! The systems in their usual order.

use hecs::World;

use super::tracking::Tracking;

use super::systems;
use crate::{
    scene::{Flash, ReadTransform, WriteTransform},
    stage::Stage,
};

/// Call it after each fixed physics step. It wraps, then records poses for [`present`] to interpolate.
///
/// [`Stage::reports`] then says what wrapping moved. If your transform cannot be written, call
/// [`systems::record_poses`] instead.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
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

/// Call it once a displayed frame, `dt` seconds after the last. It moves the clock, the cameras, drifting props
/// and comments, and never writes to the host's transforms.
///
/// `alpha` is the part of a physics step that has passed since the last [`tick`], from 0 to 1. Pass 1 if you never tick.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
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
    systems::drift::<T>(world, stage, dt);
    systems::comments(world, stage, dt);
    systems::index_still::<T>(world, stage);
}

/// [`tick`] and [`present`] in one, for a game that steps once a frame. With nothing to interpolate, it records no poses.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let camera = world.spawn((Camera::default(), ForcedScroll::new([100.0, 0.0])));
/// update::<Transform>(&mut world, &mut stage, 0.5);
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position[0].round(), 50.0);
/// ```
pub fn update<T: WriteTransform>(world: &mut World, stage: &mut Stage, dt: f64) {
    systems::wrap::<T>(world, stage);
    Tracking::of_mut(stage).poses.clear();
    present::<T>(world, stage, dt, 1.0);
}
