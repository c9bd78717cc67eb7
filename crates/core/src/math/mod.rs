//! Rectangles, polygons, easing and noise. Nothing here knows of the engine.

mod box_tree;
mod curve;
mod ease;
#[cfg(feature = "serde")]
pub(crate) mod float;
mod matrix;
mod noise;
mod number;
mod points;
mod polygon;
mod prefetch;
mod rect;
mod turn;

#[cfg(test)]
pub(crate) use self::polygon::EDGES_READ;
pub(crate) use self::{
    box_tree::BoxTree,
    ease::{along_within, decay, ease, ease_within, safe_step, smooth, spring},
    noise::noise,
    number::{ROUNDER, clamp, finite_or, per_axis, positive_or, round_half_up, safe_coordinate},
    points::checked_points,
    polygon::{Polygon, segments_touch},
    prefetch::{prefetch, prefetch_after},
    rect::{QUADRANTS, center_range, turned_half},
    turn::{angle_steps, direction, shortest_turn},
};
pub use self::{curve::Curve, matrix::Matrix, points::ShapeError, rect::Rect};
