//! Gets frames onto the window: on the GPU while that works, and otherwise on the CPU.

mod choice;
mod cpu;
mod gpu;
pub mod overlay;

use std::{
    pin::Pin,
    sync::Arc,
    task::{self, Poll, Waker},
    time::Duration,
};

pub use choice::RendererChoice;
use multiplane_core::Frame;
use multiplane_render::RenderError;
pub use overlay::Overlay;
use web_time::Instant;
use winit::{event::WindowEvent, event_loop::OwnedDisplayHandle, window::Window};

use self::{cpu::CpuScreen, gpu::GpuScreen};
use crate::{Error, platform::Host};

/// A GPU that fails again this soon after being reopened is given up on.
const RETRY_PERIOD: Duration = Duration::from_secs(5);

/// What became of a frame.
pub enum Drawn {
    OnGpu,
    OnCpu,
    /// The window cannot be seen.
    Hidden,
    /// The GPU is still opening, or has failed. The next frame may do better.
    NotYet,
}

type Opening = Pin<Box<dyn Future<Output = Result<GpuScreen, RenderError>>>>;

enum Backend {
    Gpu(Box<GpuScreen>),
    Cpu(Box<CpuScreen>),
}

pub struct Screen {
    /// `None` until the first frame, and while the system has suspended the program.
    backend: Option<Backend>,
    /// A browser takes some frames to open a GPU.
    opening: Option<Opening>,
    pub window: Arc<Window>,
    host: Host,
    display: OwnedDisplayHandle,
    choice: RendererChoice,
    overlay: Option<Overlay>,
    last_gpu_failure: Option<Instant>,
    /// A canvas that has had a GPU can never be drawn on by the CPU, so it waits for the GPU to come back.
    is_bound_to_gpu: bool,
    retry_at: Instant,
    /// The shaders of the materials that were in a frame which the GPU refused. They are drawn plain.
    refused_shaders: Vec<Arc<str>>,
}

impl Screen {
    pub fn new(
        window: Window,
        host: Host,
        display: OwnedDisplayHandle,
        choice: RendererChoice,
        overlay: Option<Overlay>,
    ) -> Self {
        if overlay.is_some() {
            overlay::handle(&window, &WindowEvent::Focused(window.has_focus()));
        }
        Self {
            backend: None,
            opening: None,
            window: Arc::new(window),
            host,
            display,
            choice,
            overlay,
            last_gpu_failure: None,
            is_bound_to_gpu: false,
            retry_at: Instant::now(),
            refused_shaders: Vec::new(),
        }
    }

    pub fn uses_gpu(&self) -> bool {
        matches!(self.backend, Some(Backend::Gpu(_)))
    }

    /// Lets an overlay window be dragged while it has the focus, and lets clicks through it otherwise.
    pub fn handle(&self, event: &WindowEvent) {
        if self.overlay.is_some() {
            overlay::handle(&self.window, event);
        }
    }

    /// Lets go of the surface. The next frame makes another.
    pub fn suspend(&mut self) {
        (self.backend, self.opening) = (None, None);
    }

    /// True while a browser has taken the GPU away.
    pub fn waits_for_gpu(&mut self) -> bool {
        let is_lost = self.host.has_lost_gpu();
        if is_lost {
            self.suspend();
        }
        is_lost || Instant::now() < self.retry_at
    }

    pub fn draw(&mut self, frame: &mut Frame) -> Result<Drawn, Error> {
        frame.materials.retain(|_, material| !self.refused_shaders.contains(&material.wgsl));
        let drawn = self.open_and_draw(frame);
        if cfg!(target_family = "wasm") && self.uses_gpu() {
            (self.is_bound_to_gpu, self.choice) = (true, RendererChoice::Gpu);
        }
        match drawn {
            Err(Error::Gpu(cause)) if self.is_bound_to_gpu => {
                log::warn!("{cause}; trying again in {RETRY_PERIOD:?}");
                self.retry_at = Instant::now() + RETRY_PERIOD;
                Ok(Drawn::Hidden)
            }
            drawn => drawn,
        }
    }

    fn open_and_draw(&mut self, frame: &Frame) -> Result<Drawn, Error> {
        if self.backend.is_none() {
            self.backend = self.open()?;
        }
        let Some(backend) = &mut self.backend else { return Ok(Drawn::NotYet) };
        match backend {
            Backend::Cpu(cpu) => cpu.draw(frame).map(|()| Drawn::OnCpu),
            Backend::Gpu(gpu) => match gpu.draw(frame) {
                Ok(true) => Ok(Drawn::OnGpu),
                Ok(false) => Ok(Drawn::Hidden),
                Err(RenderError::Rejected(cause)) if !frame.materials.is_empty() => {
                    log::error!("the GPU refused a material, so materials are drawn plain until they change: {cause}");
                    self.refused_shaders.extend(frame.materials.values().map(|material| material.wgsl.clone()));
                    self.suspend();
                    Ok(Drawn::NotYet)
                }
                Err(failure) => self.recover(failure).map(|()| Drawn::NotYet),
            },
        }
    }

    /// `None` while the GPU is opening.
    fn open(&mut self) -> Result<Option<Backend>, Error> {
        let poll = |adapters| {
            let start = || GpuScreen::new(self.display.clone(), self.window.clone(), adapters, self.overlay.is_some());
            let opening = self.opening.get_or_insert_with(|| Box::pin(start()));
            // Each frame asks again, so nothing has to wake it.
            let Poll::Ready(opened) = opening.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) else {
                return Ok(None);
            };
            self.opening = None;
            opened.map(Some)
        };
        let gpu = match self.overlay {
            None => self.choice.open_gpu(poll)?,
            Some(Overlay::Transparent) => self.choice.open_gpu(poll).ok().flatten(),
            // A key is applied to finished pixels, which only the CPU renderer hands over.
            Some(Overlay::Key(_)) => None,
        };
        if let Some(None) = gpu { Ok(None) } else { self.or_cpu(gpu.flatten()).map(Some) }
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
        self.backend = if failed_recently {
            // From here on it is treated as a GPU that does not open.
            Some(self.or_cpu(self.choice.open_gpu(|_| Err(failure))?)?)
        } else {
            log::warn!("{failure}; opening the GPU again");
            self.open()?
        };
        Ok(())
    }
}
