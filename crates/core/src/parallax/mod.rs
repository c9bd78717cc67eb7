//! Parallax and repetition of layers, and two other ways to move scenery with the camera: drifting props and recycled
//! grids.
//!
//! Parallax and repetition are pure functions of the camera's position, so they need no system and accumulate no error.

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
