//! The flags that choose and tune the video encoder.

use clap::Args;

pub(super) const HEADING: &str = "Encoding";

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = HEADING)]
pub struct EncodingFlags {
    /// The ffmpeg encoder, such as libx265, libsvtav1 or h264_nvenc [default: chosen by the file's extension]
    #[arg(long, value_name = "NAME")]
    pub codec: Option<String>,
    /// The encoder's preset, which trades speed for file size [default: veryfast for x264 and x265 with --over]
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// The quality: a lower number gives a better picture and a larger file. For H.264, 18 is close to lossless
    ///
    /// libx264             0 to 51, and 23 by default
    /// libopenh264         12 to 51, and 23 by default. This sets the quantizer.
    /// libx265             0 to 51, and 28 by default
    /// libvpx-vp9          0 to 63, and 32 by default
    /// libvpx              4 to 63, and 10 by default
    /// libsvtav1           1 to 63, with the encoder's own default
    /// libaom-av1          0 to 63, with the encoder's own default
    /// Hardware encoders   1 to 51 (AMF from 0), and 23 by default.
    ///                     These are NVENC, and H.264 or HEVC by Quick Sync, VA-API or AMF.
    ///
    /// Other encoders do not take this flag.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=63), verbatim_doc_comment)]
    pub crf: Option<u8>,
    /// Pass an output option to ffmpeg, such as tune=animation or g=120, but no video filter. Can be repeated
    #[arg(long, value_name = "NAME=VALUE", allow_hyphen_values = true, value_parser = ffmpeg_option)]
    pub ffmpeg_option: Vec<FfmpegOption>,
}

/// An option of ffmpeg's, with its leading dash. A switch has no value.
#[derive(Clone, Debug)]
pub struct FfmpegOption {
    pub name: String,
    pub value: Option<String>,
}

fn ffmpeg_option(text: &str) -> Result<FfmpegOption, &'static str> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
    let name = name.trim_start_matches('-');
    if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-:".contains(letter)) {
        return Err("expected a name and a value, such as tune=animation");
    }
    if matches!(name, "i" | "vf" | "lavfi" | "filter" | "filter_complex") || name.starts_with("filter:v") {
        return Err("the inputs and the picture's filters cannot be replaced");
    }
    if matches!(name, "crf" | "preset" | "vcodec" | "c:v" | "codec:v") {
        return Err("this option has a flag of its own: --crf, --preset or --codec");
    }
    Ok(FfmpegOption { name: format!("-{name}"), value: value.filter(|value: &String| !value.is_empty()) })
}
