//! Describes the render target that a renderer draws into.

use multiplane_core::Color;

use super::{
    version,
    wgpu::{self, TextureFormat},
};

/// The attachments of the pass that a [`Renderer`](super::Renderer) draws into.
///
/// A plain format such as `Bgra8Unorm` blends on sRGB values, as 2D editors do. An sRGB or float format blends in
/// linear light. Opaque colours look the same in both kinds of format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetSettings {
    /// The format of the colour attachment.
    pub format: TextureFormat,
    /// The number of samples for each pixel: 1, or more with multisampling (MSAA).
    pub sample_count: u32,
    /// The format of the depth attachment, if the pass has one. Quads neither test nor write depth.
    pub depth_format: Option<TextureFormat>,
}

impl TargetSettings {
    /// Describes a target of this format, with no multisampling and no depth attachment.
    pub const fn new(format: TextureFormat) -> Self {
        Self { format, sample_count: 1, depth_format: None }
    }

    /// Sets [`sample_count`](Self::sample_count).
    #[must_use]
    pub const fn with_sample_count(self, sample_count: u32) -> Self {
        Self { sample_count, ..self }
    }

    /// Sets [`depth_format`](Self::depth_format).
    #[must_use]
    pub const fn with_depth_format(self, format: TextureFormat) -> Self {
        Self { depth_format: Some(format), ..self }
    }

    /// Converts a colour, such as a frame's background, into the premultiplied clear value for this target's colour
    /// space.
    pub fn clear_color(&self, color: Color) -> wgpu::Color {
        let [r, g, b, a] = <[u8; 4]>::from(color).map(|channel| f64::from(channel) / 255.0);
        let [r, g, b] = [r, g, b].map(|encoded| match encoded {
            _ if !holds_linear_light(self.format) => encoded * a,
            ..=0.04045 => encoded / 12.92 * a,
            _ => ((encoded + 0.055) / 1.055).powf(2.4) * a,
        });
        wgpu::Color { r, g, b, a }
    }
}

/// Whether shaders read and write linear light in this texture format, as opposed to sRGB-encoded values.
pub(crate) fn holds_linear_light(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    version::is_srgb(format) || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}
