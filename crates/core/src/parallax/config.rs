//! The settings of drift, as serde writes them.

use crate::{
    math::config::{choices, settings},
    parallax::{CameraZone, Drift},
};

settings! {
    Drift(move_zone: Pair, camera_zone: CameraZone) = Self::new(move_zone, camera_zone) => { half_life: Number }
}

choices!(CameraZone { Fixed(size: Pair), InSight(size: Pair) });
