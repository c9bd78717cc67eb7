//! The systems that touch the `Transform`s of a game's own entities.

mod grid;
mod interpolate;
mod wrap;

#[cfg(feature = "gizmos")]
pub(crate) use self::grid::GridState;
pub(crate) use self::{
    grid::recycle,
    interpolate::{begin_fixed_step, end_fixed_step, end_interpolation, interpolate},
    wrap::wrap,
};
pub use self::{
    grid::{CellPlaced, Grid, GridCell},
    interpolate::Interpolated,
    wrap::{Warp, Wrapped, Wraps},
};
