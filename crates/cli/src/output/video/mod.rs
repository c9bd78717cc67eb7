//! A video to draw over: what it is like, and how ffmpeg reads the part that was asked for.

mod changes;
mod clock;
mod filters;
mod picture;
mod probe;
mod rate;

use std::{
    ffi::OsString,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::{clock::Clock, picture::Picture};
use super::{
    container::Container,
    process::{self, Process},
};

const LONGEST_SECONDS: f64 = 1e6;
/// A seek can land on the keyframe after, or start the sound at the one before. So a seek aims this much early, and
/// that preroll is cut off.
const PREROLL_SECONDS: f64 = 12.0;

#[derive(Clone)]
pub struct Video {
    /// The size as a player shows it: upright, with square pixels.
    pub shown_size: [u32; 2],
    pub fps: f64,
    pub(super) picture: Picture,
    pub(super) path: PathBuf,
    pub(super) url: OsString,
    /// The kind of file that the name suggests.
    pub(super) container: Container,
    /// ffprobe's report on the whole file, and the part of it on the picture's track.
    pub(super) report: Value,
    pub(super) stream: Value,
    /// Whether the container is one for live streams, whose clock can jump and whose sound can change form.
    pub(super) is_live_recording: bool,
    start: f64,
    seconds_asked: Option<f64>,
    /// When the picture ends, if the file says.
    stated_end: Option<f64>,
    /// What the packets showed, where the file's own word cannot be trusted.
    clock: Option<Clock>,
}

/// How ffmpeg gets to a start, in seconds.
#[derive(Clone, Copy)]
struct Seek {
    /// Where in the file ffmpeg begins to read.
    target: f64,
    /// How long before the start that is.
    preroll: f64,
    /// The time that the start has in ffmpeg's filters.
    origin: f64,
}

impl Video {
    /// Finds out enough to read from `start` for `duration`. `fps` takes the place of the video's own rate.
    pub fn probe(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        Self::read(path, start, duration, fps).with_context(|| cannot_read(path))
    }

    fn read(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        ensure!(path.is_file(), "there is no such file");
        // With the protocol named, nothing in the name can be taken for an option or an address.
        let mut url = OsString::from("file:");
        url.push(std::path::absolute(path)?);
        let report = probe::json(&url, &["-show_streams", "-show_format", "-show_chapters"])?;
        let is_picture =
            |stream: &&Value| stream["codec_type"] == "video" && stream["disposition"]["attached_pic"] != 1;
        let stream = report["streams"].as_array().and_then(|streams| streams.iter().find(is_picture));
        let stream = stream.context("it has no picture")?.clone();
        let picture = Picture::read(&url, &stream)?;

        let format = &report["format"];
        let is_broadcast = probe::is_among(&format["format_name"], &["mpeg"]);
        let is_live_recording = is_broadcast || is_flv(&report);
        // A broadcast states no length; ffprobe only estimates one from the timestamps at both ends.
        let stated_end = clock::stated_end(&stream, format).filter(|_| !is_broadcast);
        // A seek in a broadcast bisects the whole file, so a jump anywhere can lead it astray.
        let may_stop_early = !is_broadcast || start <= PREROLL_SECONDS;
        let horizon = duration.filter(|_| may_stop_early).map_or(LONGEST_SECONDS, |seconds| start + seconds + 1.0);
        let clock = (is_live_recording || stated_end.is_none())
            .then(|| Clock::scan(&url, &stream, format, is_broadcast, horizon))
            .transpose()?;
        let own_rate = || rate::of(&url, &stream, stated_end.filter(|_| !is_live_recording), picture.is_interlaced);

        let video = Self {
            shown_size: picture.shown_size(),
            fps: fps.unwrap_or_else(own_rate),
            picture,
            path: path.into(),
            container: Container::of(path),
            url,
            report,
            stream,
            is_live_recording,
            start,
            seconds_asked: duration,
            stated_end,
            clock,
        };
        ensure!(start == 0.0 || start < video.end(), "it has no picture at --time {start}, which is after its end");
        Ok(video)
    }

    /// Whether a probe with no duration could find jumps in the clock that a shorter probe has missed.
    pub fn can_hide_jumps(&self) -> bool {
        self.is_live_recording
    }

    /// Without a first picture, ffmpeg would wait for ever for something to draw over.
    pub fn check_first_picture(&self) -> Result<()> {
        let mut command = process::ffmpeg();
        command.args(self.input());
        let filters = format!("{},fps={}:start_time=0,scale=2:2", filters::timed_from(self.origin()), self.fps);
        command.args(["-map", "0:V:0", "-vf", &filters, "-frames:v", "1", "-f", "rawvideo", "pipe:1"]);
        self.ensure_picture(process::output_of(command).map(|picture| !picture.is_empty()))
    }

    /// Takes the outcome of decoding the first picture: whether there was one.
    pub(super) fn ensure_picture(&self, was_found: Result<bool>) -> Result<()> {
        let was_found = was_found.with_context(|| cannot_read(&self.path))?;
        ensure!(was_found, "{}: it has no picture at --time {}", cannot_read(&self.path), self.start);
        Ok(())
    }

    /// Starts to decode from a moment, to sRGB frames of this size with alpha, at the video's rate.
    pub fn decode_from(&self, start: f64, size: [u32; 2]) -> Result<(Process, Box<dyn Read + Send>)> {
        let mut command = process::ffmpeg();
        let seek = self.seek(start.max(0.0), 0.0);
        command.args(self.input_at(seek));
        let filters = self.in_srgb(seek.origin, size);
        command.args(["-map", "0:V:0", "-vf", &filters, "-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"]);
        Process::start_reading(command)
    }

    fn end(&self) -> f64 {
        self.clock.map(|clock| clock.end).or(self.stated_end).unwrap_or(LONGEST_SECONDS)
    }

    /// The length of the part that is drawn over, as far as it is known.
    pub fn seconds(&self) -> f64 {
        self.most_seconds().min(self.end() - self.start)
    }

    fn most_seconds(&self) -> f64 {
        self.seconds_asked.map_or(LONGEST_SECONDS, |seconds| seconds.max(1.0 / self.fps))
    }

    /// More frames than ffmpeg will take. A file can be longer than it says, so only the decoder knows where it ends.
    pub fn most_frames(&self) -> u64 {
        (self.most_seconds() * self.fps).ceil() as u64 + 2
    }

    fn has_jumps(&self) -> bool {
        self.clock.is_some_and(|clock| clock.jumps > 0)
    }

    /// Whether the pictures can be decoded by one ffmpeg and encoded by another, with nothing lost. Raw pictures have no
    /// embedded captions, and the two processes must agree on the time.
    pub(super) fn survives_a_pipe(&self) -> bool {
        self.has_one_clock() && !self.has_jumps() && !self.picture.has_captions
    }

    /// Whether ffmpeg takes the container's timestamps as they are. In other containers, it counts time from the first of
    /// the streams that it uses, and takes a large offset for a jump.
    fn has_one_clock(&self) -> bool {
        probe::is_among(&self.report["format"]["format_name"], &["mov", "matroska", "avi", "flv", "asf"])
    }

    fn seek(&self, start: f64, usual_preroll: f64) -> Seek {
        // Where the clock jumps, a time names more than one place in the file, so the video is read from its beginning.
        let preroll = if self.has_jumps() { start } else { start.min(usual_preroll) };
        // From 7.0, ffmpeg does not move converted subtitles to the start of a cut, so the input is moved where it can be.
        Seek { target: start - preroll, preroll, origin: if self.has_one_clock() { 0.0 } else { preroll } }
    }

    /// The time that the start of the part asked for has in a command that reads [`Self::input`].
    pub(super) fn origin(&self) -> f64 {
        self.seek(self.start, PREROLL_SECONDS).origin
    }

    /// The arguments that open the video a little before the part asked for.
    pub(super) fn input(&self) -> Vec<OsString> {
        self.input_at(self.seek(self.start, PREROLL_SECONDS))
    }

    fn input_at(&self, Seek { target, preroll, origin }: Seek) -> Vec<OsString> {
        let mut options = String::new();
        if target > 0.0 {
            options += &format!(" -ss {target:.6}");
        }
        // An accurate seek would drop all before time 0, with any picture that is held over that time.
        if origin < preroll {
            options += &format!(" -noaccurate_seek -itsoffset {:.6}", origin - preroll);
        }
        // ffmpeg joins up a clock that restarts only in a live format. The threshold leaves gaps as they are.
        if self.has_jumps() && is_flv(&self.report) {
            options += &format!(" -f live_flv -dts_delta_threshold {LONGEST_SECONDS}");
        }
        // Rebuilding the filters at a change of size would lose their place in time. Our filters cope with such a
        // change, though those that ffmpeg adds to turn a picture upright do not.
        if !self.picture.is_rotated {
            options += " -reinit_filter:v 0";
        }
        options.split_whitespace().chain(["-i"]).map(OsString::from).chain([self.url.clone()]).collect()
    }

    /// The output options that cut off the preroll, and all that follows the part asked for.
    pub(super) fn cut(&self) -> Vec<String> {
        let start = (self.start > 0.0).then(|| ("-ss", self.origin()));
        let length = self.seconds_asked.map(|_| ("-t", self.most_seconds()));
        start.into_iter().chain(length).flat_map(|(option, seconds)| [option.into(), format!("{seconds:.6}")]).collect()
    }
}

fn is_flv(report: &Value) -> bool {
    probe::is_among(&report["format"]["format_name"], &["flv", "live_flv"])
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the video {}", path.display())
}
