//! Spawning maps into hecs.

mod levels;
mod spawning;
