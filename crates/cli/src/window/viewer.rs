//! Connects the player to the window's input, the file watcher and live comments from stdin.

use std::time::Instant;

use anyhow::Result;
use multiplane_app::{Context, Event, FileWatcher, Game, KeyCode};
use multiplane_assets::SCENES;
use multiplane_core::Frame;
use multiplane_formats::Disk;
use multiplane_player::{Error, Hud, Input, Loader, Options, Player};

use super::{keys::Command, live::LiveComments, mouse, video::Playback};
use crate::{load, progress, terminal};

const SEEK_SECONDS: f64 = 5.0;
const RATE_STEP: f64 = 0.25;

pub struct Viewer {
    pub player: Player,
    hud: Hud,
    mouse: mouse::Mouse,
    watcher: FileWatcher,
    live: Option<LiveComments>,
    video: Option<Playback>,
    last_frame: Instant,
}

impl Viewer {
    pub fn open(options: Options, video: Option<Playback>, shows_help: bool) -> Result<Self> {
        let measuring = progress::of_measuring();
        let loader = Loader::new(&progress::WatchedDisk).with_progress(&measuring);
        let player = load::open(options, &loader)?;
        let mut hud = Hud::default();
        hud.shows_help = shows_help;
        Ok(Self {
            hud,
            video,
            mouse: mouse::Mouse::default(),
            watcher: FileWatcher::new(loader.paths()),
            live: player.options().inputs.contains(&Input::Live).then(LiveComments::start),
            last_frame: Instant::now(),
            player,
        })
    }

    fn handle(&mut self, event: Event, context: &mut Context) {
        let Event::KeyDown(key) = event else { return self.mouse.handle(event, &mut self.player) };
        if let Some(command) = Command::of(key, self.player.arrows_seek())
            && (command.repeats() || !key.is_repeat)
        {
            self.run(command, context);
        }
    }

    fn run(&mut self, command: Command, context: &mut Context) {
        let player = &mut self.player;
        match command {
            Command::ZoomIn => player.zoom_by(mouse::ZOOM_STEP, None),
            Command::ZoomOut => player.zoom_by(1.0 / mouse::ZOOM_STEP, None),
            Command::SeekBack => player.seek_comments_by(-SEEK_SECONDS),
            Command::SeekForward => player.seek_comments_by(SEEK_SECONDS),
            Command::Slower => player.change_comment_rate(-RATE_STEP),
            Command::Faster => player.change_comment_rate(RATE_STEP),
            Command::ToggleComments => player.toggle_comments(),
            Command::ToggleHelp => self.hud.shows_help = !self.hud.shows_help,
            Command::ToggleDebug => player.toggle_debug(),
            Command::ToggleOverdraw => player.toggle_overdraw(),
            Command::ToggleFullScreen => context.set_full_screen(!context.is_full_screen()),
            Command::Skip => player.skip_sequences(),
            Command::Pause => player.paused = !player.paused,
            Command::Restart => self.load(|player, loader| player.restart(player.options().clone(), loader)),
            Command::NextDemo => {
                let current = SCENES.iter().position(|name| *name == player.name()).unwrap_or(0);
                self.switch_demo((current + 1) % SCENES.len());
            }
            Command::Demo(index) => self.switch_demo(index),
            Command::Quit if context.is_full_screen() => context.set_full_screen(false),
            Command::Quit => context.quit(),
        }
    }

    /// Switches to the demo scene with this index. Does nothing while the user's own files are playing.
    fn switch_demo(&mut self, index: usize) {
        if let Some(&name) = SCENES.get(index)
            && self.player.options().inputs.is_empty()
        {
            let mut options = self.player.options().clone();
            options.demo = Some(name.into());
            self.load(|player, loader| player.restart(options, loader));
        }
    }

    /// Runs a restart or a reload, shows any error on the HUD, and watches the files that the load read.
    fn load(&mut self, load: impl FnOnce(&mut Player, &Loader<'_>) -> Result<(), Error>) {
        let loader = Loader::new(&Disk);
        let outcome = load::report(load(&mut self.player, &loader), &loader);
        let outcome = outcome.and_then(|()| load::check_materials(self.player.stage()));
        self.hud.error = outcome.err().map(|error| format!("{error:#}"));
        if let Some(error) = &self.hud.error {
            log::error!("{error}");
        }
        self.watcher.switch_to(loader.paths());
        self.video.iter().for_each(|video| video.show(&mut self.player));
    }

    /// Updates the background video, and returns false while waiting for a frame to be decoded. After an error, the
    /// video is dropped.
    fn video_is_ready(&mut self) -> bool {
        let Some(video) = &mut self.video else { return true };
        video.catch_up(&mut self.player).unwrap_or_else(|error| {
            log::error!("{error:#}");
            self.video = None;
            self.hud.error = Some(format!("{error:#}"));
            true
        })
    }

    fn title(&self) -> String {
        let name = self.player.name();
        terminal::escape_controls(&match &self.hud.error {
            Some(error) => format!("Multiplane: {name} ({error})"),
            None if self.player.paused => format!("Multiplane: {name} (paused)"),
            None => format!("Multiplane: {name}"),
        })
    }
}

impl Game for Viewer {
    fn frame(&mut self, context: &mut Context, frame: &mut Frame) {
        let started = Instant::now();
        self.player.resize(context.screen_size(), context.scale_factor());
        for event in context.input().events().to_vec() {
            self.handle(event, context);
        }
        if self.watcher.changed() {
            self.load(Player::reload);
            if self.hud.error.is_none() {
                log::info!("reloaded {}", self.player.name());
            }
        }

        let input = context.input();
        let arrows =
            [input.axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), input.axis(KeyCode::ArrowUp, KeyCode::ArrowDown)];
        let wasd = [input.axis(KeyCode::KeyA, KeyCode::KeyD), input.axis(KeyCode::KeyW, KeyCode::KeyS)];
        let dt = if self.video_is_ready() { context.dt() } else { 0.0 };
        self.player.update(dt, arrows, wasd);
        if let Some(live) = &mut self.live {
            let loader = Loader::new(&Disk);
            live.drain(|line| self.player.send_comment(line, &loader));
            terminal::warn_all(loader.take_warnings());
            self.hud.skipped_comments = live.skipped();
        }

        terminal::warn_all(self.player.fill(frame));
        self.hud.count_frame(started - self.last_frame, started.elapsed(), frame, context.uses_gpu());
        self.last_frame = started;
        self.hud.paint(&self.player, frame);
        context.set_title(self.title());
    }
}
