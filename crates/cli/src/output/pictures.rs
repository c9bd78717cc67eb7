//! The PNG and GIF sinks, which need no ffmpeg.

use std::{fs::File, io::BufWriter};

use anyhow::Result;
use image::{ExtendedColorType, ImageEncoder, codecs::png};
use multiplane_core::Frame;

use super::{AtomicFile, FrameSpec, Sink, palette};
use crate::painter::Painter;

pub struct Png {
    pub file: AtomicFile,
    pub size: [u32; 2],
}

impl Sink for Png {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let pixels = painter.paint(frame)?;
        let mut bytes = Vec::new();
        let [width, height] = self.size;
        let encoder =
            png::PngEncoder::new_with_quality(&mut bytes, png::CompressionType::Default, png::FilterType::Adaptive);
        encoder.write_image(pixels, width, height, ExtendedColorType::Rgba8)?;
        self.file.write(&bytes)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.commit()
    }
}

pub struct Gif {
    // Fields are dropped in order. The encoder is first, so that the draft file is closed before it is deleted.
    encoder: gif::Encoder<BufWriter<File>>,
    file: AtomicFile,
    spec: FrameSpec,
    frames: u64,
    /// The clip's length so far, in GIF's unit of 1/100 s. Rounding this total, and not each delay, keeps the clip's
    /// length right.
    hundredths: u64,
}

impl Gif {
    /// The highest usable frame rate of a GIF. Viewers stretch any delay under 0.02 s to 0.1 s.
    pub const MAX_FPS: f64 = 50.0;

    pub fn new(file: AtomicFile, spec: FrameSpec) -> Result<Self> {
        let [width, height] = spec.size.map(|side| side as u16);
        let writer = BufWriter::new(File::create(&file.draft).map_err(|error| file.failed(error))?);
        let mut encoder = gif::Encoder::new(writer, width, height, &[]).map_err(|error| file.failed(error))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| file.failed(error))?;
        Ok(Self { encoder, file, spec, frames: 0, hundredths: 0 })
    }
}

impl Sink for Gif {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let pixels = painter.paint(frame)?;
        self.frames += 1;
        let delay = (self.frames as f64 * 100.0 / self.spec.fps).round() as u64 - self.hundredths;
        self.hundredths += delay;
        let mut frame = palette::gif_frame(pixels, self.spec.size.map(|side| side as u16));
        frame.delay = delay as u16;
        frame.dispose = gif::DisposalMethod::Background;
        self.encoder.write_frame(&frame).map_err(|error| self.file.failed(error))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let writer = self.encoder.into_inner().map_err(|error| self.file.failed(error))?;
        writer.into_inner().map_err(|error| self.file.failed(error))?;
        self.file.commit()
    }
}
