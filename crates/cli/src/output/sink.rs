//! The interface between the render loop and the output formats.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::Result;
use multiplane_core::Frame;

use crate::painter::Painter;

/// The size, frame rate and transparency that all frames of an output share.
#[derive(Clone, Copy, Debug)]
pub struct FrameSpec {
    pub size: [u32; 2],
    pub fps: f64,
    pub transparent: bool,
}

/// A destination for rendered frames. A sink that is dropped before `finish` leaves no file behind.
pub trait Sink {
    fn write(&mut self, frame: &Frame, painter: &mut Painter) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;

    /// The time spent so far in waiting for a video encoder, if the sink has one.
    fn time_in_encoder(&self) -> Option<Duration> {
        None
    }

    /// Whether the sink needs no more frames, because the video under the frames has ended.
    fn is_full(&self) -> bool {
        false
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
