//! Cameras: what they see, and the behaviours that move them.

mod behaviors;
mod bound;
mod direct;
mod director;
mod follow;
mod hooks;
mod hud;
#[cfg(feature = "serde")]
mod keys;
mod lens;
mod pixel;
mod pose;
mod rig;
#[cfg(feature = "serde")]
mod save;
mod scaling;
mod shake;
mod substep;
mod view;
mod zoom;

#[cfg(feature = "serde")]
pub use self::save::SavedCamera;
pub use self::{
    behaviors::Behaviors,
    bound::Bounds,
    direct::*,
    director::{Director, Shot},
    follow::*,
    lens::{Focus, Lens},
    pixel::PixelSnap,
    pose::Camera,
    rig::{Behavior, CameraRig},
    scaling::Scaling,
    shake::{Impulse, Shake},
    view::View,
    zoom::Zoom,
};
pub(crate) use self::{
    behaviors::*, bound::*, hooks::*, lens::nearness_of, pose::*, rig::*, substep::*, view::*, zoom::*,
};
