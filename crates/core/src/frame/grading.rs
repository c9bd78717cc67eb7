//! What is done to the picture of a camera's world. `shaders/grade.wgsl` and the CPU renderer's `grade.rs` do it.

use crate::frame::{MaterialId, TextureId};

/// The finishing of the neighbouring passes that share it: bloom, a colour table, a vignette and then a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grading {
    /// The strength of the glow around bright pixels, or 0 for none.
    pub bloom: f32,
    /// The colour table and the vignette.
    pub toning: Toning,
    /// A material for the finished picture.
    pub material: MaterialId,
}

/// A change to each pixel of a picture, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Toning {
    /// Unless this is 0, only bright pixels are kept, times this factor. A pixel counts by a smoothstep of its greatest
    /// channel over [`GLOW_RANGE`](Self::GLOW_RANGE).
    pub glow: f32,
    /// A colour table, through which each unpremultiplied colour is looked up with trilinear interpolation.
    pub table: Option<TableTexture>,
    /// The share of its colour that a pixel in a corner loses. The loss is a smoothstep over
    /// [`VIGNETTE_RANGE`](Self::VIGNETTE_RANGE) of the distance from the middle, which is 1 in the corners.
    pub vignette: f32,
}

impl Toning {
    /// The levels between which a pixel starts to glow, and glows fully.
    pub const GLOW_RANGE: [f32; 2] = [0.6, 1.0];
    /// The distances between which the vignette starts, and is full.
    pub const VIGNETTE_RANGE: [f32; 2] = [0.35, 1.0];
}

/// A colour table as a texture: one square slice for each level of blue, row by row. In a slice, red grows to the
/// right and green downward.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableTexture {
    /// The texture.
    pub texture: TextureId,
    /// The number of levels of each channel.
    pub side: u32,
}

impl TableTexture {
    /// The slices in a row of the texture.
    pub const COLUMNS: u32 = 8;
}
