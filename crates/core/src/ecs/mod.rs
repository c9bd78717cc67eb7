//! The hecs systems. Each is a thin loop over logic that the other modules have in plain structs.

mod behaviors;
mod camera;
mod comments;
mod content;
mod drift;
mod extract;
mod gizmos;
mod key;
mod mistakes;
mod parent;
mod pick;
mod poses;
pub mod presets;
#[cfg(feature = "serde")]
mod save;
mod schedule;
mod still;
mod tracking;
mod wrap;

pub use hecs;

#[cfg(feature = "serde")]
pub use self::save::{restore_camera, save_camera};
pub use self::{
    camera::{Grounded, Target, warp},
    content::repeat_content,
    extract::{extract, seen_at},
    gizmos::debug_shapes,
    mistakes::MistakeFinder,
    parent::{Parent, world_transform},
    pick::pick,
    poses::Uninterpolated,
    schedule::{present, tick, update},
    still::Still,
    wrap::{Attached, GridCell, Wraps},
};

/// The parts of [`tick`] and [`present`], for a host that wants only some, and the types that they report.
pub mod systems {
    pub use super::{
        camera::{bound, direct, follow},
        comments::{OnDisplay, comments},
        drift::drift,
        mistakes::Mistake,
        parent::ancestry,
        poses::record_poses,
        still::index_still,
        wrap::{Jump, Recycled, Reports, wrap},
    };
}
