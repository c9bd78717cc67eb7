//! Cameras: what they see, and the behaviours that move them.

mod behaviors;
mod bound;
#[cfg(feature = "serde")]
mod config;
mod direct;
mod director;
mod follow;
mod lens;
mod pixel;
mod pose;
mod rig;
#[cfg(feature = "serde")]
mod save;
mod scaling;
mod shake;
mod view;
mod zoom;

#[cfg(feature = "serde")]
pub use self::save::SavedCamera;
pub use self::{
    behaviors::Behaviors,
    bound::Bounds,
    direct::{
        BlendRule, Blends, CameraEvent, CameraStep, CameraSteps, Cue, Hands, Moment, Nudge, Sequence, Split, Turn,
        Vehicle, Zone, Zones, Zoning,
    },
    director::{Director, Shot},
    follow::{Attractor, Attractors, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, Rail, RailPoint},
    lens::{Focus, Fog, Lens},
    pixel::PixelSnap,
    pose::Camera,
    rig::{Behavior, CameraRig},
    scaling::Scaling,
    shake::{Impulse, Shake},
    view::View,
    zoom::Zoom,
};
pub(crate) use self::{
    bound::{BORDER, ViewBox},
    direct::{Area, Events, Half, Staging},
    follow::FollowState,
    pixel::PixelGrids,
    pose::Adjustment,
    rig::{Handover, RigState},
    view::{Projection, viewport_in_pixels},
    zoom::ease_zoom,
};
