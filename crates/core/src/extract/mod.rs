//! Turns sprites into a [`Frame`](crate::Frame): culled, copied where layers repeat, sorted and batched.
//!
//! Everything that is drawn takes one route. `painter` makes a rectangle on a layer for each copy of a sprite or a
//! tile, `batch` culls it and makes its quads, and `output` sorts those and groups them into draws.
//! `memo` only saves repeating that work for a sprite that is like an earlier one.

mod batch;
mod canvas;
mod comments;
mod gizmo;
mod memo;
mod order;
mod output;
mod paint;
mod painter;
mod parent;
mod pick;
mod quad_shape;
mod sort;
mod sprite_ref;
mod still;
#[cfg_attr(not(feature = "threads"), path = "one_thread.rs")]
mod threads;
mod tiles;

#[cfg(feature = "threads")]
pub(crate) use self::threads::job_size;
pub use self::{
    gizmo::{DebugFigure, DebugKind, DebugOutline, DebugShape, Gizmo, Gizmos},
    painter::Painter,
    parent::ParentPose,
    sprite_ref::SpriteRef,
    still::StillIndex,
};
