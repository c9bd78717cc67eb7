//! Turns sprites into a [`Frame`](crate::Frame): culled, copied where layers repeat, sorted and batched.
//!
//! Everything that is drawn takes one route. `painter` makes a rectangle on a layer for each copy of a sprite or a
//! tile, `bin` culls it and makes its quads, and `output` sorts those for `draws` to group. Most sprites wait
//! in a `queue`, which does the same arithmetic for several at once. What stands still can be `retained`.

mod bin;
mod canvas;
mod comments;
mod draws;
mod gizmo;
mod order;
mod output;
mod paint;
mod painter;
mod parent;
mod pick;
mod quad_list;
mod quad_shape;
mod queue;
mod retained;
mod sort;
mod sprite_ref;
mod still;
#[cfg_attr(not(feature = "threads"), path = "one_thread.rs")]
mod threads;
mod tiles;
mod transition;

#[cfg(feature = "threads")]
pub(crate) use self::threads::job_size;
pub use self::{
    gizmo::{DebugFigure, DebugKind, DebugOutline, DebugShape, Gizmo, Gizmos},
    painter::Painter,
    parent::ParentPose,
    sprite_ref::SpriteRef,
    still::StillIndex,
};
