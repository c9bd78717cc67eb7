//! Parallax on Bevy's own sprites.
//!
//! A sprite's `Transform` is never written. After propagation, the sprite's `GlobalTransform` is moved to where the
//! first camera sees the sprite, and is put back in the next frame. Wherever else the sprite is seen, by repetition or
//! by another camera, a copy stands in. Each camera's list of visible entities is then cleared of what is meant for
//! other cameras.

mod copies;
mod layer;
mod members;
mod place;
mod placements;
mod views;
mod visibility;

pub use self::{
    copies::ParallaxCopy,
    layer::{CameraZone, Drift, Parallax, Repeat},
};
pub(crate) use self::{copies::*, place::*, placements::*, views::*, visibility::*};
