//! Cameras. A camera's settings are components, which are copied into core's behaviours when they change.

mod behaviors;
mod drive;
mod geometry;
mod integer;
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
    integer::IntegerScaling,
    message::{CameraEvent, CameraMessage},
    rig::CameraRig,
    sequence::{Cue, CueAction, RealTime, Sequence},
    shapes::{Attractor, Attractors, Bounds, Rail},
    shot::{BlendRule, Director, Easing, Shot},
    zone::{Zone, ZoneShape, Zoning},
};
pub(crate) use self::{drive::*, integer::scale_by_integers, screen::*, settings::*, step::*, zone::*};
