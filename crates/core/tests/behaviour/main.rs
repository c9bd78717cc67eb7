//! The core's behaviour through its public API, against values worked out from the formulas.

#![cfg_attr(not(feature = "hecs"), allow(dead_code))]

mod camera_promises;
mod chat_box;
mod comment_avoid;
mod comment_carry;
mod comment_layout;
mod comment_rush;
mod depth;
mod hands;
mod plain_host;
mod rails;
#[cfg(feature = "serde")]
mod saving;
mod sequences;
mod support;
mod tile_queries;
mod view;

#[cfg(feature = "hecs")]
mod bad_values;
#[cfg(feature = "hecs")]
mod bounds;
#[cfg(feature = "hecs")]
mod camera_changes;
#[cfg(feature = "hecs")]
mod camera_combinations;
#[cfg(feature = "hecs")]
mod camera_direction;
#[cfg(feature = "hecs")]
mod camera_framing;
#[cfg(feature = "hecs")]
mod camera_shapes;
#[cfg(feature = "hecs")]
mod camera_sight;
#[cfg(feature = "hecs")]
mod clock;
#[cfg(feature = "hecs")]
mod comment_timeline;
#[cfg(feature = "hecs")]
mod drift;
#[cfg(feature = "hecs")]
mod everyday;
#[cfg(feature = "hecs")]
mod follow;
#[cfg(feature = "hecs")]
mod grid;
#[cfg(feature = "hecs")]
mod hud;
#[cfg(feature = "hecs")]
mod interpolation;
#[cfg(feature = "hecs")]
mod layers;
#[cfg(feature = "hecs")]
mod mistakes;
#[cfg(feature = "hecs")]
mod new_starts;
#[cfg(feature = "hecs")]
mod parallax;
#[cfg(feature = "hecs")]
mod parents;
#[cfg(feature = "hecs")]
mod parity;
#[cfg(feature = "hecs")]
mod particles;
#[cfg(feature = "hecs")]
mod picking;
#[cfg(feature = "hecs")]
mod retained;
#[cfg(feature = "hecs")]
mod rig;
#[cfg(feature = "hecs")]
mod space;
#[cfg(feature = "hecs")]
mod split;
#[cfg(feature = "hecs")]
mod sprites;
#[cfg(feature = "hecs")]
mod steady;
#[cfg(feature = "hecs")]
mod still;
#[cfg(feature = "hecs")]
mod textures;
#[cfg(feature = "hecs")]
mod world_wrap;
#[cfg(feature = "hecs")]
mod zones;
