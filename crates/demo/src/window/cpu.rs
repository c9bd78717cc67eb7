//! Shows frames from the CPU renderer.

use std::{num::NonZeroU32, sync::Arc};

use anyhow::{Result, anyhow};
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

pub struct CpuScreen {
    surface: Surface<Arc<Window>, Arc<Window>>,
    rasterizer: Rasterizer,
    pixels: Vec<u8>,
}

impl CpuScreen {
    pub fn new(window: &Arc<Window>) -> Result<Self> {
        let surface = Context::new(window.clone()).and_then(|context| Surface::new(&context, window.clone()));
        Ok(Self { surface: surface.map_err(failed)?, rasterizer: Rasterizer::default(), pixels: Vec::new() })
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<()> {
        let [Some(width), Some(height)] = frame.size.map(NonZeroU32::new) else { return Ok(()) };
        self.rasterizer.render(frame, &mut self.pixels)?;
        self.surface.resize(width, height).map_err(failed)?;
        self.surface.window().pre_present_notify();
        let mut buffer = self.surface.buffer_mut().map_err(failed)?;
        for (shown, &rgba) in buffer.iter_mut().zip(self.pixels.as_chunks().0) {
            *shown = u32::from_be_bytes(rgba) >> 8;
        }
        buffer.present().map_err(failed)
    }
}

fn failed(error: SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw to the window: {error}")
}
