//! Copies everything but the picture from the source video to the output: sound, subtitles, cover art, attachments,
//! chapters and tags.
//!
//! A track is copied if the container can hold it, converted if possible, and otherwise left out with a warning.

use std::{ffi::OsString, fs};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use super::{Container, Family, Video, codec::Installed, process};
use crate::progress;

/// The tags and codecs of data tracks that are dropped without a warning, because they only repeat the chapters or
/// timecode, or describe the old encoding.
const REDUNDANT_DATA: [&str; 5] = ["text", "tmcd", "timed_id3", "mebx", "dvd_nav_packet"];

/// The ffmpeg arguments that carry the tracks over, for a command whose first input is the rendered frames and whose
/// second is the video.
#[derive(Default)]
pub struct Tracks {
    pub inputs: Vec<OsString>,
    pub options: Vec<OsString>,
    /// The arguments of a second ffmpeg output that writes nothing. Empty unless subtitles come from a live recording.
    pub null_output: Vec<String>,
    /// The temporary folder for cover art that has been extracted from the video.
    scratch: Option<TempDir>,
}

impl Tracks {
    pub fn plan(video: &Video, container: &Container, installed: &Installed) -> Result<Self> {
        if container.is_picture() {
            return Ok(Self::default());
        }
        let mut planner = Planner { video, container, installed, tracks: Self::default(), added: Added::default() };
        let decodable = if streams_of(video, "audio").next().is_some() { decodable_codecs()? } else { Vec::new() };
        for stream in streams_of(video, "audio") {
            planner.add_sound(stream, &decodable)?;
        }
        streams_of(video, "subtitle").for_each(|stream| planner.add_subtitles(stream));
        streams_of(video, "attachment").for_each(|stream| planner.add_attachment(stream));
        for stream in streams_of(video, "video").filter(|stream| stream["index"] != video.stream["index"]) {
            planner.add_cover(stream)?;
        }
        for stream in streams_of(video, "data") {
            if !["codec_tag_string", "codec_name"].iter().any(|key| REDUNDANT_DATA.contains(&text(&stream[key]))) {
                planner.leave_out(stream, "ffmpeg cannot carry data tracks over");
            }
        }
        planner.add_tags();
        Ok(planner.tracks)
    }
}

/// The inputs and tracks that have been added to the ffmpeg command so far.
#[derive(Default)]
struct Added {
    inputs: usize,
    /// The stream indices, in the source video, of the audio tracks that are kept.
    sounds: Vec<Value>,
    subtitles: usize,
    attachments: usize,
    covers: usize,
}

struct Planner<'a> {
    video: &'a Video,
    container: &'a Container,
    installed: &'a Installed,
    tracks: Tracks,
    added: Added,
}

