//! The source video of `--over`: its properties, and the ffmpeg arguments that read the requested part.

mod changes;
mod clock;
mod decode;
mod filters;
mod framing;
mod picture;
mod probe;
mod rate;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::{clock::Clock, framing::Framing, picture::Picture};
use super::Container;

const LONGEST_SECONDS: f64 = 1e6;
/// Seeks aim this many seconds early, and that preroll is then trimmed. An exact seek could land on the next keyframe,
/// or start the audio at the previous keyframe.
const PREROLL_SECONDS: f64 = 12.0;

#[derive(Clone)]
pub struct Video {
    /// The size at which a player shows the video: after rotation, with square pixels, and as reframed.
    pub shown_size: [u32; 2],
    pub fps: f64,
    pub(super) picture: Picture,
    pub(super) path: PathBuf,
    pub(super) url: OsString,
    /// The container format that the file's extension suggests.
    pub(super) container: Container,
    /// ffprobe's JSON report on the whole file. `stream` is the report's entry for the video stream.
    pub(super) report: Value,
    pub(super) stream: Value,
    /// Whether the container is a live-streaming format, in which timestamps can jump and the audio format can change.
    pub is_live_recording: bool,
    start: f64,
    seconds_asked: Option<f64>,
    /// The time at which the picture ends, if the file's metadata states it.
    stated_end: Option<f64>,
    /// The result of scanning the packet timestamps. Present only if the file's metadata is missing or unreliable.
    clock: Option<Clock>,
    framing: Option<Framing>,
}

/// The times, in seconds, that ffmpeg needs in order to seek to a requested start.
#[derive(Clone, Copy)]
struct Seek {
    /// The time in the file at which ffmpeg begins to read.
    target: f64,
    /// The seconds between `target` and the requested start.
    preroll: f64,
    /// The timestamp that the requested start has inside ffmpeg's filters.
    origin: f64,
}

impl Video {
    /// Probes a video far enough to read `duration` seconds from `start`. `fps` overrides the video's own frame rate.
    pub fn probe(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        Self::read(path, start, duration, fps).with_context(|| cannot_read(path))
    }

