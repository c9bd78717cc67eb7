//! The flags that choose and tune the video encoder.

use clap::Args;

pub(super) const HEADING: &str = "Encoding";

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = HEADING)]
pub struct EncodingFlags {
    /// ffmpeg's video encoder, such as libx265, libsvtav1 or h264_nvenc [default: to suit the file]
    #[arg(long, value_name = "NAME")]
    pub codec: Option<String>,
    /// The encoder's preset, which trades time for size [default: veryfast for x264 and x265 with --over]
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// The video's quality: lower is better and larger. For H.264, 18 is close to lossless [default: the encoder's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=63))]
    pub crf: Option<u8>,
    /// Give ffmpeg an output option, such as tune=animation or g=120. It can be repeated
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
