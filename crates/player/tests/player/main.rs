//! The player, and scenes that play in a hecs world.

mod direction;
#[path = "../../../formats/tests/formats/fixtures.rs"]
mod fixtures;
mod format_1;
mod hosting;
mod parity;
#[path = "../../../formats/tests/formats/plain_host.rs"]
mod plain_host;
mod rig;
mod scene_cameras;
mod scene_motion;
mod scene_space;
mod scene_spawning;
mod viewing;