    fn read(path: &Path, start: f64, duration: Option<f64>, fps: Option<f64>) -> Result<Self> {
        ensure!(path.is_file(), "there is no such file");
        // The `file:` prefix stops ffmpeg from reading the file's name as an option or a URL.
        let mut url = OsString::from("file:");
        url.push(std::path::absolute(path)?);
        // Starting ffprobe costs as much as drawing thirty frames, so one run reads all that concerns the picture.
        let first_frames = ["-select_streams", "V:0", "-read_intervals", "%+#3", "-show_frames"];
        let mut report = probe::json(
            &url,
            &[first_frames.as_slice(), &["-show_streams", "-show_format", "-show_chapters"]].concat(),
        )?;
        let stream = report["streams"].get(0).context("it has no picture")?.clone();
        let picture = Picture::read(&stream, report["frames"].as_array().map_or(&[], Vec::as_slice))?;
        if report["format"]["nb_streams"] != 1 {
            report["streams"] = probe::json(&url, &["-show_streams"])?["streams"].take();
        }

        let format = &report["format"];
        let is_broadcast = probe::starts_with_any(&format["format_name"], &["mpeg"]);
        let is_live_recording = is_broadcast || is_flv(&report);
        // An MPEG broadcast stream states no duration, and ffprobe only estimates one from the timestamps at both ends.
        let stated_end = clock::stated_end(&stream, format).filter(|_| !is_broadcast);
        // A seek in a broadcast bisects the whole file, so a timestamp jump anywhere can mislead the seek, and the scan
        // must cover everything.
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
            framing: None,
        };
        let end = video.end();
        ensure!(start == 0.0 || start < end, "--time is {start} s, which is after its end at {end:.1} s");
        Ok(video)
    }

    /// Makes the video fill `size`, by cropping what does not fit, and then widens it by `bars`, which gives the widths
    /// of the left and right bar for a height.
    pub fn reframe(&mut self, size: Option<[u32; 2]>, bars: impl Fn(u32) -> [u32; 2]) {
        let filled = size.filter(|&size| size != self.shown_size);
        let [width, height] = filled.unwrap_or(self.shown_size);
        let bars = bars(height);
        if filled.is_some() || bars != [0; 2] {
            // Filters in 4:2:0 need even sides, and a picture that is scaled anyway may as well have them.
            let source = self.shown_size.map(|side| if filled.is_some() { side.next_multiple_of(2) } else { side });
            self.framing = Some(Framing { source, filled, bars });
            self.shown_size = [bars[0] + width + bars[1], height];
        }
    }

    /// The widths of the bars at the left and at the right.
    pub(super) fn bars(&self) -> [u32; 2] {
        self.framing.map_or([0; 2], |framing| framing.bars)
    }

    /// The same video without its [bars](Self::bars), for a caller that adds them itself.
    pub(super) fn without_bars(&self) -> Self {
        let ([left, right], [width, height]) = (self.bars(), self.shown_size);
        let framing = self.framing.map(|framing| Framing { bars: [0; 2], ..framing });
        Self { shown_size: [width - left - right, height], framing, ..self.clone() }
    }

    /// The output's size in stored pixels, and the width of such a pixel over its height.
    pub(super) fn stored_shape(&self) -> ([u32; 2], f64) {
        if self.framing.is_some() {
            (self.shown_size, 1.0)
        } else {
            (self.picture.stored_size, self.picture.pixel_aspect)
        }
    }

    fn end(&self) -> f64 {
        self.clock.map(|clock| clock.end).or(self.stated_end).unwrap_or(LONGEST_SECONDS)
    }

    /// The length in seconds of the part of the video that is drawn over, as far as the probe could tell.
    pub fn seconds(&self) -> f64 {
        self.max_seconds().min(self.end() - self.start)
    }

    fn max_seconds(&self) -> f64 {
        self.seconds_asked.map_or(LONGEST_SECONDS, |seconds| seconds.max(1.0 / self.fps))
    }

    /// An upper bound on the frames that ffmpeg will read. A file can be longer than its metadata says, so only the
    /// decoder knows the real end.
    pub fn max_frames(&self) -> u64 {
        (self.max_seconds() * self.fps).ceil() as u64 + 2
    }

    pub(super) fn is_rotated(&self) -> bool {
        self.picture.is_rotated
    }

    fn has_jumps(&self) -> bool {
        self.clock.is_some_and(|clock| clock.jumps > 0)
    }

    /// Whether the video can be decoded by one ffmpeg process and encoded by another with nothing lost. Raw pictures
    /// carry no closed captions, and both processes must agree on the timestamps.
    pub(super) fn survives_a_pipe(&self) -> bool {
        self.has_one_clock() && !self.has_jumps() && !self.picture.has_captions
    }

    /// Whether ffmpeg uses this container's timestamps unchanged. In other containers, ffmpeg counts time from the
    /// earliest stream in use, and treats a large offset as a discontinuity.
    fn has_one_clock(&self) -> bool {
        probe::starts_with_any(&self.report["format"]["format_name"], &["mov", "matroska", "avi", "flv", "asf"])
    }

    fn seek(&self, start: f64, usual_preroll: f64) -> Seek {
        // If timestamps jump, one time can name several places in the file, so the video is read from its beginning.
        let preroll = if self.has_jumps() { start } else { start.min(usual_preroll) };
        // From 7.0, ffmpeg does not shift converted subtitles to the start of a cut, so the input's timestamps are
        // shifted instead where possible.
        Seek { target: start - preroll, preroll, origin: if self.has_one_clock() { 0.0 } else { preroll } }
    }

    /// The timestamp of the requested start, in an ffmpeg command that reads [`Self::input`].
    pub(super) fn origin(&self) -> f64 {
        self.seek(self.start, PREROLL_SECONDS).origin
    }

    /// The ffmpeg arguments that open the video, seeking to a little before the requested start.
    pub(super) fn input(&self) -> Vec<OsString> {
        self.input_at(self.seek(self.start, PREROLL_SECONDS))
    }

    fn input_at(&self, Seek { target, preroll, origin }: Seek) -> Vec<OsString> {
        let mut options = String::new();
        if target > 0.0 {
            options += &format!(" -ss {target:.6}");
        }
        // An accurate seek would drop every frame before time 0, including a frame that is still showing at time 0.
        if origin < preroll {
            options += &format!(" -noaccurate_seek -itsoffset {:.6}", origin - preroll);
        }
        // ffmpeg repairs restarting FLV timestamps only with the live_flv demuxer. The large threshold stops it from
        // also closing real gaps.
        if self.has_jumps() && is_flv(&self.report) {
            options += &format!(" -f live_flv -dts_delta_threshold {LONGEST_SECONDS}");
        }
        // Reinitializing the filters at a change of size would reset their timestamps, so it is turned off. The filters
        // here cope with such a change, but ffmpeg's automatic rotation filters do not.
        if !self.picture.is_rotated {
            options += " -reinit_filter:v 0";
        }
        options.split_whitespace().chain(["-i"]).map(OsString::from).chain([self.url.clone()]).collect()
    }

    /// The ffmpeg output options that trim the preroll, and everything after the requested part.
    pub(super) fn cut(&self) -> Vec<String> {
        let start = (self.start > 0.0).then(|| ("-ss", self.origin()));
        let length = self.seconds_asked.map(|_| ("-t", self.max_seconds()));
        start.into_iter().chain(length).flat_map(|(option, seconds)| [option.into(), format!("{seconds:.6}")]).collect()
    }
}

fn is_flv(report: &Value) -> bool {
    probe::starts_with_any(&report["format"]["format_name"], &["flv", "live_flv"])
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the video {}", path.display())
}
