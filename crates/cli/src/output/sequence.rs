//! The sink that writes a clip as numbered PNG files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use image::codecs::png::CompressionType;
use multiplane_core::Frame;

use super::{AtomicFile, Sink, pictures::png_file};
use crate::painter::Painter;

/// A file name with a place for a number, such as `frame-%04d.png`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamePattern {
    before: String,
    digits: usize,
    after: String,
}

impl NamePattern {
    /// Finds `%d`, or `%01d` to `%09d`, in a path's file name.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        (0..=9).find_map(|digits| {
            let (before, after) = name.split_once(&if digits == 0 { "%d".into() } else { format!("%0{digits}d") })?;
            Some(Self { before: before.into(), digits, after: after.into() })
        })
    }

    fn name(&self, number: u64) -> String {
        let Self { before, digits, after } = self;
        format!("{before}{number:0digits$}{after}")
    }
}

pub struct PngSequence {
    /// The first frame's file. The other frames are its companions, so all appear together.
    first: AtomicFile,
    pattern: NamePattern,
    frames: u64,
}

impl PngSequence {
    pub fn new(path: &Path, pattern: NamePattern, inputs: &[PathBuf]) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        Ok(Self { first: AtomicFile::new(&folder.join(pattern.name(1)), inputs)?, pattern, frames: 0 })
    }
}

impl Sink for PngSequence {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        self.frames += 1;
        let bytes = png_file(painter.paint(frame)?, frame.size, CompressionType::Fast)?;
        let draft = &self.first.draft;
        let path = if self.frames == 1 { draft.clone() } else { draft.with_file_name(self.pattern.name(self.frames)) };
        fs::write(path, bytes).map_err(|error| self.first.failed(error))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let next = self.first.destination.with_file_name(self.pattern.name(self.frames + 1));
        if next.exists() {
            log::warn!("{} and the files after it are from an earlier, longer clip", next.display());
        }
        self.first.commit()
    }
}
