//! Computes the light maps of a view, on the CPU, so that every renderer shows the same lights and shadows.
//!
//! 1. The painter's `light` keeps each copy of a light that can be seen, as a `placed` light.
//! 2. Its `occluder` draws the far edges of an outline into the `shadow` map of each light that is near.
//! 3. When the view's passes are arranged, `map` lays out a map for each `surface` that lights reach, and `sum` fills
//!    it. Lights are smooth, so a map has one texel for up to 16 x 16 pixels.

mod map;
mod placed;
mod shadow;
mod sum;
mod surface;

pub(super) use self::{
    map::LightMapper,
    placed::{Lights, PlacedLight},
    surface::Surface,
};
