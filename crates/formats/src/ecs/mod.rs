//! Spawns maps and scenes into a hecs world, and plays scenes. No other module of this crate uses hecs.

mod map;
mod playback;
mod scene;
mod spawner;
mod stream;

pub use map::{Level, Map, load_map, load_map_as};
pub use playback::CommentSource;
pub use scene::{Scene, load_scene, load_scene_as};
