//! Files as users write them, and what comes of them.

mod comments;
mod format_1;
mod ldtk;
mod rig;
mod scene_cameras;
mod scene_errors;
mod scene_motion;
mod scenes;
mod tiled;
