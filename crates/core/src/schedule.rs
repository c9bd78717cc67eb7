//! The systems in their usual order.

use hecs::World;

use crate::{ReadTransform, Stage, WriteTransform, systems};

/// Call it after each fixed physics step. It wraps, then records poses for [`present`] to interpolate.
///
/// [`Stage::reports`] then says what wrapping moved. If your transform cannot be written, call
/// [`systems::record_poses`] instead.
pub fn tick<T: WriteTransform>(world: &mut World, stage: &mut Stage) {
    systems::wrap::<T>(world, stage);
    systems::record_poses::<T>(world, stage);
}

/// Call it once a displayed frame, `dt` seconds after the last. It moves the clock, the cameras, drifting props
/// and comments, and writes to none of the host's components.
///
/// `alpha` is the part of a physics step that has passed since the last [`tick`], from 0 to 1. Pass 1 if you never tick.
pub fn present<T: ReadTransform>(world: &mut World, stage: &mut Stage, dt: f64, alpha: f64) {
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
pub fn update<T: WriteTransform>(world: &mut World, stage: &mut Stage, dt: f64) {
    systems::wrap::<T>(world, stage);
    stage.tracking.poses.clear();
    present::<T>(world, stage, dt, 1.0);
}
