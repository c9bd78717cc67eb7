//! Gets frames onto the window: on the GPU while that works, and otherwise on the CPU.

mod choice;
mod cpu;
mod gpu;
pub mod overlay;
#[cfg(target_os = "linux")]
mod stderr_filter;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub use choice::RendererChoice;
use multiplane_core::Frame;
use multiplane_render::RenderError;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use self::{cpu::CpuScreen, gpu::GpuScreen};
use crate::{Error, Overlay};

/// A GPU that fails again this soon after being reopened is given up on.
const RETRY_PERIOD: Duration = Duration::from_secs(5);

/// What became of a frame.
pub enum Drawn {
    OnGpu,
    OnCpu,
    /// The window cannot be seen.
    Hidden,
    /// The GPU failed, and another renderer is ready for the next frame.
    Lost,
}

enum Backend {
    Gpu(Box<GpuScreen>),
    Cpu(Box<CpuScreen>),
}

pub struct Screen {
    /// `None` until the first frame, and while the system has suspended the program.
    backend: Option<Backend>,
    pub window: Arc<Window>,
    display: OwnedDisplayHandle,
    choice: RendererChoice,
    overlay: Option<Overlay>,
    last_gpu_failure: Option<Instant>,
}

impl Screen {
    pub fn new(window: Window, display: OwnedDisplayHandle, choice: RendererChoice, overlay: Option<Overlay>) -> Self {
        Self { backend: None, window: Arc::new(window), display, choice, overlay, last_gpu_failure: None }
    }

    pub fn uses_gpu(&self) -> bool {
        matches!(self.backend, Some(Backend::Gpu(_)))
    }

    /// Lets go of the surface. The next frame makes another.
    pub fn suspend(&mut self) {
        self.backend = None;
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<Drawn, Error> {
        let backend = match &mut self.backend {
            Some(backend) => backend,
            None => self.backend.insert(self.open()?),
        };
        match backend {
            Backend::Cpu(cpu) => cpu.draw(frame).map(|()| Drawn::OnCpu),
            Backend::Gpu(gpu) => match gpu.draw(frame) {
                Ok(true) => Ok(Drawn::OnGpu),
                Ok(false) => Ok(Drawn::Hidden),
                Err(failure) => self.recover(failure).map(|()| Drawn::Lost),
            },
        }
    }

    fn open(&self) -> Result<Backend, Error> {
        let open = |adapters| GpuScreen::new(self.display.clone(), &self.window, adapters, self.overlay.is_some());
        self.or_cpu(match self.overlay {
            None => self.choice.open_gpu(open)?,
            Some(Overlay::Transparent) => self.choice.open_gpu(open).ok().flatten(),
            // A key is applied to finished pixels, which only the CPU renderer hands over.
            Some(Overlay::Key(_)) => None,
        })
    }

    fn or_cpu(&self, gpu: Option<GpuScreen>) -> Result<Backend, Error> {
        if let Some(gpu) = gpu {
            return Ok(Backend::Gpu(Box::new(gpu)));
        }
        let key = self.overlay.map(|overlay| match overlay {
            Overlay::Key(key) => key,
            Overlay::Transparent => overlay::fall_back("that needs a GPU which can blend with the desktop"),
        });
        Ok(Backend::Cpu(Box::new(CpuScreen::new(&self.window, key)?)))
    }

    fn recover(&mut self, failure: RenderError) -> Result<(), Error> {
        // A window can have only one surface at a time.
        self.backend = None;
        let failed_recently = self.last_gpu_failure.is_some_and(|last| last.elapsed() < RETRY_PERIOD);
        self.last_gpu_failure = Some(Instant::now());
        let backend = if failed_recently {
            // From here on it is treated as a GPU that does not open.
            self.or_cpu(self.choice.open_gpu(|_| Err(failure))?)?
        } else {
            log::warn!("{failure}; opening the GPU again");
            self.open()?
        };
        self.backend = Some(backend);
        Ok(())
    }
}
