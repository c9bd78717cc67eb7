//! The systems that touch the `Transform`s of a game's own entities.

mod grid;
mod interpolate;
mod wrap;

pub(crate) use self::{grid::*, interpolate::*, wrap::*};
pub use self::{
    grid::{CellPlaced, Grid, GridCell},
    interpolate::Interpolated,
    wrap::{Warp, Wrapped, Wraps},
};
