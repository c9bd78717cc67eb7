//! Spawning into hecs, and playing scenes.

mod levels;
mod parity;
pub mod rig;
mod scene_cameras;
mod scene_motion;
mod spawning;
