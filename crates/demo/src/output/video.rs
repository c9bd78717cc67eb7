//! A video to draw over: what it is like, and how ffmpeg reads the part that was asked for.

use std::{
    ffi::OsString,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use multiplane_raster::Rasterizer;
use serde_json::Value;

use super::{color::Colors, ffmpeg::Process};

/// Containers do not always state their length exactly. Frames beyond the end are never asked for.
const SPARE_SECONDS: f64 = 1.0;
const LONGEST_SECONDS: f64 = 1e6;
/// A seek can land on the keyframe after, or start the sound at the one before. So it aims this much early, and
/// that preroll is cut off.
const PREROLL_SECONDS: f64 = 12.0;

pub struct Video {
    /// As a player shows it: upright, with square pixels.
    pub shown_size: [u32; 2],
    pub fps: f64,
    pub(super) stored_size: [u32; 2],
    pub(super) extension: String,
    pub(super) colors: Colors,
    /// Whether its pictures can be decoded by one ffmpeg and encoded by another, with nothing lost.
    pub(super) survives_a_pipe: bool,
    pub(super) seconds_asked: Option<f64>,
    /// From the start to its end, if it states its length.
    seconds_left: Option<f64>,
    start: f64,
    is_rotated: bool,
    path: PathBuf,
    url: OsString,
}

impl Video {
    /// `fps` takes the place of its own rate.
    pub fn probe(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        let video = Self::read(path, start, duration).map(|video| Self { fps: fps.unwrap_or(video.fps), ..video });
        video.with_context(|| cannot_read(path))
    }

    /// Not every file states its length, and ffmpeg would wait for ever for a picture to draw over.
    pub fn check_first_picture(&self) -> Result<()> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-nostdin"]);
        self.add_input(&mut command);
        let filters = format!("{},{}", self.evenly_timed(), self.colors.scale_to_rgb([2, 2]));
        command.args(["-map", "0:V:0", "-vf", &filters, "-frames:v", "1", "-f", "rawvideo", "-"]);
        self.ensure_picture(Process::start_decoder(command).and_then(|(mut process, mut picture)| {
            let bytes = io::copy(&mut picture, &mut io::sink())?;
            process.wait().map(|()| bytes > 0)
        }))
    }

    /// Takes the outcome of decoding the first picture: whether there was one.
    pub(super) fn ensure_picture(&self, was_found: Result<bool>) -> Result<()> {
        let was_found = was_found.with_context(|| cannot_read(&self.path))?;
        ensure!(was_found, "{}: it has no picture at --time {}", cannot_read(&self.path), self.start);
        Ok(())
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
        Ok(Self {
            shown_size,
            fps: rates.into_iter().filter_map(|key| ratio(&stream[key])).find(|&fps| fps <= 240.0).unwrap_or(60.0),
            stored_size,
            is_rotated: rotation.is_some(),
            path: path.into(),
            url,
            extension: path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
            colors: Colors::of_stream(stream, size[1]),
            survives_a_pipe: survives_a_pipe(stream, &report["format"]),
            start,
            seconds_asked: duration,
            seconds_left: length.map(|length| length - start),
        })
    }

    /// Starts to decode it from a moment, to RGBA frames of this size at its rate.
    pub fn decode_from(&self, start: f64, size: [u32; 2]) -> Result<(Process, Box<dyn Read + Send>)> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-nostdin", "-ss", &format!("{:.6}", start.max(0.0)), "-i"]).arg(&self.url);
        let filters = format!("fps={}:start_time=0,{}", self.fps, self.colors.scale_to_rgb(size));
        command.args(["-map", "0:V:0", "-vf", &filters, "-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"]);
        Process::start_decoder(command)
    }

    /// The length of the part that is drawn over, as far as it is known.
    pub fn seconds(&self) -> f64 {
        [self.seconds_asked, self.seconds_left].into_iter().flatten().fold(LONGEST_SECONDS, f64::min)
    }

    pub fn seconds_to_cover(&self) -> f64 {
        self.seconds() + SPARE_SECONDS
    }

    pub(super) fn preroll_micros(&self) -> f64 {
        (self.start.min(PREROLL_SECONDS) * 1e6).round()
    }

    pub(super) fn add_input(&self, command: &mut Command) {
        if self.start > PREROLL_SECONDS {
            command.args(["-ss", &(self.start - PREROLL_SECONDS).to_string()]);
        }
        // Recordings of live streams change size. Scaling copes with that, though the filters that turn a picture do not.
        if !self.is_rotated {
            command.args(["-reinit_filter", "0"]);
        }
        command.arg("-i").arg(&self.url);
    }

    /// Filters that give it one rate, from its start at time 0. Comments must move on while it holds a frame.
    pub(super) fn evenly_timed(&self) -> String {
        format!("settb=AVTB,setpts=PTS-{},fps={}:start_time=0", self.preroll_micros(), self.fps)
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the video {}", path.display())
}

/// Raw pictures would have no alpha and no embedded captions. And in a broadcast's container, ffmpeg counts time from the
/// first of the streams that it uses, so the sound would lose its offset from the picture.
fn survives_a_pipe(stream: &Value, container: &Value) -> bool {
    let is_among = |value: &Value, starts: &[&str]| {
        starts.iter().any(|start| value.as_str().is_some_and(|name| name.starts_with(start)))
    };
    let has_alpha = is_among(&stream["pix_fmt"], &["yuva", "rgba", "argb", "bgra", "abgr", "gbrap", "ya", "pal8"]);
    let has_one_clock = is_among(&container["format_name"], &["mov", "matroska", "avi", "flv", "asf"]);
    has_one_clock && !has_alpha && stream["closed_captions"] != 1
}

/// A positive number that is written as `2.5`, `30000/1001` or `4:3`.
fn ratio(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal() && *ratio > 0.0)
}
