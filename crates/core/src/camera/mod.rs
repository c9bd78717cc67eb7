//! Cameras: what they see, and the behaviours that move them.

mod behaviors;
mod bound;
#[cfg(feature = "serde")]
mod config;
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
    director::{Director, Shot},
    follow::{Attractor, Attractors, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, Rail},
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
    bound::ViewBox,
    follow::FollowState,
    pixel::PixelGrids,
    pose::Adjustment,
    rig::RigState,
    view::{Projection, viewport_in_pixels},
    zoom::ease_zoom,
};
