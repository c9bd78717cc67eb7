//! Shows frames from the CPU renderer.

use std::{num::NonZeroU32, sync::Arc};

use multiplane_core::Frame;
use multiplane_raster::Rasterizer;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use crate::Error;

pub struct CpuScreen {
    surface: Surface<Arc<Window>, Arc<Window>>,
    rasterizer: Rasterizer,
    pixels: Vec<u8>,
}

impl CpuScreen {
    pub fn new(window: &Arc<Window>) -> Result<Self, Error> {
        let surface = Context::new(window.clone()).and_then(|context| Surface::new(&context, window.clone()));
        Ok(Self { surface: surface.map_err(failed)?, rasterizer: Rasterizer::default(), pixels: Vec::new() })
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<(), Error> {
        let [Some(width), Some(height)] = frame.size.map(NonZeroU32::new) else { return Ok(()) };
        self.rasterizer.render(frame, &mut self.pixels).map_err(|error| Error::Window(error.to_string()))?;
        self.surface.resize(width, height).map_err(failed)?;
        self.surface.window().pre_present_notify();
        let mut buffer = self.surface.buffer_mut().map_err(failed)?;
        for (shown, &rgba) in buffer.iter_mut().zip(self.pixels.as_chunks().0) {
            // The window wants each pixel as 0x00RRGGBB.
            *shown = u32::from_be_bytes(rgba) >> 8;
        }
        buffer.present().map_err(failed)
    }
}

fn failed(error: SoftBufferError) -> Error {
    Error::Window(format!("cannot draw to the window: {error}"))
}
