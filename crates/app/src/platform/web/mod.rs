mod canvas;
pub mod files;
mod gpu;
mod page;
mod status;

use std::{path::PathBuf, time::Duration};

pub use canvas::{Host, open_window};
pub use gpu::open_gpu;
use log::Level;
use multiplane_core::Frame;
pub use status::hide_loading;
use wasm_bindgen::JsValue;
use web_sys::console;
use web_time::Instant;
use winit::{
    application::ApplicationHandler, event_loop::EventLoop, platform::web::EventLoopExtWebSys, window::Window,
};

use self::page::page;
use crate::{Error, platform::LONGEST_STEP};

pub fn print_line(level: Level, line: &str) {
    match level {
        Level::Error => console::error_1(&line.into()),
        Level::Warn => console::warn_1(&line.into()),
        _ => console::info_1(&line.into()),
    }
}

/// Installs a panic hook that shows the message. A page has no stderr, so a panic would otherwise show only as
/// "unreachable".
pub fn print_panics() {
    std::panic::set_hook(Box::new(|panic| {
        print_line(Level::Error, &panic.to_string());
        status::show_failure(&panic.to_string());
    }));
}

/// Whether the main way of pointing is a finger.
pub fn is_touch_screen() -> bool {
    page().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
}

/// Returns false, because a page cannot wait for the GPU to give pixels back.
pub fn read_back(_: &Frame, _: &mut Vec<u8>) -> bool {
    false
}

pub fn after_fetching(
    list: impl FnMut() -> Vec<PathBuf> + 'static,
    then: impl FnOnce() -> Result<(), Error> + 'static,
) -> Result<(), Error> {
    status::show_loading();
    wasm_bindgen_futures::spawn_local(async {
        files::fetch_all(list).await;
        then().unwrap_or_else(|error| report_failure(&error));
    });
    Ok(())
}

pub fn run(event_loop: EventLoop<()>, handler: impl ApplicationHandler + 'static) -> Result<(), Error> {
    event_loop.spawn_app(handler);
    Ok(())
}

/// Logs an error and shows it on the page. `main` has already returned, so there is no caller to receive the error.
pub fn report_failure(error: &Error) {
    log::error!("{error}");
    status::show_failure(&error.to_string());
}

/// Measures the time between frames.
#[derive(Default)]
pub struct FrameTimer {
    /// The document timeline's time at the last frame, in milliseconds.
    last_frame: Option<f64>,
}

impl FrameTimer {
    /// Returns the length in seconds of the frame that begins now, and a zero wait, since the browser paces the frames.
    pub fn begin_frame(&mut self, _: Instant, _: &Window) -> (f64, Duration) {
        // The document's timeline advances in whole display refreshes, so it has less jitter than the wall clock.
        let get = |of: JsValue, key: &str| js_sys::Reflect::get(&of, &key.into()).ok();
        let now =
            page().document().and_then(|document| get(get(document.into(), "timeline")?, "currentTime")?.as_f64());
        let elapsed = now.zip(std::mem::replace(&mut self.last_frame, now)).map_or(0.0, |(now, last)| now - last);
        ((elapsed / 1000.0).clamp(0.0, LONGEST_STEP), Duration::ZERO)
    }

    /// Discards the time since the last frame, so that the game does not simulate that time.
    pub fn skip(&mut self) {
        self.last_frame = None;
    }
}

/// The web's counterpart of the desktop's file watcher. A page's files never change, so this watcher reports nothing.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileWatcher;

impl FileWatcher {
    /// Creates a watcher that ignores `_files`, since a page's files never change.
    pub fn new(_files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self
    }

    /// Does nothing in a web page.
    pub fn switch_to(&mut self, _files: impl IntoIterator<Item = impl Into<PathBuf>>) {}

    /// Always returns false in a web page.
    pub fn changed(&mut self) -> bool {
        false
    }
}
