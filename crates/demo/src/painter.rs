//! Turns frames into pixels, on the renderer that `--renderer` chooses.

use anyhow::Result;
use multiplane_app::RendererChoice;
use multiplane_core::Frame;
use multiplane_raster::{Rasterizer, unpremultiply};
use multiplane_render::Offscreen;

pub struct Painter {
    choice: RendererChoice,
    gpu: Option<Offscreen>,
    cpu: Rasterizer,
}

impl Painter {
    pub fn new(choice: RendererChoice) -> Result<Self> {
        let gpu = choice.open_gpu(Offscreen::open).map_err(naming_the_flag)?;
        Ok(Self { choice, gpu, cpu: Rasterizer::default() })
    }

    /// Replaces `pixels` with the picture, in straight RGBA.
    pub fn paint(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<()> {
        if let Some(gpu) = &mut self.gpu
            && let Err(error) = gpu.render(frame, pixels)
        {
            // From here on it is treated as a GPU that does not open: `auto` uses the CPU, and `gpu` fails.
            self.gpu = self.choice.open_gpu(|_| Err(error)).map_err(naming_the_flag)?;
        }
        if self.gpu.is_none() {
            self.cpu.render(frame, pixels)?;
        }
        if frame.background.a < 255 {
            unpremultiply(pixels);
        }
        Ok(())
    }
}

/// A GPU's failure is an error only because of `--renderer gpu`, so the message says that.
pub fn naming_the_flag(error: multiplane_app::Error) -> anyhow::Error {
    match error {
        multiplane_app::Error::Gpu(cause) => anyhow::Error::new(cause).context("--renderer gpu"),
        other => other.into(),
    }
}
