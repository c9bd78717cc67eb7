//! Every other format, through ffmpeg.

use std::{
    io::{self, Read, Write},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use anyhow::{Result, anyhow, bail};
use multiplane_core::Frame;

use super::{
    AtomicFile, Container, FrameSpec, Sink, Video, color::Colors, compositor::Compositor, overlay::Overlay, pipe,
};
use crate::painter::Painter;

/// A running ffmpeg, stopped when dropped.
pub struct Process {
    pub child: Child,
    stderr_reader: Option<JoinHandle<String>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        let mut child = command.stderr(Stdio::piped()).spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("this needs {program}, which is not on the PATH; install ffmpeg")
            }
            _ => anyhow!("cannot run {program}: {error}"),
        })?;
        // If nothing read its stderr, the pipe would fill up and stall it. The start is kept for the error message.
        let stderr_reader = child.stderr.take().map(|mut stderr| {
            thread::spawn(move || {
                let mut first = Vec::new();
                let _ = (&mut stderr)
                    .take(600)
                    .read_to_end(&mut first)
                    .and_then(|_| io::copy(&mut stderr, &mut io::sink()));
                String::from_utf8_lossy(&first).lines().map(str::trim).collect::<Vec<_>>().join("; ")
            })
        });
        Ok(Self { child, stderr_reader })
    }

    /// Starts one that writes raw pictures to its output, and returns the other end of that.
    pub fn start_decoder(mut command: Command) -> Result<(Self, Box<dyn Read + Send>)> {
        let (pictures, output) = pipe::from_ffmpeg()?;
        Ok((Self::start(keep_memory(&mut command).stdin(Stdio::null()).stdout(output))?, Box::new(pictures)))
    }

    pub fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if !status.success() {
            let said = self.stderr_reader.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
            bail!("ffmpeg failed ({status}): {said}");
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// Otherwise glibc gives the memory of each picture back to the system, and takes it again page by page.
fn keep_memory(command: &mut Command) -> &mut Command {
    command.env("MALLOC_MMAP_THRESHOLD_", (32 << 20).to_string()).env("MALLOC_TRIM_THRESHOLD_", (256 << 20).to_string())
}

pub struct Encoder {
    // Fields are dropped in order. This one is first so that ffmpeg has stopped before its draft and pictures go.
    process: Process,
    file: AtomicFile,
    compositor: Option<Compositor>,
    full: bool,
}

impl Encoder {
    pub fn start(file: AtomicFile, container: &Container, spec: FrameSpec, under: Option<&Video>) -> Result<Self> {
        let [width, height] = spec.size;
        let mut command = Command::new("ffmpeg");
        let overlay = under.map(|video| Overlay::new(video, container));
        let compositor = overlay.as_ref().and_then(Overlay::compositor).transpose()?;
        if let (Some(video), None) = (under, &compositor) {
            video.check_first_picture()?;
        }
        let pixel_format = if compositor.is_some() { "yuv420p" } else { "rgba" };
        command.args(["-v", "error", "-nostdin", "-y", "-f", "rawvideo", "-pix_fmt", pixel_format]);
        command.args(["-s", &format!("{width}x{height}"), "-framerate", &spec.fps.to_string(), "-i", "pipe:0"]);
        match overlay {
            Some(overlay) => overlay.add_to(&mut command),
            None => {
                add_pixel_options(&mut command, container, spec);
                command.args(container.options(false));
            }
        }
        if let Some(crf) = spec.crf {
            // With any bit rate, VP9 would take that as a ceiling.
            command.args(["-crf", &crf.to_string(), "-b:v", "0"]);
        }
        // Naming only the draft, from its own folder, means that ffmpeg never interprets any part of the user's path.
        command.current_dir(file.draft().with_file_name("")).arg(file.draft().file_name().unwrap_or_default());
        let process = Process::start(keep_memory(&mut command).stdin(Stdio::piped()).stdout(Stdio::null()));
        let process = process.map_err(|error| file.failed(error))?;
        process.child.stdin.iter().for_each(pipe::widen);
        Ok(Self { process, file, compositor, full: false })
    }
}

/// How to store our frames when there is no video under them.
fn add_pixel_options(command: &mut Command, container: &Container, spec: FrameSpec) {
    let in_yuv = |pixel_format: &str| {
        let size = spec.size.map(|side| side.max(2));
        let encoding = Colors::rgb().encoding(size[1], !container.has_old_codec());
        let scaling = Colors::rgb().scale_to_yuv(size, encoding.matrix);
        format!("{scaling},format={pixel_format},{}{}", container.cropping(size), encoding.tagging)
    };
    match container.extension() {
        "mov" if spec.transparent => command.args(["-c:v", "qtrle"]),
        "mkv" if spec.transparent => command.args(["-c:v", "ffv1"]),
        "webm" if spec.transparent => command.args(["-vf", &in_yuv("yuva420p")]),
        extension if container.has_modern_codec() || container.has_old_codec() => {
            if spec.transparent {
                log::warn!(".{extension} has no transparency; .mov, .webm and .mkv do");
            }
            // Browsers play nothing but 4:2:0.
            command.args(["-vf", &in_yuv("yuv420p")])
        }
        _ => command,
    };
}

impl Sink for Encoder {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let Some(stdin) = &mut self.process.child.stdin else { return Ok(()) };
        // ffmpeg stops reading when it has failed or has all that it needs. Its exit status says which.
        self.full = match &mut self.compositor {
            Some(compositor) => {
                !compositor.decode().map_err(|error| self.file.failed(error))? || {
                    compositor.draw(frame, painter)?;
                    compositor.send(stdin).is_err()
                }
            }
            None => stdin.write_all(painter.paint(frame)?).is_err(),
        };
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.full
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let ended = self.process.wait().map_err(|error| self.file.failed(error));
        super::stop_if_interrupted().and(ended)?;
        self.file.commit()
    }
}
