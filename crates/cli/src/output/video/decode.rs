//! Runs ffmpeg to decode a video's pictures.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::{Video, cannot_read, filters};
use crate::output::{Process, process};

impl Video {
    /// Fails if the video has no picture at the start time. Without this check, ffmpeg would wait for ever for a
    /// picture to draw over.
    pub fn check_first_picture(&self) -> Result<()> {
        let mut command = process::ffmpeg();
        command.args(self.input());
        let filters = format!("{},fps={}:start_time=0,scale=2:2", filters::timed_from(self.origin()), self.fps);
        command.args(["-map", "0:V:0", "-vf", &filters, "-frames:v", "1", "-f", "rawvideo", "pipe:1"]);
        self.ensure_picture(process::output_of(command).map(|picture| !picture.is_empty()))
    }

    /// Turns a failed or empty attempt to decode the first picture into an error that names the video.
    pub(in crate::output) fn ensure_picture(&self, was_found: Result<bool>) -> Result<()> {
        let was_found = was_found.with_context(|| cannot_read(&self.path))?;
        ensure!(was_found, "{}: it has no picture at --time {}", cannot_read(&self.path), self.start);
        Ok(())
    }

    /// Starts decoding the requested part to raw frames of one grey byte for each pixel, cropped to fill this size.
    pub(in crate::output) fn decode_grey(&self, [width, height]: [u32; 2]) -> Result<(Process, Box<dyn Read + Send>)> {
        let mut command = process::ffmpeg();
        let filling = format!(
            "scale={width}:{height}:force_original_aspect_ratio=increase:out_range=pc,format=gray,crop={width}:{height}"
        );
        let filters = format!("{},fps={}:start_time=0,{filling}", filters::timed_from(self.origin()), self.fps);
        command.args(self.input()).args(["-map", "0:V:0", "-vf", &filters, "-f", "rawvideo", "pipe:1"]);
        Process::start_reading(command)
    }

    /// Starts decoding at `start` seconds, to raw sRGB frames with alpha, at this size and the video's frame rate.
    pub fn decode_from(&self, start: f64, size: [u32; 2]) -> Result<(Process, Box<dyn Read + Send>)> {
        let mut command = process::ffmpeg();
        let seek = self.seek(start.max(0.0), 0.0);
        command.args(self.input_at(seek));
        let filters = self.in_srgb(seek.origin, size);
        command.args(["-map", "0:V:0", "-vf", &filters, "-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"]);
        Process::start_reading(command)
    }
}
