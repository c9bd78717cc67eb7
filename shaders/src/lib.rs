//! The WGSL source of Multiplane's wgpu renderer, for reading or for a pipeline of your own.

/// Draws a frame's quads as instances of a four-vertex triangle strip. Its first lines name the entry points.
pub const QUAD: &str = include_str!("../quad.wgsl");
