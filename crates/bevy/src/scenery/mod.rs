//! Parallax on Bevy's own sprites.
//!
//! A sprite's `Transform` is never written. After propagation its `GlobalTransform` is moved to where the first camera
//! sees it, and it is put back in the next frame. Wherever else it is seen, by repetition or by another camera, a copy
//! stands in for it, and each camera's list of visible entities is cleared of what is meant for the others.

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
pub(crate) use self::{
    copies::show_copies,
    place::place,
    placements::{Placements, put_back},
    views::find_views,
    visibility::{OnlyFor, hide_from_other_cameras},
};
