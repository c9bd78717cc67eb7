//! Writes rendered frames to image and video files.

mod atomic_file;
mod codec;
mod color;
mod compositor;
mod container;
mod encoder;
mod light;
mod overlay;
mod palette;
mod pictures;
mod pipe;
mod process;
mod storage;
pub mod subtitles;
mod tracks;
mod video;
mod yuv;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
pub use atomic_file::{AtomicFile, Interrupted, stop_if_interrupted};
use container::Container;
use multiplane_core::Frame;
pub use process::Process;
pub use video::Video;

use crate::{cli::BadUsage, painter::Painter};

/// The size, frame rate and encoding options that all frames of an output share.
#[derive(Clone, Copy, Debug)]
pub struct FrameSpec {
    pub size: [u32; 2],
    pub fps: f64,
    pub transparent: bool,
    /// The encoder's constant rate factor (CRF), which sets the video's quality.
    pub crf: Option<u8>,
}

/// A destination for rendered frames. A sink that is dropped before `finish` leaves no file behind.
pub trait Sink {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;

    /// Whether the sink needs no more frames, because the video under the frames has ended.
    fn is_full(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Raw,
    Png,
    Gif,
    Ffmpeg(Container),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let container = Container::of(path);
        Ok(match container.extension.as_str() {
            _ if path == Path::new("-") => Self::Raw,
            "png" => Self::Png,
            "gif" => Self::Gif,
            "" => bail!(BadUsage(format!("{} needs an extension, such as .png, .gif or .mp4", path.display()))),
            _ => Self::Ffmpeg(container),
        })
    }

    pub fn holds_alpha(&self) -> bool {
        !matches!(self, Self::Ffmpeg(container) if !container.holds_alpha())
    }

    pub fn is_still(&self) -> bool {
        match self {
            Self::Ffmpeg(container) => container.is_still(),
            other => *other == Self::Png,
        }
    }

    /// Limits `fps` to the highest frame rate that this format can hold, and warns if the rate was lowered.
    pub fn playable_fps(&self, fps: f64) -> f64 {
        let most = pictures::Gif::MAX_FPS;
        if *self != Self::Gif || fps <= most {
            return fps;
        }
        log::warn!("a GIF holds at most {most} frames a second, so it gets that many, not {fps:.0}");
        most
    }

    pub fn create(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        spec: FrameSpec,
        under: Option<&Video>,
    ) -> Result<Box<dyn Sink>> {
        if spec.crf.is_some() && !matches!(self, Self::Ffmpeg(_)) {
            bail!(codec::crf_has_no_effect());
        }
        Ok(match (self, under) {
            (Self::Raw, Some(_)) => bail!(BadUsage("--over needs a file to write to".into())),
            (Self::Raw, None) if io::stdout().is_terminal() => {
                bail!(BadUsage("-o - writes raw pixels; pipe them somewhere".into()))
            }
            (Self::Raw, None) => Box::new(io::stdout()),
            (Self::Png, None) => Box::new(pictures::Png::new(AtomicFile::new(path, inputs)?, spec)),
            (Self::Gif, None) => Box::new(pictures::Gif::new(AtomicFile::new(path, inputs)?, spec)?),
            _ => {
                let started = encoder::Encoder::start(path, inputs, spec, under);
                // Ctrl-C also kills any running ffmpeg, so an interruption is reported in preference to ffmpeg's error.
                Box::new(stop_if_interrupted().and(started)?)
            }
        })
    }
}

impl Sink for io::Stdout {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        Ok(self.write_all(painter.paint(frame)?)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.flush()?)
    }
}