impl Planner<'_> {
    fn add_sound(&mut self, stream: &Value, decodable: &[String]) -> Result<()> {
        let Self { container, video, .. } = *self;
        let codec = text(&stream["codec_name"]);
        let channels = stream["channels"].as_u64().unwrap_or(0);
        let sample_rate = text(&stream["sample_rate"]).parse().unwrap_or(0);
        let obstacle = if !decodable.iter().any(|name| name == codec) {
            Some("ffmpeg cannot decode it")
        } else if channels == 0 || sample_rate == 0 {
            Some("it has no sound at the start of the file")
        } else if container.family == Family::Flv && !self.added.sounds.is_empty() {
            Some(".flv holds one sound track; .mkv and .mp4 hold more")
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            self.leave_out(stream, obstacle);
            return Ok(());
        }

        // Files in other containers are often misnamed .mp4 or .webm, so a matching extension does not prove that the
        // codec fits.
        let is_same_kind = *container == video.container && !matches!(container.family, Family::Mp4 | Family::WebM);
        let can_change_format = is_same_kind || matches!(container.family, Family::TransportStream | Family::Hls);
        let reason_to_encode = if !is_same_kind && !container.holds_sound(codec, sample_rate) {
            Some(format!("{container} does not hold {codec}"))
        } else if video.is_live_recording && !can_change_format && changes_format(video, stream) {
            Some("its channels or its sample rate change".into())
        } else {
            None
        };
        let track = format!("a:{}", self.added.sounds.len());
        self.added.sounds.push(stream["index"].clone());
        self.add_option("-map", format!("1:{}", stream["index"]));
        match reason_to_encode {
            Some(reason) => self.encode_sound(stream, &track, channels, &reason)?,
            None => self.add_option(format!("-c:{track}"), "copy"),
        }
        Ok(())
    }

    fn encode_sound(&mut self, stream: &Value, track: &str, channels: u64, reason: &str) -> Result<()> {
        let encoders: &[&str] = match self.container.family {
            Family::Unknown => return Ok(()),
            Family::Matroska if text(&stream["codec_name"]).starts_with("pcm_") => &["flac"],
            Family::WebM | Family::Ogg => &["libopus", "libvorbis"],
            Family::BluRay | Family::Avi | Family::ProgramStream => &["ac3"],
            Family::WindowsMedia => &["wmav2"],
            _ => &["aac"],
        };
        let encoder = self.installed.first_of(encoders)?;
        let encoder = encoder.with_context(|| format!("its sound needs an ffmpeg with {}", encoders.join(" or ")))?;
        log::info!("{} is encoded again with {encoder}, since {reason}", self.describe(stream));
        self.add_option(format!("-c:{track}"), encoder);
        // `aresample=async=1` fills the gaps in a recording with silence, which keeps the audio in sync with the
        // picture.
        let mut filters = String::from("aresample=async=1");
        if matches!(encoder, "aac" | "libopus") {
            // Players support only the common channel layouts, and ffmpeg's default bit rate is audibly low.
            filters += ",aformat=channel_layouts=7.1|5.1|stereo|mono";
            self.add_option(format!("-b:{track}"), format!("{}k", 96 * channels.min(6)));
        }
        if encoder == "wmav2" {
            filters += ",aformat=channel_layouts=stereo|mono";
            self.add_option(format!("-b:{track}"), "192k");
        }
        self.add_option(format!("-filter:{track}"), filters);
        Ok(())
    }

    fn add_subtitles(&mut self, stream: &Value) {
        let codec = text(&stream["codec_name"]);
        let Some(encoder) = self.container.subtitle_encoder(codec) else {
            let is_held_by_matroska = Container::of("a.mkv".as_ref()).subtitle_encoder(codec).is_some();
            let remedy = if is_held_by_matroska { "; .mkv does" } else { "" };
            return self.leave_out(stream, &format!("{} does not hold it{remedy}", self.container));
        };
        if encoder != "copy" && matches!(codec, "ass" | "ssa") {
            log::warn!("{} loses its styles and positions; .mkv keeps them", self.describe(stream));
        }
        if self.added.subtitles == 0 {
            self.add_subtitle_input();
        }
        self.add_option("-map", format!("2:{}", stream["index"]));
        self.add_option(format!("-c:s:{}", self.added.subtitles), encoder);
        self.added.subtitles += 1;
    }

    /// Opens the video a second time, as input 2, for subtitles only. Before 7.0, ffmpeg reads an input ahead to its
    /// next subtitle, and would buffer all the pictures and audio on the way.
    fn add_subtitle_input(&mut self) {
        self.add_input(self.video.input());
        // ffmpeg derives a live recording's start time from the streams in use, so this input must also use the picture
        // and audio streams.
        if self.video.is_live_recording {
            let indices = self.added.sounds.iter().chain([&self.video.stream["index"]]);
            self.tracks.null_output.extend(indices.flat_map(|index| ["-map".into(), format!("2:{index}")]));
            self.tracks.null_output.extend(self.video.cut());
            self.tracks.null_output.extend(["-c", "copy", "-f", "null", "-"].map(String::from));
        }
    }

    fn add_attachment(&mut self, stream: &Value) {
        if self.container.family != Family::Matroska {
            return self.leave_out(stream, "only .mkv holds attachments");
        }
        self.add_option("-map", format!("1:{}", stream["index"]));
        self.added.attachments += 1;
    }

    /// Carries cover art over through a temporary file, because Matroska takes a cover only as an attachment, and
    /// trimming would drop a cover from MP4.
    fn add_cover(&mut self, stream: &Value) -> Result<()> {
        let kind = match text(&stream["codec_name"]) {
            _ if stream["disposition"]["attached_pic"] != 1 => Err("only the first picture track is drawn over"),
            _ if !matches!(self.container.family, Family::Mp4 | Family::Matroska) => {
                Err("only .mp4 and .mkv hold a cover")
            }
            "mjpeg" => Ok(("jpg", "image/jpeg")),
            "png" => Ok(("png", "image/png")),
            _ => Err("a cover must be a JPEG or a PNG"),
        };
        let Ok((extension, media_type)) = kind.inspect_err(|obstacle| self.leave_out(stream, obstacle)) else {
            return Ok(());
        };
        let mut command = process::ffmpeg();
        command.arg("-i").arg(&self.video.url).args(["-map", &format!("0:{}", stream["index"])]);
        command.args(["-c", "copy", "-frames:v", "1", "-f", "image2pipe", "pipe:1"]);
        let scratch = self.tracks.scratch.take().map_or_else(tempfile::tempdir, Ok)?;
        let path = self.tracks.scratch.insert(scratch).path().join(format!("{}.{extension}", stream["index"]));
        fs::write(&path, process::output_of(command)?)?;

        if self.container.family == Family::Matroska {
            let name = stream["tags"]["filename"].as_str().map_or(format!("cover.{extension}"), String::from);
            let metadata = format!("-metadata:s:t:{}", self.added.attachments);
            self.added.attachments += 1;
            self.add_option("-attach", path);
            self.add_option(&metadata, format!("mimetype={media_type}"));
            self.add_option(&metadata, format!("filename={name}"));
        } else {
            let input = self.add_input(vec!["-i".into(), path.into()]);
            self.added.covers += 1;
            self.add_option("-map", input.to_string());
            self.add_option(format!("-c:v:{}", self.added.covers), "copy");
            self.add_option(format!("-disposition:v:{}", self.added.covers), "attached_pic");
        }
        Ok(())
    }

    fn add_tags(&mut self) {
        let Self { container, video, .. } = *self;
        self.add_option("-map_metadata", "1");
        for key in ["language", "title", "timecode"] {
            if let Some(value) = video.stream["tags"][key].as_str() {
                self.add_option("-metadata:s:v:0", format!("{key}={value}"));
            }
        }
        let has_chapters = video.report["chapters"].as_array().is_some_and(|chapters| !chapters.is_empty());
        if has_chapters && !container.holds_chapters() {
            log::warn!("{}: its chapters are left out: {container} holds none", video.path.display());
        }
    }

    /// Adds an input to the ffmpeg command, and returns the input's index.
    fn add_input(&mut self, arguments: Vec<OsString>) -> usize {
        self.tracks.inputs.extend(arguments);
        self.added.inputs += 1;
        self.added.inputs + 1
    }

    fn add_option(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.tracks.options.extend([name.into(), value.into()]);
    }

    fn leave_out(&self, stream: &Value, reason: &str) {
        log::warn!("{} is left out: {reason}", self.describe(stream));
    }

    fn describe(&self, stream: &Value) -> String {
        let names = [&stream["tags"]["filename"], &stream["codec_name"], &stream["codec_tag_string"]];
        let name = names.into_iter().find_map(Value::as_str).unwrap_or_default();
        format!("{}: {} track {} ({name})", self.video.path.display(), text(&stream["codec_type"]), stream["index"])
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn streams_of<'a>(video: &'a Video, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    video.report["streams"].as_array().into_iter().flatten().filter(move |stream| stream["codec_type"] == kind)
}

fn decodable_codecs() -> Result<Vec<String>> {
    let listing = process::listing(&["-codecs"])?;
    let decodable = listing.lines().filter(|line| line.starts_with(" D"));
    Ok(decodable.filter_map(|line| line.split_whitespace().nth(1)).map(String::from).collect())
}

/// Whether an audio track changes its channels or sample rate midway. Most containers state the format once, so a copy
/// would be noise after the change. The test decodes the track with filter reinitialization off, which fails at a
/// change.
fn changes_format(video: &Video, stream: &Value) -> bool {
    let _spinner = progress::spinner("checking the sound");
    let mut command = process::ffmpeg();
    command.args(["-reinit_filter:a", "0"]);
    command.args(video.input()).args(video.cut());
    command.args(["-map", &format!("0:{}", stream["index"]), "-f", "null", "-"]);
    process::output_of(command).is_err()
}
