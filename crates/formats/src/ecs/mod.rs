//! Spawns maps into a hecs world. No other module of this crate uses hecs.

mod map;
mod spawner;
mod stream;

pub use map::{Map, load_map, load_map_as};
pub use spawner::Spawner;
