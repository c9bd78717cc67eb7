//! Cameras. Their settings are components, which are copied into core's behaviours when they change.

mod behaviors;
mod drive;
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

pub(crate) use self::{
    behaviors::followed_by,
    drive::{read_cameras, write_cameras},
    screen::Screen,
    settings::read_settings,
    step::{step_directors, step_rigs},
    zone::{AllZones, gather_zones},
};
pub use self::{
    behaviors::{
        Dolly, Follow, ForcedScroll, ForwardFocus, Grounded, Group, Landing, Member, OneWay, PixelSnap, Shake, Target,
        Turn, Vehicle, Zoom,
    },
    message::{CameraEvent, CameraMessage},
    rig::CameraRig,
    sequence::{Cue, CueAction, Sequence},
    shapes::{Attractor, Attractors, Bounds, BoundsShape, Rail, RailPoint},
    shot::{BlendRule, Director, Easing, Shot},
    zone::{Zone, ZoneShape, Zoning},
};
