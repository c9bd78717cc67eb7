//! Turns frames into pixels, on whichever renderer `--renderer` comes to.

use anyhow::{Context, Result};
use multiplane_core::Frame;
use multiplane_raster::{Rasterizer, unpremultiply};
use multiplane_render::{Offscreen, RenderError, wgpu};

use crate::{cli::Renderer, terminal};

pub struct Painter {
    choice: Renderer,
    gpu: Option<Offscreen>,
    cpu: Rasterizer,
}

impl Renderer {
    /// The GPU if this choice comes to one, or `None` for the CPU. A fallback is announced.
    pub fn open<T>(self, open_gpu: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let open_gpu = || without_false_alarms(open_gpu);
        match self {
            Self::Cpu => Ok(None),
            Self::Gpu => open_gpu().map(Some).context("--renderer gpu"),
            Self::Auto => {
                Ok(open_gpu().inspect_err(|cause| terminal::say("note", format!("{cause:#}; drawing on the CPU"))).ok())
            }
        }
    }

    /// Our own CPU renderer is faster than a driver that imitates a GPU.
    pub fn accept(self, adapter: &wgpu::AdapterInfo) -> Result<()> {
        let imitation = adapter.device_type == wgpu::DeviceType::Cpu;
        anyhow::ensure!(self == Self::Gpu || !imitation, "there is no GPU, only the software driver {}", adapter.name);
        Ok(())
    }
}

/// Runs something that lists the GPUs, and keeps a driver's needless complaint about that off stderr.
pub fn without_false_alarms<T>(list_gpus: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    let _filter = crate::stderr_filter::StderrFilter::start();
    list_gpus()
}

impl Painter {
    pub fn new(choice: Renderer) -> Result<Self> {
        let gpu = choice.open(|| {
            let gpu = Offscreen::new()?;
            choice.accept(gpu.adapter()).map(|()| gpu)
        })?;
        Ok(Self { choice, gpu, cpu: Rasterizer::default() })
    }

    /// Replaces `pixels` with the picture, in straight RGBA.
    pub fn paint(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<()> {
        let drawn: Option<Result<(), RenderError>> = self.gpu.as_mut().map(|gpu| gpu.render(frame, pixels));
        if let Some(Err(error)) = drawn {
            self.gpu = self.choice.open(|| Err(error.into()))?;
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
