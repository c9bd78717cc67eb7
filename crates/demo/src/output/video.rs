//! A video to draw over. ffmpeg decodes it and lays our frames on top, so its own pixels never pass through us.

use std::{
    ffi::OsString,
    io,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use multiplane_raster::Rasterizer;
use serde_json::Value;

use super::{
    ffmpeg::{Process, codec_options},
    yuva::Matrix,
};

const HEVC_CONTAINERS: [&str; 5] = ["mp4", "m4v", "mov", "mkv", "ts"];
/// Containers do not always state their length exactly. Frames beyond the end are never asked for.
const SPARE_SECONDS: f64 = 1.0;
const LONGEST_SECONDS: f64 = 1e6;
/// A seek can land on the keyframe after, or start the sound at the one before. So it aims this much early, and what
/// comes too soon is cut off.
const RUN_UP_SECONDS: f64 = 12.0;

pub struct Video {
    /// As a player shows it: upright, with square pixels.
    pub shown_size: [u32; 2],
    pub fps: f64,
    stored_size: [u32; 2],
    is_turned: bool,
    url: OsString,
    extension: String,
    matrix: Matrix,
    /// ffmpeg's colour options, with the values that the video states.
    color_tags: Vec<[String; 2]>,
    /// For HDR, the level of ordinary white. Full white there would be dazzling.
    hdr_white: Option<f64>,
    start: f64,
    /// The length that was asked for, and the length that is left.
    seconds: [Option<f64>; 2],
}

impl Video {
    /// `fps` takes the place of its own rate.
    pub fn probe(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        let video = Self::read(path, start, duration).map(|video| Self { fps: fps.unwrap_or(video.fps), ..video });
        video.and_then(Self::with_first_picture).with_context(|| format!("cannot read the video {}", path.display()))
    }

    /// Not every file states its length, and ffmpeg would wait for ever for a picture to draw over.
    fn with_first_picture(self) -> Result<Self> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-nostdin"]);
        self.add_input(&mut command);
        command.args(["-map", "0:V:0", "-vf", &self.evenly_timed([2, 2]), "-frames:v", "1", "-f", "rawvideo", "-"]);
        let mut process = Process::start(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        let bytes = process.child.stdout.take().map_or(Ok(0), |mut stdout| io::copy(&mut stdout, &mut io::sink()))?;
        process.wait()?;
        ensure!(bytes > 0, "it has no picture at --time {}", self.start);
        Ok(self)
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
        let mut rates = ["r_frame_rate", "avg_frame_rate"];
        // Of interlaced video, the first counts fields.
        if matches!(stream["field_order"].as_str(), Some("tt" | "bb" | "tb" | "bt")) {
            rates.reverse();
        }
        let matrix = match stream["color_space"].as_str() {
            Some("bt2020nc") => Matrix::BT2020,
            Some("bt709") => Matrix::BT709,
            None if size[1] >= 720 => Matrix::BT709,
            _ => Matrix::BT601,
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
            fps: rates.into_iter().filter_map(|key| ratio(&stream[key])).find(|&fps| fps <= 240.0).unwrap_or(60.0),
            stored_size,
            is_turned: rotation.is_some(),
            url,
            extension: path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
            matrix,
            color_tags: tags
                .iter()
                .filter_map(|(option, key)| Some([option.to_string(), stream[key].as_str().filter(known)?.into()]))
                .collect(),
            // These are the levels of ITU-R BT.2408.
            hdr_white: match stream["color_transfer"].as_str() {
                Some("smpte2084") => Some(0.58),
                Some("arib-std-b67") => Some(0.75),
                _ => None,
            },
            start,
            seconds: [duration, length.map(|length| length - start)],
        })
    }

    pub fn seconds_to_cover(&self) -> f64 {
        self.seconds.into_iter().flatten().fold(LONGEST_SECONDS, f64::min) + SPARE_SECONDS
    }

    fn run_up_micros(&self) -> f64 {
        (self.start.min(RUN_UP_SECONDS) * 1e6).round()
    }

    fn add_input(&self, command: &mut Command) {
        if self.start > RUN_UP_SECONDS {
            command.args(["-ss", &(self.start - RUN_UP_SECONDS).to_string()]);
        }
        // Recordings of live streams change size. Scaling copes with that, though the filters that turn a picture do not.
        command.args(["-reinit_filter", "0"].iter().filter(|_| !self.is_turned));
        command.arg("-i").arg(&self.url);
    }

    /// Filters that give it one rate and one size, from its start at time 0. Comments must move on while it holds a frame.
    fn evenly_timed(&self, [width, height]: [u32; 2]) -> String {
        let (run_up, fps) = (self.run_up_micros(), self.fps);
        format!("settb=AVTB,setpts=PTS-{run_up},fps={fps}:start_time=0,scale={width}:{height}")
    }

    /// It has one if it is the usual video, whose frames ours can match with no more than a change of format.
    pub(super) fn matrix_to_convert_with(&self, extension: &str, still: bool) -> Option<Matrix> {
        let matches = self.shown_size == self.stored_size && self.stored_size.iter().all(|side| side.is_multiple_of(2));
        (matches && self.hdr_white.is_none() && !is_picture(extension, still)).then_some(self.matrix)
    }

    /// Adds itself as the second input of a command whose first is our frames.
    pub(super) fn add_to(&self, command: &mut Command, extension: &str, still: bool) {
        self.add_input(command);
        let is_picture = is_picture(extension, still);
        let size @ [width, height] = if is_picture { self.shown_size } else { self.stored_size };
        let even = !is_picture && width.is_multiple_of(2) && height.is_multiple_of(2);
        let hdr_white =
            self.hdr_white.filter(|_| even && (extension == "webm" || HEVC_CONTAINERS.contains(&extension)));
        let (format, with_alpha) = match (hdr_white, even) {
            (Some(_), _) => ("yuv420p10", "yuva420p10"),
            (None, true) => ("yuv420", "yuva420p"),
            (None, false) => ("yuv444", "yuva444p"),
        };
        let dimming = hdr_white.map(|white| format!(",colorchannelmixer=rr={white}:gg={white}:bb={white}"));
        let (dimming, matrix) = (dimming.unwrap_or_default(), self.matrix.name);
        let conversion = match self.matrix_to_convert_with(extension, still) {
            Some(_) => String::new(),
            None => format!("{dimming},scale={width}:{height}:out_color_matrix={matrix},format={with_alpha}"),
        };
        // Our frames are stamped a little early, so that rounding in the video's timestamps never picks the one before.
        let (early, run_up) = ((250_000.0 / self.fps).round(), self.run_up_micros());
        let ending = if still { String::new() } else { format!(":shortest=1,settb=AVTB,setpts=PTS+{run_up}") };
        let theirs = self.evenly_timed(size);
        let graph = format!(
            "[0:v]settb=AVTB,setpts=PTS-{early}{conversion}[ours];[1:V:0]{theirs}[theirs];\
             [theirs][ours]overlay=format={format}{ending}[out]"
        );
        command.args(["-filter_complex", &graph, "-map", "[out]"]);
        if still {
            return;
        }
        command.args(["-r", &self.fps.to_string()]).args(self.color_tags.iter().flatten());
        command.args(["-ss".into(), format!("{run_up}us")].iter().filter(|_| run_up > 0.0));
        command.args(self.seconds[0].iter().flat_map(|seconds| ["-t".into(), seconds.to_string()]));
        match extension {
            "mp4" | "m4v" | "mov" if hdr_white.is_some() => command.args(["-c:v", "hevc", "-tag:v", "hvc1"]),
            "mkv" | "ts" if hdr_white.is_some() => command.args(["-c:v", "hevc"]),
            _ => command.args(codec_options(extension)),
        };
        if !is_picture {
            self.add_other_streams(command, extension);
        }
    }

    /// Another kind of container may not take the sound as it is, or the subtitles at all.
    fn add_other_streams(&self, command: &mut Command, extension: &str) {
        command.args(["-map", "1:a?", "-map_metadata", "1"]);
        command.args::<&[&str], _>(match extension {
            _ if extension == self.extension => &["-map", "1:s?", "-map", "1:t?", "-c:a", "copy", "-c:s", "copy"],
            "mkv" => &["-c:a", "copy"],
            "webm" => &["-filter:a", "aformat=channel_layouts=7.1|5.1|stereo|mono"],
            "flv" | "ts" => &["-c:a", "aac"],
            _ => &[],
        });
    }
}

/// Pictures have square pixels, and no sound.
fn is_picture(extension: &str, still: bool) -> bool {
    still || matches!(extension, "gif" | "webp" | "apng")
}

/// A positive number that is written as `2.5`, `30000/1001` or `4:3`.
fn ratio(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal() && *ratio > 0.0)
}
