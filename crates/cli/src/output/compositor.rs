//! Blends frames directly onto a video's decoded YUV pictures, which costs far less than ffmpeg's overlay filter.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read},
    process::{ChildStdin, Command},
};

use anyhow::Result;
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;

use super::{Process, Video, color::Matrix, pipe::DoubleBuffer, yuv};
use crate::painter::Painter;

/// A Y4M stream starts with a line of text, and has another before each picture. A buffer of this size holds such a line,
/// and lets the pictures pass it by.
const Y4M_LINE: usize = 128;

pub struct Compositor {
    pub decoder: Process,
    decoded: BufReader<Box<dyn Read + Send>>,
    weights: yuv::Weights,
    width: usize,
    /// The widths of the black bars to add at the left and at the right. Adding them here is cheaper than in ffmpeg.
    bars: [usize; 2],
    pictures: DoubleBuffer,
    /// Whether a decoded picture is waiting to be drawn on and sent.
    is_ready: bool,
}

impl Compositor {
    /// Starts the decoder, which must write the video's pictures as Y4M in `yuv420p`, with an even width and height
    /// and without the video's bars.
    pub fn start(decoder: Command, matrix: Matrix, video: &Video) -> Result<Self> {
        let (decoder, decoded) = Process::start_reading(decoder)?;
        let mut decoded = BufReader::with_capacity(Y4M_LINE, decoded);
        decoded.skip_until(b'\n')?;
        let [width, height] = video.shown_size.map(|side| side as usize);
        let weights = yuv::Weights::of(matrix);
        let pictures = DoubleBuffer::new(width * height * 3 / 2)?;
        let bars = video.bars().map(|bar| bar as usize);
        let mut compositor = Self { decoder, decoded, weights, width, bars, pictures, is_ready: false };
        video.ensure_picture(compositor.decode())?;
        Ok(compositor)
    }

    /// Decodes the next picture, unless one is already waiting. Returns false at the end of the video.
    pub fn decode(&mut self) -> Result<bool> {
        if !self.is_ready {
            self.decoded.skip_until(b'\n')?;
            let picture = self.pictures.next();
            let length = picture.len() * (self.width - self.bars[0] - self.bars[1]) / self.width;
            match self.decoded.read_exact(&mut picture[..length]) {
                Ok(()) => {
                    yuv::add_bars(picture, self.width, self.bars);
                    self.is_ready = true;
                }
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => self.decoder.wait()?,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(self.is_ready)
    }

    /// Blends a frame over the picture that was last decoded.
    pub fn draw(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let mut bands = yuv::Planes::bands(self.pictures.next(), self.width, Rasterizer::BAND_ROWS as usize);
        painter.paint_bands(frame, &mut bands, |pixels, band| band.blend(pixels, &self.weights))
    }

    pub fn send(&mut self, encoder: &mut ChildStdin) -> io::Result<()> {
        self.is_ready = false;
        self.pictures.send(encoder)
    }
}
