//! The event loop.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use multiplane_core::Frame;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Window, WindowId},
};

use super::{clock::Clock, cpu::CpuScreen, gpu::GpuScreen, hud::Hud, input::Input, player::Player, refresh::Refresh};
use crate::terminal;

/// How often a hidden window looks to see whether it shows again.
const HIDDEN_PERIOD: Duration = Duration::from_millis(100);
/// A GPU that fails again this soon after being reopened is given up on.
const RETRY_PERIOD: Duration = Duration::from_secs(5);

pub struct App {
    pub outcome: Result<()>,
    player: Player,
    input: Input,
    frame: Frame,
    hud: Hud,
    window: Option<Arc<Window>>,
    screen: Option<Screen>,
    title: String,
    clock: Clock,
    refresh: Refresh,
    last_frame: Instant,
    next_frame: Instant,
    last_gpu_failure: Option<Instant>,
}

enum Screen {
    Gpu(Box<GpuScreen>),
    Cpu(Box<CpuScreen>),
}

impl App {
    pub fn new(player: Player) -> Self {
        Self {
            outcome: Ok(()),
            player,
            input: Input::default(),
            frame: Frame::default(),
            hud: Hud::new(),
            window: None,
            screen: None,
            title: String::new(),
            clock: Clock::default(),
            refresh: Refresh::default(),
            last_frame: Instant::now(),
            next_frame: Instant::now(),
            last_gpu_failure: None,
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let [width, height] = self.player.play.view.size_or_default();
        let attributes =
            Window::default_attributes().with_title("Multiplane").with_inner_size(LogicalSize::new(width, height));
        self.window = Some(Arc::new(event_loop.create_window(attributes).context("cannot open a window")?));
        Ok(())
    }

    fn open_screen(&self, event_loop: &ActiveEventLoop, window: &Arc<Window>, gpu: Result<()>) -> Result<Screen> {
        let choice = self.player.play.look.renderer;
        Ok(
            match choice
                .open(|| gpu.and_then(|()| GpuScreen::new(event_loop.owned_display_handle(), window, choice)))?
            {
                Some(gpu) => Screen::Gpu(Box::new(gpu)),
                None => Screen::Cpu(Box::new(CpuScreen::new(window)?)),
            },
        )
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(window) = self.window.clone() else { return Ok(()) };
        let (size, now): ([u32; 2], _) = (window.inner_size().into(), Instant::now());
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        if size.contains(&0) || window.is_minimized() == Some(true) {
            self.next_frame = now + HIDDEN_PERIOD;
            return Ok(());
        }
        (self.player.show.stage.screen_size, self.player.show.stage.scale_factor) = (size, window.scale_factor());
        let refresh = self.refresh.period(now, || window.current_monitor()?.refresh_rate_millihertz());
        self.player.step(self.clock.step(elapsed.as_secs_f64(), refresh), self.input.directions());
        self.player.show.fill(&mut self.frame);
        self.hud.count_frame(elapsed, now.elapsed(), &self.frame, matches!(self.screen, Some(Screen::Gpu(_))));
        self.hud.paint(&mut self.player, &mut self.frame);

        let mut screen = self.screen.take().map_or_else(|| self.open_screen(event_loop, &window, Ok(())), Ok)?;
        self.next_frame = match &mut screen {
            Screen::Cpu(cpu) => {
                cpu.draw(&self.frame)?;
                let period = Duration::from_secs_f64(refresh);
                (self.next_frame + period).clamp(now, now + period)
            }
            Screen::Gpu(gpu) => match gpu.draw(&self.frame) {
                // Presenting waits for the display. The margin only reins in drivers where it does not.
                Ok(true) => now + Duration::from_secs_f64(refresh * 0.5),
                Ok(false) => now + HIDDEN_PERIOD,
                Err(failure) => {
                    drop(screen);
                    return self.recover(event_loop, &window, failure);
                }
            },
        };
        self.screen = Some(screen);
        if self.title != self.player.title() {
            self.title = self.player.title();
            window.set_title(&self.title);
        }
        Ok(())
    }

    fn recover(&mut self, event_loop: &ActiveEventLoop, window: &Arc<Window>, failure: anyhow::Error) -> Result<()> {
        let again = self.last_gpu_failure.replace(Instant::now()).is_some_and(|last| last.elapsed() < RETRY_PERIOD);
        if !again {
            terminal::say("warning", format!("{failure:#}; opening the GPU again"));
        }
        self.screen = Some(self.open_screen(event_loop, window, if again { Err(failure) } else { Ok(()) })?);
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open_window(event_loop);
            self.stop_on_error(event_loop, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces must go while the connection to the display is still open.
        (self.screen, self.window) = (None, None);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let drawn = self.redraw(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            _ => self.input.handle(&event, &mut self.player),
        }
        if self.input.wants_to_quit {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let due = Instant::now() >= self.next_frame;
        self.window.iter().filter(|_| due).for_each(|window| window.request_redraw());
        event_loop.set_control_flow(if due { ControlFlow::Wait } else { ControlFlow::WaitUntil(self.next_frame) });
    }
}
