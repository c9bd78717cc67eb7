//! Maps as data for a game, and levels that come and go.

mod ldtk_data;
mod outline;
mod streaming;
mod tiled_data;
mod unloading;
pub mod worlds;
