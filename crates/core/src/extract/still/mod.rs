//! Sprites that do not move are kept in a spatial index, so that sprites out of view cost nothing.

mod grid;
mod index;
mod nearby;
mod paint;

pub use self::index::StillIndex;
pub(super) use self::nearby::NearbyCache;
