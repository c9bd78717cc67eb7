//! How layers lie in a view, and the other ways in which scenery moves with the camera.
//!
//! Parallax and repetition are functions of the camera's position, so they have no system to run and cannot drift.

mod drift;
mod grid;
mod layer_view;
mod tiling;

pub(crate) use self::tiling::Tiling;
pub use self::{
    drift::{CameraZone, Drift, DriftState},
    grid::Grid,
    layer_view::LayerView,
    tiling::LayerCopy,
};
