//! The hecs systems. Each system is a thin loop over logic that the other modules provide as plain structs.

mod behaviors;
mod camera;
mod comments;
mod components;
mod content;
mod drift;
mod emitters;
mod endless;
mod extract;
mod gizmos;
mod key;
mod links;
mod lookup;
mod mistakes;
mod paint;
mod parent;
mod pick;
mod poses;
pub mod presets;
#[cfg(feature = "serde")]
mod save;
mod schedule;
mod still;
mod wrap;

pub use hecs;

#[cfg(feature = "serde")]
pub use self::save::{restore_camera, save_camera};
pub use self::{
    camera::warp,
    components::{FillsView, Grounded, Parent, PicksParent, Still, Target},
    content::repeat_content,
    extract::{extract, seen_at},
    gizmos::debug_shapes,
    mistakes::MistakeFinder,
    parent::{despawn_with_children, world_transform},
    pick::pick,
    poses::Uninterpolated,
    schedule::{present, tick, update},
    wrap::{Attached, GridCell, Wraps},
};

/// The individual systems that [`tick`] and [`present`] run, for a host that wants only some of them, and the types
/// that those systems report.
pub mod systems {
    pub use super::{
        camera::{bound, direct, follow},
        comments::{OnDisplay, comments},
        drift::drift,
        emitters::emit,
        endless::fill_tiles,
        mistakes::Mistake,
        parent::ancestry,
        poses::record_poses,
        still::index_still,
        wrap::{Jump, Recycled, Reports, wrap},
    };
}
