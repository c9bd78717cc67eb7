//! Files as users write them, and what comes of them.

mod comments;
mod ldtk;
mod rig;
mod scene_cameras;
mod scene_errors;
mod scene_motion;
mod scenes;
mod tiled;
