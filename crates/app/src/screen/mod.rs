//! Presents frames in the window: with the GPU while the GPU works, and otherwise with the CPU.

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

/// If the GPU fails twice within this period, it is not reopened at once: the desktop gives up, and a web page waits
/// this long.
const RETRY_PERIOD: Duration = Duration::from_secs(5);

/// The result of trying to draw a frame.
pub enum Drawn {
    OnGpu,
    OnCpu,
    /// The window is not visible, so nothing was drawn.
    Hidden,
    /// The GPU is still opening or has just failed, so nothing was drawn. The next frame tries again.
    NotYet,
}

type Opening = Pin<Box<dyn Future<Output = Result<GpuScreen, RenderError>>>>;

enum Backend {
    Gpu(Box<GpuScreen>),
    Cpu(Box<CpuScreen>),
}

pub struct Screen {
    /// The renderer in use. `None` before the first frame, and while the system has suspended the program.
    backend: Option<Backend>,
    /// The pending request for a GPU, which takes several frames in a browser.
    opening: Option<Opening>,
    pub window: Arc<Window>,
    host: Host,
    display: OwnedDisplayHandle,
    choice: RendererChoice,
    overlay: Option<Overlay>,
    last_gpu_failure: Option<Instant>,
    /// Whether the canvas has had a GPU context. The CPU cannot draw on such a canvas, so the screen must wait for a
    /// lost GPU to return.
    is_bound_to_gpu: bool,
    retry_at: Instant,
    /// The material shaders from frames that the GPU rejected. Sprites that use these shaders are drawn without their
    /// material.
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

    /// Makes an overlay window draggable while focused, and click-through otherwise.
    pub fn handle(&self, event: &WindowEvent) {
        if self.overlay.is_some() {
            overlay::handle(&self.window, event);
        }
    }

    /// Drops the renderer and its surface. The next frame creates new ones.
    pub fn suspend(&mut self) {
        self.backend = None;
        self.opening = None;
    }

    /// Whether drawing must wait because the browser has lost the GPU context.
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
            self.is_bound_to_gpu = true;
            self.choice = RendererChoice::Gpu;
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

    /// Opens the renderer. Returns `None` while the request for a GPU is pending.
    fn open(&mut self) -> Result<Option<Backend>, Error> {
        let poll = |adapters| {
            let start = || GpuScreen::new(self.display.clone(), self.window.clone(), adapters, self.overlay.is_some());
            let opening = self.opening.get_or_insert_with(|| Box::pin(start()));
            // The future is polled again on every frame, so it needs no waker.
            let Poll::Ready(opened) = opening.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) else {
                return Ok(None);
            };
            self.opening = None;
            opened.map(Some)
        };
        let gpu = match self.overlay {
            None => self.choice.open_gpu(poll)?,
            Some(Overlay::Transparent) => self.choice.open_gpu(poll).ok().flatten(),
            // A chroma key is applied to finished pixels, and only the CPU renderer exposes those.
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
            // A second failure counts as a GPU that cannot be opened: `Auto` falls back to the CPU, and `Gpu` fails.
            Some(self.or_cpu(self.choice.open_gpu(|_| Err(failure))?)?)
        } else {
            log::warn!("{failure}; opening the GPU again");
            self.open()?
        };
        Ok(())
    }
}
