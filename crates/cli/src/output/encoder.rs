//! The sink for every format that ffmpeg encodes.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use multiplane_core::Frame;

use super::{
    AtomicFile, Container, Family, FrameSpec, Process, Sink, Video, codec, color, compositor::Compositor,
    overlay::Overlay, pipe, process, storage::Storage, tracks::Tracks,
};
use crate::{cli::EncodingFlags, painter::Painter};

pub struct Encoder {
    // Fields are dropped in order. The process is first, so that ffmpeg stops before its files and buffers are freed.
    process: Process,
    _tracks: Option<Tracks>,
    file: AtomicFile,
    container: Container,
    compositor: Option<Compositor>,
    under: Option<Video>,
    advice_on_hardware: Option<String>,
    is_full: bool,
    /// The time spent waiting for the encoder to take pictures.
    waited: Duration,
}

impl Encoder {
    pub fn start(
        path: &Path,
        inputs: &[PathBuf],
        spec: FrameSpec,
        under: Option<&Video>,
        flags: &EncodingFlags,
    ) -> Result<Self> {
        let container = Container::of(path);
        let file = AtomicFile::new(path, inputs)?;
        let cannot_write = || format!("cannot write {}", path.display());
        let installed = codec::Installed::default();
        let needs = under
            .map_or(codec::Needs { alpha: spec.transparent, ..codec::Needs::default() }, |video| video.picture.needs());
        let encoder = codec::VideoEncoder::choose(&container, needs, flags, &installed).with_context(cannot_write)?;

        let overlay = under.map(|video| Overlay::new(video, &container, &encoder));
        let compositor = overlay.as_ref().and_then(Overlay::compositor).transpose()?;
        let mut command = process::ffmpeg();
        let [width, height] = spec.size;
        let pixel_format = if compositor.is_some() { "yuv420p" } else { "rgba" };
        command.args(["-y", "-progress", "pipe:2", "-f", "rawvideo", "-pix_fmt", pixel_format]);
        command.args(["-s", &format!("{width}x{height}"), "-framerate", &spec.fps.to_string(), "-i", "pipe:0"]);

        let mut tracks = None;
        if let (Some(video), Some(overlay)) = (under, overlay) {
            if compositor.is_none() {
                video.check_first_picture()?;
            }
            video.report_changes(&container, &encoder);
            let planned = tracks.insert(Tracks::plan(video, &container, &installed).with_context(cannot_write)?);
            command.args(video.input()).args(&planned.inputs);
            overlay.add_to(&mut command);
            command.args(&planned.options);
        } else {
            add_pixel_filters(&mut command, &container, &encoder, spec);
        }
        encoder.add_to(&mut command, &container, under.map_or(&[], |video| &video.picture.mastering));
        container.add_output(&mut command, &file.draft, &file.destination);
        command.args(tracks.iter().flat_map(|tracks| &tracks.null_output));

        let process = Process::start(command.stdin(Stdio::piped())).with_context(cannot_write)?;
        process.child.stdin.iter().for_each(pipe::widen);
        Ok(Self {
            process,
            _tracks: tracks,
            file,
            container,
            compositor,
            under: under.cloned(),
            advice_on_hardware: encoder.advice_on_hardware(),
            is_full: false,
            waited: Duration::ZERO,
        })
    }

    fn check_last_line(&self) -> Result<()> {
        let Some(last_line) = self.container.last_line() else { return Ok(()) };
        match fs::read(&self.file.draft) {
            Ok(playlist) if playlist.trim_ascii_end().ends_with(last_line.as_bytes()) => Ok(()),
            Ok(_) => Err(self.file.failed("ffmpeg did not finish the playlist; the disk may be full")),
            Err(error) => Err(self.file.failed(error)),
        }
    }
}

/// Adds the filters that convert rendered frames to the output's pixel format, when there is no video under the frames.
fn add_pixel_filters(command: &mut Command, container: &Container, encoder: &codec::VideoEncoder, spec: FrameSpec) {
    if spec.transparent && !container.holds_alpha() {
        log::warn!("{container} has no transparency; .mov, .webm and .mkv do");
    }
    if !(container.is_picture() || container.family == Family::Unknown || encoder.takes_rgba) {
        let storage = Storage::new(spec.size, &color::Colors::rgb(), spec.transparent, container, encoder);
        let scaling = color::Colors::rgb().scale_to_yuv(&color::scale(spec.size), storage.encoding.matrix);
        command.args(["-vf", &format!("{scaling},{}", storage.finishing())]);
    }
}

impl Sink for Encoder {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let Some(stdin) = &mut self.process.child.stdin else { return Ok(()) };
        let drawn;
        let sent = match &mut self.compositor {
            Some(compositor) => {
                self.is_full = !compositor.decode().map_err(|error| self.file.failed(error))?;
                if self.is_full {
                    return Ok(());
                }
                compositor.draw(frame, painter)?;
                drawn = Instant::now();
                compositor.send(stdin)
            }
            None => {
                let pixels = painter.paint(frame)?;
                drawn = Instant::now();
                stdin.write_all(pixels)
            }
        };
        self.waited += drawn.elapsed();
        // A failed write means that ffmpeg has either failed or read all that it needs. `finish` finds out which.
        self.is_full = sent.is_err();
        Ok(())
    }

    fn time_in_encoder(&self) -> Option<Duration> {
        (!self.container.is_still()).then_some(self.waited)
    }

    fn is_full(&self) -> bool {
        self.is_full
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let ended = self.process.wait().map_err(|error| match &self.advice_on_hardware {
            Some(advice) if self.process.log.frames.unwrap_or(0) == 0 => self.file.failed(format!("{error}. {advice}")),
            _ => self.file.failed(error),
        });
        super::stop_if_interrupted().and(ended)?;
        self.check_last_line()?;
        if let Some(video) = self.under.as_ref().filter(|_| !self.container.is_still()) {
            let decoder = self.compositor.as_ref().map_or(&self.process, |compositor| &compositor.decoder);
            video.report_damage(self.process.log.frames, decoder.log.last_error());
        }
        self.file.commit()
    }
}
