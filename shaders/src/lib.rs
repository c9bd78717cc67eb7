//! The WGSL source of Multiplane's wgpu renderer, for reading or for a pipeline of your own.

/// Draws a frame's quads as instances of a four-vertex triangle strip. Its first lines name the entry points.
pub const QUAD: &str = include_str!("../quad.wgsl");

/// Runs a game's own fragment function. Put it after that function and [`QUAD`].
#[doc(hidden)]
pub const MATERIAL: &str = include_str!("../material.wgsl");

/// Computes particles in the vertex shader. Put it after [`QUAD`].
pub const PARTICLES: &str = include_str!("../particles.wgsl");

/// Colours the bands of floors and of reflections. Put it after [`QUAD`].
pub const FLOOR: &str = include_str!("../floor.wgsl");

/// Tones a finished picture. Put it after [`QUAD`].
pub const GRADE: &str = include_str!("../grade.wgsl");

/// One pass of a blur.
#[doc(hidden)]
pub const BLUR: &str = include_str!("../blur.wgsl");

/// Copies a finished picture into the render target of a host, such as Bevy.
#[doc(hidden)]
pub const COPY: &str = include_str!("../copy.wgsl");
