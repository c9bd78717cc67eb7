mod clock;
pub mod files;
mod gpu;
mod refresh;
mod watch;

use std::{
    io::{self, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

pub use gpu::open_gpu;
use log::Level;
use multiplane_core::Frame;
use multiplane_render::Offscreen;
pub use watch::FileWatcher;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowAttributes},
};

use self::{clock::Clock, refresh::RefreshRate};
use crate::Error;

pub fn print_line(_: Level, line: &str) {
    // Unlike `eprintln`, this does not panic when stderr is closed.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Does nothing on the desktop, where Rust already prints panics.
pub fn print_panics() {}

/// Calls `then` at once, because on the desktop the files are already on disk.
/// Returns false, because only a touch shows that the desktop has a touch screen.
pub fn is_touch_screen() -> bool {
    false
}

/// Draws a frame into `pixels` on the GPU, and returns whether that worked.
pub fn read_back(frame: &Frame, pixels: &mut Vec<u8>) -> bool {
    Offscreen::new().and_then(|mut gpu| gpu.render(frame, pixels)).is_ok()
}

pub fn after_fetching(
    _: impl FnMut() -> Vec<PathBuf> + 'static,
    then: impl FnOnce() -> Result<(), Error> + 'static,
) -> Result<(), Error> {
    then()
}

pub fn run(event_loop: EventLoop<()>, mut handler: impl ApplicationHandler + 'static) -> Result<(), Error> {
    event_loop.run_app(&mut handler).map_err(|error| Error::Window(error.to_string()))
}

/// Does nothing on the desktop, where `App::run` returns the error to the caller.
pub fn report_failure(_: &Error) {}

/// Does nothing on the desktop, which shows no loading message.
pub fn hide_loading() {}

pub fn open_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    [width, height]: [u32; 2],
) -> Result<(Window, Host), Error> {
    let window = event_loop.create_window(attributes.with_inner_size(LogicalSize::new(width, height)));
    Ok((window.map_err(|error| Error::Window(format!("cannot open a window: {error}")))?, Host))
}

/// The desktop's empty counterpart of the canvas that hosts the window in a web page.
pub struct Host;

impl Host {
    /// Always false, because on the desktop a lost GPU is reported through wgpu.
    pub fn has_lost_gpu(&self) -> bool {
        false
    }
}

/// Measures the time between frames.
#[derive(Default)]
pub struct FrameTimer {
    clock: Clock,
    refresh_rate: RefreshRate,
    last_frame: Option<Instant>,
}

impl FrameTimer {
    /// Returns the length in seconds of the frame that begins now, and the period that the loop should keep between
    /// frames.
    pub fn begin_frame(&mut self, now: Instant, window: &Window) -> (f64, Duration) {
        let elapsed = now - self.last_frame.replace(now).unwrap_or(now);
        let refresh = self.refresh_rate.period(now, || window.current_monitor()?.refresh_rate_millihertz());
        (self.clock.step(elapsed.as_secs_f64(), refresh), Duration::from_secs_f64(refresh))
    }

    /// Discards the time since the last frame, so that the game does not simulate that time.
    pub fn skip(&mut self) {
        self.last_frame = None;
    }
}
