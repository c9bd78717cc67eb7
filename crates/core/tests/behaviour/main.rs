//! The core's behaviour through its public API, against values worked out from the formulas.

mod bad_values;
mod bounds;
mod camera_changes;
mod camera_direction;
mod camera_framing;
mod camera_promises;
mod camera_shapes;
mod camera_sight;
mod comment_layout;
mod comment_timeline;
mod drift;
mod follow;
mod grid;
mod interpolation;
mod layers;
mod new_starts;
mod parallax;
mod picking;
mod rig;
mod sprites;
mod steady;
mod still;
mod textures;
mod view;
mod world_wrap;
