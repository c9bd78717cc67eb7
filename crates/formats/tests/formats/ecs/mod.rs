//! Spawning into hecs, and playing scenes.

mod parity;
pub mod rig;
mod scene_cameras;
mod scene_motion;
mod spawning;
