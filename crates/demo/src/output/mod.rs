//! Pictures and clips on their way out.

mod ffmpeg;
mod pictures;
mod staged;
mod video;
mod yuva;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
pub use staged::{Interrupted, Staged, stop_if_interrupted};
pub use video::Video;

use crate::cli::BadUsage;

/// What every frame of an output has in common.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub size: [u32; 2],
    pub fps: f64,
    pub transparent: bool,
}

/// Takes frames of straight RGBA. Dropped before it is finished, it leaves no file behind.
pub trait Sink {
    fn write(&mut self, pixels: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;

    /// Whether the video that the frames go over has ended.
    fn is_full(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Raw,
    Png,
    Gif,
    /// The extension, in lower case.
    Ffmpeg(String),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            _ if path == Path::new("-") => Self::Raw,
            "png" => Self::Png,
            "gif" => Self::Gif,
            "" => bail!(BadUsage(format!("{} needs an extension, such as .png, .gif or .mp4", path.display()))),
            _ => Self::Ffmpeg(extension),
        })
    }

    pub fn is_still(&self) -> bool {
        match self {
            Self::Ffmpeg(extension) => {
                ["jpg", "jpeg", "bmp", "tif", "tiff", "tga", "ppm", "qoi"].contains(&&**extension)
            }
            other => *other == Self::Png,
        }
    }

    pub fn create(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        shape: Shape,
        under: Option<&Video>,
    ) -> Result<Box<dyn Sink>> {
        let extension = match (self, under) {
            (Self::Raw, Some(_)) => bail!(BadUsage("--over needs a file to write to".into())),
            (Self::Raw, None) if io::stdout().is_terminal() => {
                bail!(BadUsage("-o - writes raw pixels; pipe them somewhere".into()))
            }
            (Self::Raw, None) => return Ok(Box::new(io::stdout())),
            (Self::Png, None) => return Ok(Box::new(pictures::Png::new(Staged::new(path, inputs)?, shape))),
            (Self::Gif, None) => return Ok(Box::new(pictures::Gif::new(Staged::new(path, inputs)?, shape)?)),
            (Self::Png, Some(_)) => "png",
            (Self::Gif, Some(_)) => "gif",
            (Self::Ffmpeg(extension), _) => extension,
        };
        Ok(Box::new(ffmpeg::Encoder::start(Staged::new(path, inputs)?, extension, self.is_still(), shape, under)?))
    }
}

impl Sink for io::Stdout {
    fn write(&mut self, pixels: &[u8]) -> Result<()> {
        Ok(self.write_all(pixels)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.flush()?)
    }
}
