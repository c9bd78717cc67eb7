//! Pictures and clips on their way out.

mod ffmpeg;
mod pictures;
mod staged;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
pub use staged::{Interrupted, Staged, stop_if_interrupted};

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

    pub fn create(&self, path: &Path, inputs: &[PathBuf], shape: Shape) -> Result<Box<dyn Sink>> {
        Ok(match self {
            Self::Raw if io::stdout().is_terminal() => {
                bail!(BadUsage("-o - writes raw pixels; pipe them somewhere".into()))
            }
            Self::Raw => Box::new(io::stdout()),
            Self::Png => Box::new(pictures::Png::new(Staged::new(path, inputs)?, shape)),
            Self::Gif => Box::new(pictures::Gif::new(Staged::new(path, inputs)?, shape)?),
            Self::Ffmpeg(extension) => {
                Box::new(ffmpeg::Encoder::start(Staged::new(path, inputs)?, extension, self.is_still(), shape)?)
            }
        })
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
