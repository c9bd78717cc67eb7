//! The errors of the wgpu renderer.

use std::{error::Error, fmt};

use multiplane_core::TextureId;

use crate::MaterialError;

/// Why a frame could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderError {
    /// A texture or a picture is larger than the device allows.
    #[non_exhaustive]
    TooLarge {
        /// The width and height of the texture or picture, in pixels.
        size: [u32; 2],
        /// The longest side of a texture that the device supports, in pixels.
        limit: u32,
    },
    /// The frame's quads or draws do not fit in one of the device's buffers.
    TooManyQuads(usize),
    /// A draw uses a texture that the frame lacks, or an external texture that has not been bound. The error is
    /// returned once for each texture. After that, frames are drawn without the texture until it is bound.
    UnboundTexture(TextureId),
    /// There is no graphics adapter, or the device failed. The text gives the cause.
    Device(String),
    /// The device refused a shader or a command that had passed this crate's own checks. A browser's shader compiler is
    /// stricter than those checks, so the usual cause is a material.
    Rejected(String),
    /// A material does not compile. The error is returned once for each material. After that, sprites are drawn without
    /// the material.
    Material(MaterialError),
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { size: [width, height], limit } => {
                write!(f, "{width} x {height} is too large for this GPU, whose longest side is {limit}")
            }
            Self::TooManyQuads(count) => write!(f, "{count} quads are too many for one buffer on this GPU"),
            Self::UnboundTexture(id) => write!(f, "{id:?} has no pixels; pass it to Renderer::bind_external"),
            Self::Rejected(cause) => write!(f, "the GPU refused a shader or a command: {cause}"),
            Self::Device(cause) => f.write_str(cause),
            Self::Material(error) => error.fmt(f),
        }
    }
}

impl Error for RenderError {}
