//! What `--crf` means to each of ffmpeg's video encoders, and what an encoder gets without it.

use std::ops::RangeInclusive;

use crate::cli::BadUsage;

/// x264's default CRF. As the quantizer of another H.264 encoder, the same number gives about the same quality.
const USUAL_QUANTIZER: u8 = 23;

/// An encoder's scale of constant quality, on which lower is better.
struct Scale {
    /// The values that the encoder takes. It would silently clamp any other.
    range: RangeInclusive<u8>,
    /// The value to use if none is given, for an encoder whose own default is a low, fixed bit rate.
    default: Option<u8>,
    /// ffmpeg's arguments, with `N` for the value.
    arguments: &'static str,
}

fn scale_of(encoder: &str) -> Option<Scale> {
    // The bit rate is set to 0, because some encoders would treat any other bit rate as a ceiling.
    const CRF: &str = "-crf:v:0 N -b:v:0 0";
    let usual = Some(USUAL_QUANTIZER);
    let (range, default, arguments) = match (encoder, encoder.split_once('_')) {
        ("libx264" | "libx264rgb" | "libx265", _) => (0..=51, None, CRF),
        ("libvpx-vp9" | "libaom-av1", _) => (0..=63, None, CRF),
        ("libsvtav1", _) => (1..=63, None, CRF),
        // For VP8, a bit rate of 0 means the default ceiling of 256 kbit/s.
        ("libvpx", _) => (4..=63, Some(10), "-crf:v:0 N -b:v:0 100M"),
        ("libopenh264", _) => (12..=51, usual, "-profile:v:0 high -qmin:v:0 N -qmax:v:0 N"),
        (_, Some((_, "nvenc"))) => (1..=51, usual, "-rc:v:0 vbr -cq:v:0 N -b:v:0 0"),
        (_, Some(("h264" | "hevc", "qsv"))) => (1..=51, usual, "-global_quality:v:0 N"),
        (_, Some(("h264" | "hevc", "vaapi"))) => (1..=51, usual, "-qp:v:0 N"),
        (_, Some(("h264" | "hevc", "amf"))) => (0..=51, usual, "-rc:v:0 cqp -qp_i:v:0 N -qp_p:v:0 N"),
        _ => return None,
    };
    Some(Scale { range, default, arguments })
}

/// The arguments that set an encoder's quality. With no name, ffmpeg chooses one of its own older encoders.
pub fn arguments(encoder: Option<&str>, crf: Option<u8>) -> Result<Vec<String>, BadUsage> {
    let name = encoder.unwrap_or("this file's encoder");
    let text = match (encoder.and_then(scale_of), crf) {
        (Some(Scale { range, .. }), Some(crf)) if !range.contains(&crf) => {
            return Err(BadUsage(format!("--crf {crf}: {name} takes {} to {}", range.start(), range.end())));
        }
        (Some(scale), _) => {
            crf.or(scale.default).map(|value| scale.arguments.replace('N', &value.to_string())).unwrap_or_default()
        }
        (None, Some(_)) => {
            let users = "it is for H.264, HEVC, VP9 and AV1, as in .mp4, .mkv and .webm";
            return Err(BadUsage(format!("--crf cannot take effect: {name} has no such scale; {users}")));
        }
        // Without a quality setting, the older codecs and JPEG would get ffmpeg's default of only 200 kbit/s.
        (None, None) => match encoder {
            None | Some("mpeg1video" | "mpeg2video" | "mpeg4" | "libxvid" | "mjpeg" | "wmv2" | "flv") => "-q:v:0 2",
            Some("libtheora") => "-q:v:0 8",
            Some(_) => "",
        }
        .into(),
    };
    Ok(text.split_whitespace().map(String::from).collect())
}
