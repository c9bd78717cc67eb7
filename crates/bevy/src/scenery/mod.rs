//! Parallax on Bevy's own sprites, meshes and text.
//!
//! An entity's `Transform` is never written. After propagation, the entity's `GlobalTransform` is moved to where the
//! main camera sees the entity, and is put back in the next frame. Wherever else the entity is seen, by repetition or
//! by another camera, a copy stands in. Each camera's list of visible entities is then cleared of what is meant for
//! other cameras.

mod copies;
mod layer;
mod look;
mod members;
#[cfg(feature = "picking")]
mod picking;
mod place;
mod placements;
mod plane;
mod seen;
mod views;
mod visibility;

#[cfg(feature = "picking")]
pub(crate) use self::picking::*;
pub use self::{
    copies::ParallaxCopy,
    layer::{CameraZone, Cover, Drift, Parallax, Repeat},
    seen::Seen,
};
pub(crate) use self::{copies::*, look::*, place::*, placements::*, views::*, visibility::*};
