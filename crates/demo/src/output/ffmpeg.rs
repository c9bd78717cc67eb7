//! Every other format, through ffmpeg.

use std::{
    io::{self, Read, Write},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use anyhow::{Result, anyhow, bail};

use super::{Shape, Sink, Staged, Video, yuva::Converter};
use crate::terminal;

/// A running ffmpeg, stopped when dropped.
pub(super) struct Process {
    pub child: Child,
    complaints: Option<JoinHandle<String>>,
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
        // An unread pipe would fill up and stall it.
        let complaints = child.stderr.take().map(|mut stderr| {
            thread::spawn(move || {
                let mut first = Vec::new();
                let _ = (&mut stderr)
                    .take(600)
                    .read_to_end(&mut first)
                    .and_then(|_| io::copy(&mut stderr, &mut io::sink()));
                String::from_utf8_lossy(&first).lines().map(str::trim).collect::<Vec<_>>().join("; ")
            })
        });
        Ok(Self { child, complaints })
    }

    pub fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if !status.success() {
            let said = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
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

pub struct Encoder {
    // It comes first so that ffmpeg has stopped before the draft is deleted.
    process: Process,
    file: Staged,
    converter: Option<Converter>,
    full: bool,
}

impl Encoder {
    pub fn start(file: Staged, extension: &str, still: bool, shape: Shape, under: Option<&Video>) -> Result<Self> {
        let [width, height] = shape.size;
        let mut command = Command::new("ffmpeg");
        let matrix = under.and_then(|video| video.matrix_to_convert_with(extension, still));
        let converter = matrix.map(|matrix| Converter::new(matrix, shape.size));
        let pixel_format = if converter.is_some() { "yuva420p" } else { "rgba" };
        command.args(["-v", "error", "-nostdin", "-y", "-f", "rawvideo", "-pix_fmt", pixel_format]);
        command.args(["-s", &format!("{width}x{height}"), "-framerate", &shape.fps.to_string(), "-i", "pipe:0"]);
        match under {
            Some(video) => video.add_to(&mut command, extension, still),
            None if still => {}
            None => drop(command.args(video_options(extension, shape)).args(codec_options(extension))),
        }
        command.args(["-frames:v", "1", "-update", "1"].iter().filter(|_| still));
        // Naming only the draft, from its own folder, means that ffmpeg never interprets any part of the user's path.
        command.current_dir(file.draft().with_file_name("")).arg(file.draft().file_name().unwrap_or_default());
        let process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::null()));
        let process = process.map_err(|error| file.failed(error))?;
        // Through a pipe of the usual size, each frame would take a hundred turns of the two processes.
        #[cfg(target_os = "linux")]
        let _ = process.child.stdin.as_ref().map(|pipe| nix::fcntl::fcntl(pipe, nix::fcntl::F_SETPIPE_SZ(1 << 20)));
        Ok(Self { process, file, converter, full: false })
    }
}

/// Where ffmpeg's own choice is not what anyone wants.
pub(super) fn codec_options(extension: &str) -> &'static [&'static str] {
    match extension {
        // These stand in for a GIF, which repeats.
        "webp" => &["-loop", "0"],
        "apng" => &["-plays", "0"],
        // It would take a codec of the last century, or one at 200 kilobits a second.
        "flv" | "ts" => &["-c:v", "h264"],
        "avi" | "mpg" | "mpeg" | "wmv" => &["-q:v", "2"],
        _ => &[],
    }
}

fn video_options(extension: &str, shape: Shape) -> Vec<&'static str> {
    // Left alone, ffmpeg converts with the old television matrix and does not say so, and players then shift the colours.
    const BT709: [&str; 8] = [
        "-vf",
        "scale=out_color_matrix=bt709",
        "-colorspace",
        "bt709",
        "-color_primaries",
        "bt709",
        "-color_trc",
        "bt709",
    ];
    let subsampled = if shape.size.iter().all(|side| side.is_multiple_of(2)) { "yuv420p" } else { "yuv444p" };
    match extension {
        "mov" if shape.transparent => vec!["-c:v", "qtrle"],
        "mkv" if shape.transparent => vec!["-c:v", "ffv1"],
        "webm" if shape.transparent => [&["-pix_fmt", "yuva420p"], &BT709[..]].concat(),
        "mp4" | "m4v" | "mov" | "mkv" | "webm" | "flv" | "ts" => {
            if shape.transparent {
                terminal::say("warning", format!(".{extension} has no transparency; .mov, .webm and .mkv do"));
            }
            [&["-pix_fmt", subsampled], &BT709[..]].concat()
        }
        _ => Vec::new(),
    }
}

impl Sink for Encoder {
    fn write(&mut self, pixels: &[u8]) -> Result<()> {
        let pixels = self.converter.as_mut().map_or(pixels, |converter| converter.convert(pixels));
        // It stops reading when it has failed or has all that it needs. Its exit status says which.
        self.full = self.process.child.stdin.as_mut().is_none_or(|stdin| stdin.write_all(pixels).is_err());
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
