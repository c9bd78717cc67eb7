//! A video to draw over. ffmpeg decodes it and lays our frames on top, so its own pixels never pass through us.

use std::{
    ffi::OsString,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use multiplane_raster::Rasterizer;
use serde_json::Value;

use super::ffmpeg::Process;

/// Containers do not always state their length exactly. Frames beyond the end are never asked for.
const SPARE_SECONDS: f64 = 1.0;
const LONGEST_SECONDS: f64 = 1e6;

pub struct Video {
    /// As a player shows it: upright, with square pixels.
    pub shown_size: [u32; 2],
    pub fps: f64,
    stored_size: [u32; 2],
    url: OsString,
    extension: String,
    matrix: &'static str,
    /// ffmpeg's colour options, with the values that the video states.
    color_tags: Vec<[String; 2]>,
    start: f64,
    /// The length that was asked for, and the length that is left.
    seconds: [Option<f64>; 2],
}

impl Video {
    pub fn probe(path: &Path, start: f64, duration: Option<f64>) -> Result<Self> {
        Self::read(path, start, duration).with_context(|| format!("cannot read the video {}", path.display()))
    }

    fn read(path: &Path, start: f64, duration: Option<f64>) -> Result<Self> {
        ensure!(path.is_file(), "there is no such file");
        // With the protocol named, nothing in the name can be taken for an option or an address.
        let mut url = OsString::from("file:");
        url.push(std::path::absolute(path)?);
        let mut command = Command::new("ffprobe");
        command
            .args(["-v", "error", "-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json"])
            .arg(&url);
        let mut process = Process::start(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        let report = process.child.stdout.take().and_then(|stdout| serde_json::from_reader::<_, Value>(stdout).ok());
        process.wait()?;
        let report = report.unwrap_or_default();
        let stream = &report["streams"][0];

        let size = ["width", "height"].map(|key| stream[key].as_u64().unwrap_or(0) as u32);
        ensure!(!size.contains(&0), "it has no picture");
        let stretch = ratio(&stream["sample_aspect_ratio"]).unwrap_or(1.0);
        let (mut stored_size, mut shown_size) =
            (size, [(f64::from(size[0]) * stretch).round().max(1.0) as u32, size[1]]);
        ensure!(
            shown_size[0].max(shown_size[1]) <= Rasterizer::SIDE_LIMIT,
            "it is {} x {}, which is too large",
            shown_size[0],
            shown_size[1]
        );
        let rotation =
            stream["side_data_list"].as_array().into_iter().flatten().find_map(|data| data["rotation"].as_f64());
        if rotation.is_some_and(|degrees| (degrees.abs() % 180.0 - 90.0).abs() < 1.0) {
            stored_size.reverse();
            shown_size.reverse();
        }

        let length = ratio(&report["format"]["duration"]);
        ensure!(start == 0.0 || length.is_none_or(|length| start < length), "it ends before --time {start}");
        let rates = ["r_frame_rate", "avg_frame_rate"].into_iter().filter_map(|key| ratio(&stream[key]));
        let matrix = match stream["color_space"].as_str() {
            Some("bt2020nc") => "bt2020",
            Some("bt709") => "bt709",
            None if size[1] >= 720 => "bt709",
            _ => "bt601",
        };
        let tags =
            [("-colorspace", "color_space"), ("-color_primaries", "color_primaries"), ("-color_trc", "color_transfer")];
        let known = |value: &&str| {
            value.starts_with("bt7")
                || value.starts_with("bt2020")
                || value.starts_with("smpte")
                || value.starts_with("arib")
        };
        Ok(Self {
            shown_size,
            fps: rates.into_iter().find(|&fps| fps <= 240.0).unwrap_or(60.0),
            stored_size,
            url,
            extension: path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
            matrix,
            color_tags: tags
                .iter()
                .filter_map(|(option, key)| Some([option.to_string(), stream[key].as_str().filter(known)?.into()]))
                .collect(),
            start,
            seconds: [duration, length.map(|length| length - start)],
        })
    }

    pub fn seconds_to_cover(&self) -> f64 {
        self.seconds.into_iter().flatten().fold(LONGEST_SECONDS, f64::min) + SPARE_SECONDS
    }

    /// Adds itself as the second input of a command whose first is our frames.
    pub(super) fn add_to(&self, command: &mut Command, extension: &str, still: bool) {
        if self.start > 0.0 {
            command.args(["-ss", &self.start.to_string()]);
        }
        command.arg("-i").arg(&self.url);
        let [width, height] = self.stored_size;
        let chroma = if still || !width.is_multiple_of(2) || !height.is_multiple_of(2) { "444" } else { "420" };
        // Our frames are stamped a little early, so that rounding in the video's timestamps never picks the one before.
        let (early, matrix, ending) =
            ((250_000.0 / self.fps).round(), self.matrix, if still { "" } else { ":shortest=1" });
        let graph = format!(
            "[0:v]settb=AVTB,setpts=PTS-{early},scale={width}:{height}:out_color_matrix={matrix},format=yuva{chroma}p[ours];\
             [1:V:0][ours]overlay=format=yuv{chroma}{ending}[out]"
        );
        command.args(["-filter_complex", &graph, "-map", "[out]"]);
        if still {
            return;
        }
        command.args(self.color_tags.iter().flatten());
        command.args(self.seconds[0].iter().flat_map(|seconds| ["-t".into(), seconds.to_string()]));
        if !matches!(extension, "gif" | "webp" | "apng") {
            command.args(["-map", "1:a?", "-map_metadata", "1"]);
        }
        // Another kind of container may not take the sound as it is.
        if extension == self.extension || extension == "mkv" {
            command.args(["-c:a", "copy"]);
        }
    }
}

/// A positive number that is written as `2.5`, `30000/1001` or `4:3`.
fn ratio(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal() && *ratio > 0.0)
}
