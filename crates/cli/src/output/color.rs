//! A video's colour space: its YUV matrix, range, primaries and transfer function.
//!
//! Before 7.1, ffmpeg ignores colour tags between filters, and from 7.1 it converts automatically wherever the tags
//! differ. So every conversion here is explicit and tags its result, which makes both versions behave the same.

use serde_json::Value;

use super::wide_color::WideColor;

/// A matrix for converting RGB to YUV.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    /// The matrix's name in ffmpeg's scale filter.
    name: &'static str,
    /// The matrix's name in ffprobe's output and in the setparams filter.
    tag: &'static str,
    /// The weights of red and of blue in luma.
    pub luma_weights: [f32; 2],
}

impl Matrix {
    pub const BT601: Self = Self { name: "bt601", tag: "smpte170m", luma_weights: [0.299, 0.114] };
    pub const BT709: Self = Self { name: "bt709", tag: "bt709", luma_weights: [0.2126, 0.0722] };
    const KNOWN: [Self; 6] = [
        Self::BT601,
        Self::BT709,
        Self { tag: "bt470bg", ..Self::BT601 },
        Self { name: "bt2020", tag: "bt2020nc", luma_weights: [0.2627, 0.0593] },
        Self { name: "smpte240m", tag: "smpte240m", luma_weights: [0.212, 0.087] },
        Self { name: "fcc", tag: "fcc", luma_weights: [0.3, 0.11] },
    ];

    /// The matrix that video players assume for an untagged video of this height.
    fn assumed_for(height: u32) -> Self {
        if height >= 720 { Self::BT709 } else { Self::BT601 }
    }
}

#[derive(Clone, Debug)]
pub struct Colors {
    /// The YUV matrix, or `None` for RGB.
    matrix: Option<Matrix>,
    full_range: bool,
    /// ffmpeg's name for the colour space tag, or `unknown` if the video has none. The next two tags use the same form.
    space: String,
    primaries: String,
    transfer: String,
}

impl Colors {
    /// The colour space of Multiplane's own frames: full-range RGB with BT.709 primaries.
    pub fn rgb() -> Self {
        let [space, primaries, transfer] = ["gbr", "bt709", "bt709"].map(String::from);
        Self { matrix: None, full_range: true, space, primaries, transfer }
    }

    /// Reads the colour space from ffprobe's report on a video stream.
    pub fn of_stream(stream: &Value, height: u32) -> Self {
        let tag = |key: &str, default: &str| match stream[key].as_str() {
            None | Some("unknown" | "reserved") => default.to_string(),
            Some(value) => value.to_string(),
        };
        let space = tag("color_space", "unknown");
        let pixel_format = tag("pix_fmt", "unknown");
        if space == "gbr" || ["rgb", "bgr", "gbr", "pal8"].iter().any(|part| pixel_format.contains(part)) {
            let primaries = tag("color_primaries", "bt709");
            let transfer = tag("color_transfer", "bt709");
            return Self { primaries, transfer, ..Self::rgb() };
        }
        let stated = Matrix::KNOWN.into_iter().find(|matrix| matrix.tag == space);
        Self {
            matrix: Some(stated.unwrap_or(Matrix::assumed_for(height))),
            full_range: stream["color_range"] == "pc",
            space,
            primaries: tag("color_primaries", "unknown"),
            transfer: tag("color_transfer", "unknown"),
        }
    }

    /// The video's HDR transfer or wide gamut. Returns `None` if sRGB can be drawn on the video without conversion.
    pub fn wide_color(&self) -> Option<WideColor> {
        WideColor::of(&self.transfer, &self.primaries)
    }

    /// Chooses the YUV matrix and colour tags for an output of this height whose source has these colours.
    pub fn encoding(&self, height: u32, can_be_tagged: bool) -> Encoding {
        let assumed = Matrix::assumed_for(height);
        let (matrix, space) = match self.matrix {
            _ if !can_be_tagged => (assumed, "unknown"),
            None => (Matrix::BT709, Matrix::BT709.tag),
            // Rotating an untagged video changes its height, and so the matrix that players assume. The matrix is then
            // tagged explicitly.
            Some(matrix) if self.space == "unknown" && matrix.tag != assumed.tag => (matrix, matrix.tag),
            // Players assume different matrices for untagged video, so the output stays untagged to look like the
            // source in every player.
            Some(matrix) => (matrix, self.space.as_str()),
        };
        let Self { primaries, transfer, .. } = self;
        let tagging = format!("setparams=range=tv:colorspace={space}:color_primaries={primaries}:color_trc={transfer}");
        Encoding { matrix, tagging }
    }

    /// Adds options to a `scale` filter so that it converts from this colour space to RGB.
    pub fn scale_to_rgb(&self, scale: &str) -> String {
        // Without these flags, colours come out up to three levels too dark.
        format!("{}:flags=bicubic+accurate_rnd+full_chroma_int", self.reading(scale))
    }

    /// Adds options to a `scale` filter so that it converts from this colour space to limited-range YUV with `matrix`.
    pub fn scale_to_yuv(&self, scale: &str, matrix: Matrix) -> String {
        format!("{}:out_color_matrix={}:out_range=tv,{}", self.reading(scale), matrix.name, label(matrix))
    }

    fn reading(&self, scale: &str) -> String {
        let Some(matrix) = self.matrix else { return scale.into() };
        let range = if self.full_range { "pc" } else { "auto" };
        format!("{scale}:in_color_matrix={}:in_range={range}", matrix.name)
    }
}

/// An ffmpeg filter that stretches a picture to this size.
pub fn scale([width, height]: [u32; 2]) -> String {
    format!("scale={width}:{height}")
}

/// The colour space of an output video. The range is always limited, which every player reads correctly.
pub struct Encoding {
    pub matrix: Matrix,
    /// The final ffmpeg filter, which sets the colour tags that the encoder writes to the file.
    pub tagging: String,
}

/// An ffmpeg filter that tags frames with this matrix and the limited range, without changing any pixel.
pub fn label(matrix: Matrix) -> String {
    format!("setparams=range=tv:colorspace={}", matrix.tag)
}
