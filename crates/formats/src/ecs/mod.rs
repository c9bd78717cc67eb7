//! Spawns maps and scenes into a hecs world, and plays scenes. No other module of this crate uses hecs.

mod map;
mod playback;
mod scene;
mod spawner;

pub use map::{Level, Map, load_map};
pub use scene::{Scene, load_scene};
