//! The PNG and GIF sinks, which need no ffmpeg.

use std::{fs::File, io::BufWriter};

use anyhow::Result;
use image::{ExtendedColorType, ImageEncoder, codecs::png};
use multiplane_core::Frame;
use multiplane_formats::export::GifWriter;

use super::{AtomicFile, FrameSpec, Sink};
use crate::painter::Painter;

pub struct Png {
    pub file: AtomicFile,
    pub size: [u32; 2],
}

impl Sink for Png {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        self.file.write(&png_file(painter.paint(frame)?, self.size, png::CompressionType::Default)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.commit()
    }
}

pub fn png_file(pixels: &[u8], [width, height]: [u32; 2], compression: png::CompressionType) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = png::PngEncoder::new_with_quality(&mut bytes, compression, png::FilterType::Adaptive);
    encoder.write_image(pixels, width, height, ExtendedColorType::Rgba8)?;
    Ok(bytes)
}

pub struct Gif {
    // Fields are dropped in order. The writer is first, so that the draft file is closed before it is deleted.
    writer: GifWriter<BufWriter<File>>,
    file: AtomicFile,
}

impl Gif {
    pub const MAX_FPS: f64 = GifWriter::<File>::MAX_FPS;

    pub fn new(file: AtomicFile, spec: FrameSpec) -> Result<Self> {
        let size = spec.size.map(|side| side as u16);
        let start = |draft| GifWriter::new(BufWriter::new(draft), size, spec.fps, spec.transparent);
        let writer = File::create(&file.draft).and_then(start).map_err(|error| file.failed(error))?;
        Ok(Self { writer, file })
    }
}

impl Sink for Gif {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        self.writer.write(painter.paint(frame)?).map_err(|error| self.file.failed(error))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let buffered = self.writer.finish().map_err(|error| self.file.failed(error))?;
        buffered.into_inner().map_err(|error| self.file.failed(error))?;
        self.file.commit()
    }
}
