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
mod scalar;
mod turn;

pub(crate) use self::{
    box_tree::*, ease::*, noise::*, number::*, points::*, polygon::*, prefetch::*, rect::*, turn::*,
};
pub use self::{
    curve::Curve,
    matrix::Matrix,
    points::ShapeError,
    rect::Rect,
    scalar::{ConvertPoint, Scalar, to_point},
};
