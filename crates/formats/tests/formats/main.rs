//! Files as users write them, and what comes of them.

mod aseprite;
mod comment_json;
mod comment_niconico;
mod comment_streams;
mod comments;
mod encodings;
mod format_1;
mod ldtk;
mod ldtk_damage;
mod rig;
mod scene_cameras;
mod scene_errors;
mod scene_motion;
mod scenes;
mod tiled;
mod tiled_damage;
