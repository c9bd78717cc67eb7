//! Cameras. A camera's settings are components, which are copied into core's behaviours when they change.

mod behaviors;
mod drive;
mod geometry;
mod message;
pub mod presets;
mod rig;
mod screen;
mod sequence;
mod settings;
mod shapes;
mod shot;
mod step;
mod zone;

pub use self::{
    behaviors::*,
    geometry::{BoundsShape, RailPoint},
    message::{CameraEvent, CameraMessage},
    rig::CameraRig,
    sequence::{Cue, CueAction, Sequence},
    shapes::{Attractor, Attractors, Bounds, Rail},
    shot::{BlendRule, Director, Easing, Shot},
    zone::{Zone, ZoneShape, Zoning},
};
pub(crate) use self::{drive::*, screen::*, settings::*, step::*, zone::*};
