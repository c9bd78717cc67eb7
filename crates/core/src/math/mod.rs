//! Rectangles, polygons, easing and noise. Nothing here knows of the engine.

#[cfg(feature = "serde")]
pub(crate) mod config;
mod ease;
mod matrix;
mod noise;
mod number;
mod points;
mod polygon;
mod rect;

pub(crate) use self::{
    ease::{along_within, decay, ease, ease_within, safe_step, smooth, spring},
    noise::noise,
    number::{clamp, finite_or, per_axis, positive_or, round_half_up, safe_coordinate},
    points::checked_points,
    polygon::{Polygon, segments_touch},
    rect::{QUADRANTS, center_range, turned_half},
};
pub use self::{matrix::Matrix, points::ShapeError, rect::Rect};
