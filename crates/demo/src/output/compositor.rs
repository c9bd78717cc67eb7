//! Draws straight onto a video's decoded pictures. That costs far less than having ffmpeg lay ours over them.

use std::{
    io::{ErrorKind, Read},
    process::{Command, Stdio},
};

use anyhow::Result;
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;

use super::{
    color::Matrix,
    ffmpeg::{Process, widen},
    yuv::{Planes, Weights},
};
use crate::painter::Painter;

pub struct Compositor {
    decoder: Process,
    weights: Weights,
    width: usize,
    picture: Vec<u8>,
}

impl Compositor {
    /// `decoder` must write pictures of this even size, in `yuv420p`.
    pub fn start(mut decoder: Command, matrix: Matrix, size: [u32; 2]) -> Result<Self> {
        let decoder = Process::start(decoder.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        decoder.child.stdout.iter().for_each(widen);
        let [width, height] = size.map(|side| side as usize);
        Ok(Self { decoder, weights: Weights::of(matrix), width, picture: vec![0; width * height * 3 / 2] })
    }

    /// The video's next picture with the frame drawn over it, or `None` after its last.
    pub fn next(&mut self, frame: &Frame, painter: &mut Painter) -> Result<Option<&[u8]>> {
        match self.decoder.child.stdout.as_mut().map(|stdout| stdout.read_exact(&mut self.picture)) {
            Some(Ok(())) => {}
            Some(Err(error)) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
            _ => return self.decoder.wait().map(|()| None),
        }
        let mut bands = Planes::bands(&mut self.picture, self.width, Rasterizer::BAND_ROWS as usize);
        painter.paint_bands(frame, &mut bands, |pixels, band| band.blend(pixels, &self.weights))?;
        Ok(Some(&self.picture))
    }
}
