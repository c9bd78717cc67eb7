//! Files as users write them, and what comes of them.

mod art;
mod aseprite;
mod chat;
mod color_tables;
mod comment_json;
mod comment_niconico;
mod comment_positioned;
mod comment_streams;
mod comments;
#[cfg(feature = "hecs")]
mod ecs;
mod encodings;
#[cfg_attr(not(feature = "hecs"), expect(dead_code, reason = "only the tests of `ecs` compare frames"))]
mod fixtures;
mod ldtk;
mod ldtk_damage;
mod levels;
mod plain_host;
mod rig;
mod scene_errors;
mod scenes;
mod sheets;
mod tiled;
mod tiled_damage;
