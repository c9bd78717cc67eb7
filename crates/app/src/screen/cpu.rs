//! Shows frames from the CPU renderer.

use std::{num::NonZeroU32, sync::Arc};

use multiplane_core::{Color, Frame};
use multiplane_raster::Rasterizer;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use super::overlay;
use crate::Error;

pub struct CpuScreen {
    surface: Surface<Arc<Window>, Arc<Window>>,
    rasterizer: Rasterizer,
    pixels: Vec<u8>,
    key: Option<Color>,
}

impl CpuScreen {
    pub fn new(window: &Arc<Window>, key: Option<Color>) -> Result<Self, Error> {
        let surface = Context::new(window.clone()).and_then(|context| Surface::new(&context, window.clone()));
        Ok(Self { surface: surface.map_err(failed)?, rasterizer: Rasterizer::default(), pixels: Vec::new(), key })
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<(), Error> {
        let [Some(width), Some(height)] = frame.size.map(NonZeroU32::new) else { return Ok(()) };
        self.rasterizer.render(frame, &mut self.pixels).map_err(|error| Error::Window(error.to_string()))?;
        self.surface.resize(width, height).map_err(failed)?;
        self.surface.window().pre_present_notify();
        let mut buffer = self.surface.buffer_mut().map_err(failed)?;
        for (shown, &rgba) in buffer.iter_mut().zip(self.pixels.as_chunks().0) {
            let opaque = self.key.map_or([rgba[0], rgba[1], rgba[2], 255], |key| overlay::keyed(rgba, key));
            // A pixel is 0xAARRGGBB. Most systems ignore the top byte, but a window that was opened as transparent reads it
            // as alpha, and so does a screenshot under weston.
            *shown = u32::from_be_bytes(opaque).rotate_right(8);
        }
        buffer.present().map_err(failed)
    }
}

fn failed(error: SoftBufferError) -> Error {
    Error::Window(format!("cannot draw to the window: {error}"))
}
