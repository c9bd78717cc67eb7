//! Sprites that do not move live in a spatial index, so those out of view cost nothing.

mod grid;
mod index;
mod nearby;
mod paint;

pub use self::index::StillIndex;
pub(super) use self::nearby::Nearby;
