//! Chooses the output format from a file's name, and creates the sink for that format.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    AtomicFile, Container, FrameSpec, Sink, Video, encoder, pictures,
    sequence::{NamePattern, PngSequence},
    stop_if_interrupted,
};
use crate::cli::{BadUsage, EncodingFlags};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Raw,
    Png,
    PngSequence(NamePattern),
    Gif,
    Ffmpeg(Container),
}

impl Format {
    /// Only in the name of a clip does `%04d` stand for the frame's number.
    pub fn of(path: &Path, is_clip: bool) -> Result<Self> {
        let container = Container::of(path);
        Ok(match container.extension.as_str() {
            _ if path == Path::new("-") => Self::Raw,
            "png" => NamePattern::of(path).filter(|_| is_clip).map_or(Self::Png, Self::PngSequence),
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
        let max = pictures::Gif::MAX_FPS;
        if *self != Self::Gif || fps <= max {
            return fps;
        }
        log::warn!("a GIF holds at most {max} frames a second, so it gets that many, not {fps:.0}");
        max
    }

    pub fn create(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        spec: FrameSpec,
        under: Option<&Video>,
        flags: &EncodingFlags,
    ) -> Result<Box<dyn Sink>> {
        Ok(match (self, under) {
            (Self::Raw, Some(_)) => bail!(BadUsage("--over needs a file to write to".into())),
            (Self::PngSequence(_), Some(_)) => bail!(BadUsage("--over cannot write numbered pictures".into())),
            (Self::PngSequence(pattern), None) => Box::new(PngSequence::new(path, pattern.clone(), inputs)?),
            (Self::Raw, None) if io::stdout().is_terminal() => {
                bail!(BadUsage("-o - writes raw pixels; pipe them somewhere".into()))
            }
            (Self::Raw, None) => Box::new(io::stdout()),
            (Self::Png, None) => Box::new(pictures::Png { file: AtomicFile::new(path, inputs)?, size: spec.size }),
            (Self::Gif, None) => Box::new(pictures::Gif::new(AtomicFile::new(path, inputs)?, spec)?),
            _ => {
                let started = encoder::Encoder::start(path, inputs, spec, under, flags);
                // Ctrl-C also kills any running ffmpeg, so an interruption is reported in preference to ffmpeg's error.
                Box::new(stop_if_interrupted().and(started)?)
            }
        })
    }
}
