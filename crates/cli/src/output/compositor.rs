//! Draws straight onto a video's decoded pictures. That costs far less than having ffmpeg lay ours over them.

use std::{
    io::{self, ErrorKind, Read},
    process::{ChildStdin, Command},
};

use anyhow::Result;
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;

use super::{
    color::Matrix,
    pipe::Pictures,
    process::Process,
    video::Video,
    yuv::{Planes, Weights},
};
use crate::painter::Painter;

pub struct Compositor {
    pub decoder: Process,
    decoded: Box<dyn Read + Send>,
    weights: Weights,
    width: usize,
    pictures: Pictures,
    /// Whether the next picture has been decoded.
    is_ready: bool,
}

impl Compositor {
    /// `decoder` must write the video's pictures in `yuv420p`, and their size must be even.
    pub fn start(decoder: Command, matrix: Matrix, video: &Video) -> Result<Self> {
        let (decoder, decoded) = Process::start_reading(decoder)?;
        let [width, height] = video.shown_size.map(|side| side as usize);
        let (weights, pictures) = (Weights::of(matrix), Pictures::new(width * height * 3 / 2));
        let mut compositor = Self { decoder, decoded, weights, width, pictures, is_ready: false };
        video.ensure_picture(compositor.decode())?;
        Ok(compositor)
    }

    /// Decodes the next picture, unless that has been done. Returns false after the last.
    pub fn decode(&mut self) -> Result<bool> {
        if !self.is_ready {
            match self.decoded.read_exact(self.pictures.next()) {
                Ok(()) => self.is_ready = true,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => self.decoder.wait()?,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(self.is_ready)
    }

    /// Draws over the picture that has been decoded.
    pub fn draw(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()> {
        let mut bands = Planes::bands(self.pictures.next(), self.width, Rasterizer::BAND_ROWS as usize);
        painter.paint_bands(frame, &mut bands, |pixels, band| band.blend(pixels, &self.weights))
    }

    pub fn send(&mut self, encoder: &mut ChildStdin) -> io::Result<()> {
        self.is_ready = false;
        self.pictures.send(encoder)
    }
}
