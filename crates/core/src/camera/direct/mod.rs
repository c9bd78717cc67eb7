//! Direction: what a level's designer has the camera do where and when.

mod blend;
mod event;
mod hands;
#[cfg(feature = "serde")]
mod layout;
mod nudge;
mod sequence;
mod split;
mod vehicle;
mod zone;
mod zoning;

pub use self::{
    blend::{BlendRule, Blends},
    event::CameraEvent,
    hands::Hands,
    nudge::{CameraStep, CameraSteps, Moment, Nudge},
    sequence::{Cue, Sequence},
    split::Split,
    vehicle::{Turn, Vehicle},
    zone::{Zone, Zones},
    zoning::Zoning,
};
pub(crate) use self::{event::Events, sequence::Staging, split::Half, zone::Area};
