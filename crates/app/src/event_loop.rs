//! The event loop: opens the window, passes input events to the game, and schedules each frame.

use std::{cell::Cell, fmt::Display, path::PathBuf, rc::Rc, time::Duration};

use multiplane_core::Frame;
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Fullscreen, Window, WindowId},
};

use crate::screen::{Drawn, Screen, overlay};
use crate::{Context, Error, Event, Game, Settings, input::Gamepads, log_to_stderr, platform};

/// How often a hidden window checks whether it has become visible again.
const HIDDEN_PERIOD: Duration = Duration::from_millis(100);

/// A connection to the display, ready to run a game in a window.
///
/// ```no_run
/// use multiplane_app::{App, Error, Game, Settings};
///
/// fn play(game: impl Game + 'static) -> Result<(), Error> {
///     App::new(Settings::new("My game").with_size([960, 540]))?.run(game)
/// }
/// ```
///
/// An app cannot show external textures.
#[derive(Debug)]
pub struct App {
    event_loop: EventLoop<()>,
    settings: Settings,
}

impl App {
    /// Connects to the display, and calls [`log_to_stderr`]. A process can create only one `App`.
    ///
    /// # Panics
    ///
    /// Panics if called outside the main thread, because some systems allow windows only on the main thread.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        log_to_stderr();
        settings.check()?;
        let event_loop = EventLoop::new().map_err(|error| Error::NoDisplay(error.to_string()))?;
        Ok(Self { event_loop, settings })
    }

    /// Opens the window, and runs the game until the window is closed or the game quits.
    ///
    /// In a web page this method returns at once, and later errors are logged and shown on the page. The game draws on
    /// the canvas whose id is `multiplane`, or else on a new canvas that fills the page.
    pub fn run(self, game: impl Game + 'static) -> Result<(), Error> {
        let outcome = Rc::new(Cell::new(Ok(())));
        let mut context = Context::new(&self.settings);
        context.touch.is_shown = platform::is_touch_screen();
        let runner = Runner {
            game,
            gamepads: Gamepads::open(|event| context.record(event)),
            context,
            frame: Frame::default(),
            screen: None,
            settings: self.settings,
            timer: platform::FrameTimer::default(),
            next_frame: Instant::now(),
            is_loading: true,
            outcome: outcome.clone(),
        };
        platform::run(self.event_loop, runner)?;
        outcome.replace(Ok(()))
    }

    /// Makes the files named by `list` available to [`read_asset`](crate::read_asset), and then runs the game that
    /// `open` returns.
    ///
    /// `list` is called only in a web page. The app fetches the listed files and calls `list` again until no new file
    /// appears, so the list can come from `multiplane_formats::needed_files`.
    pub fn load_and_run<G: Game + 'static, E: Display>(
        self,
        list: impl FnMut() -> Vec<PathBuf> + 'static,
        open: impl FnOnce() -> Result<G, E> + 'static,
    ) -> Result<(), Error> {
        platform::after_fetching(list, || self.run(open().map_err(|error| Error::Load(format!("{error:#}")))?))
    }
}

struct Runner<G> {
    game: G,
    context: Context,
    gamepads: Option<Gamepads>,
    frame: Frame,
    screen: Option<Screen>,
    /// The window's settings. The title is kept equal to the title that the window shows.
    settings: Settings,
    timer: platform::FrameTimer,
    next_frame: Instant,
    /// True until the first frame has been shown.
    is_loading: bool,
    outcome: Rc<Cell<Result<(), Error>>>,
}

impl<G: Game> Runner<G> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes().with_title(printable(&self.settings.title));
        let overlay = self.settings.overlay.map(|overlay| overlay::possible(overlay, event_loop));
        let attributes = overlay::attributes(overlay, attributes);
        let (window, host) = platform::open_window(event_loop, attributes, self.settings.size.map(|side| side.max(1)))?;
        self.screen =
            Some(Screen::new(window, host, event_loop.owned_display_handle(), self.settings.renderer, overlay));
        Ok(())
    }

    fn redraw(&mut self) -> Result<(), Error> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let now = Instant::now();
        let size: [u32; 2] = screen.window.inner_size().into();
        if size.contains(&0) || screen.window.is_minimized() == Some(true) || screen.waits_for_gpu() {
            self.timer.skip();
            self.next_frame = now + HIDDEN_PERIOD;
            return Ok(());
        }

        self.gamepads.iter_mut().for_each(|gamepads| gamepads.poll(|event| self.context.record(event)));
        self.context.screen_size = size;
        self.context.scale_factor = screen.window.scale_factor();
        self.context.uses_gpu = screen.uses_gpu();
        let (dt, period) = self.timer.begin_frame(now, &screen.window);
        let was_full_screen = screen.window.fullscreen().is_some();
        self.context.is_full_screen = was_full_screen;
        self.context.play(&mut self.game, dt, &mut self.frame);
        if self.context.is_full_screen != was_full_screen {
            screen.window.set_fullscreen(self.context.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
        if self.context.wants_to_quit {
            return Ok(());
        }

        let drawn = screen.draw(&mut self.frame)?;
        if self.is_loading && matches!(drawn, Drawn::OnCpu | Drawn::OnGpu) {
            self.is_loading = false;
            platform::hide_loading();
        }
        self.next_frame = match drawn {
            Drawn::OnCpu => (self.next_frame + period).clamp(now, now + period),
            // Vsync normally paces GPU frames. This delay only caps the frame rate on drivers that ignore vsync.
            Drawn::OnGpu => now + period / 2,
            Drawn::Hidden => now + HIDDEN_PERIOD,
            Drawn::NotYet => now,
        };
        if self.settings.title != self.context.title {
            self.settings.title.clone_from(&self.context.title);
            screen.window.set_title(&printable(&self.settings.title));
        }
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            platform::report_failure(&error);
            self.outcome.set(Err(error));
            event_loop.exit();
        }
    }
}

/// Replaces control characters with spaces, because on X11 winit panics on a title that contains a NUL.
fn printable(title: &str) -> String {
    title.replace(char::is_control, " ")
}

impl<G: Game> ApplicationHandler for Runner<G> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open_window(event_loop);
            self.exit_on_error(event_loop, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(screen) = &mut self.screen {
            screen.suspend();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces must be dropped while the connection to the display is still open.
        self.screen = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(screen) = &self.screen {
            screen.handle(&event);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // A hidden browser tab gets no frames. The hidden time is skipped, so the game resumes where it was left.
            WindowEvent::Occluded(_) => self.timer.skip(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let drawn = self.redraw();
                self.exit_on_error(event_loop, drawn);
            }
            _ => {
                if let Some(event) = Event::from_winit(&event, self.context.scale_factor) {
                    self.context.record(event);
                }
            }
        }
        if self.context.wants_to_quit {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if Instant::now() < self.next_frame {
            event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
            return;
        }
        if let Some(screen) = &self.screen {
            screen.window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::Wait);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_would_hang_the_loop_is_refused() {
        for step in [0.0, -1.0, f64::NAN, 60.0] {
            let error = App::new(Settings::new("").with_step(step)).unwrap_err();
            assert_eq!(error.to_string(), format!("the fixed step is {step} seconds, but must be from 0.0001 to 1"));
        }
    }
}
