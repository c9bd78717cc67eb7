//! How a video's numbers stand for colours.
//!
//! Before 7.1, ffmpeg ignores colour tags between filters, and from 7.1 it converts wherever they differ. So every
//! conversion here is spelled out and its result tagged, which leaves neither version anything to decide.

use serde_json::Value;

use super::light::Light;

/// A way to turn RGB into YUV.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    /// As ffmpeg's scale filter calls it.
    name: &'static str,
    /// As ffprobe and the setparams filter call it.
    tag: &'static str,
    /// The weights of red and of blue in brightness.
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

    /// What players assume of a video that states no matrix.
    fn assumed_for(height: u32) -> Self {
        if height >= 720 { Self::BT709 } else { Self::BT601 }
    }
}

#[derive(Clone, Debug)]
pub struct Colors {
    /// `None` for RGB.
    matrix: Option<Matrix>,
    full_range: bool,
    /// The tags, by ffmpeg's names for their values. One that is not stated is `unknown`.
    space: String,
    primaries: String,
    transfer: String,
}

impl Colors {
    /// The colours of the frames that we draw.
    pub fn rgb() -> Self {
        let [space, primaries, transfer] = ["gbr", "bt709", "bt709"].map(String::from);
        Self { matrix: None, full_range: true, space, primaries, transfer }
    }

    /// From ffprobe's report on a stream.
    pub fn of_stream(stream: &Value, height: u32) -> Self {
        let tag = |key: &str, default: &str| match stream[key].as_str() {
            None | Some("unknown" | "reserved") => default.to_string(),
            Some(value) => value.to_string(),
        };
        let (space, pixel_format) = (tag("color_space", "unknown"), tag("pix_fmt", "unknown"));
        if space == "gbr" || ["rgb", "bgr", "gbr", "pal8"].iter().any(|part| pixel_format.contains(part)) {
            let (primaries, transfer) = (tag("color_primaries", "bt709"), tag("color_transfer", "bt709"));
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

    /// `None` where sRGB can be drawn on the video as it is.
    pub fn light(&self) -> Option<Light> {
        Light::of(&self.transfer, &self.primaries)
    }

    /// How to store a picture of these colours in a video of this height.
    pub fn encoding(&self, height: u32, can_be_tagged: bool) -> Encoding {
        let assumed = Matrix::assumed_for(height);
        let (matrix, space) = match self.matrix {
            _ if !can_be_tagged => (assumed, "unknown"),
            None => (Matrix::BT709, Matrix::BT709.tag),
            // Turning a video upright can change what players assume of it.
            Some(matrix) if self.space == "unknown" && matrix.tag != assumed.tag => (matrix, matrix.tag),
            // Players differ in what they assume, so only an untagged copy looks like an untagged video in all of them.
            Some(matrix) => (matrix, self.space.as_str()),
        };
        let Self { primaries, transfer, .. } = self;
        let tagging = format!("setparams=range=tv:colorspace={space}:color_primaries={primaries}:color_trc={transfer}");
        Encoding { matrix, tagging }
    }

    /// Completes a `scale` filter that is given a picture of these colours, for a next filter that takes RGB.
    pub fn scale_to_rgb(&self, scale: &str) -> String {
        // Without these flags, colours come out up to three levels too dark.
        format!("{}:flags=bicubic+accurate_rnd+full_chroma_int", self.reading(scale))
    }

    /// Completes a `scale` filter that is given a picture of these colours, for a next filter that takes YUV.
    pub fn scale_to_yuv(&self, scale: &str, matrix: Matrix) -> String {
        format!("{}:out_color_matrix={}:out_range=tv,{}", self.reading(scale), matrix.name, label(matrix))
    }

    fn reading(&self, scale: &str) -> String {
        let Some(matrix) = self.matrix else { return scale.into() };
        let range = if self.full_range { "pc" } else { "auto" };
        format!("{scale}:in_color_matrix={}:in_range={range}", matrix.name)
    }
}

/// A filter that stretches a picture to this size.
pub fn scale([width, height]: [u32; 2]) -> String {
    format!("scale={width}:{height}")
}

/// The colours of a video that we write. Its range is always the limited one, which every player reads correctly.
pub struct Encoding {
    pub matrix: Matrix,
    /// The last filter, whose tags the encoder writes to the file.
    pub tagging: String,
}

/// A filter that says that frames have this matrix and the limited range, and changes no pixel.
pub fn label(matrix: Matrix) -> String {
    format!("setparams=range=tv:colorspace={}", matrix.tag)
}
