//! A show, and what the viewer does to it.

use anyhow::Result;
use multiplane_assets::SCENES;
use multiplane_core::{Camera, CommentDisplay, Group, Stage};

use super::{live::Live, watch::Watch};
use crate::{
    cli::Play,
    show::Show,
    sources::{Sources, is_stdin},
    terminal,
};

const ZOOM_HALF_LIFE: f64 = 0.05;
const PAN_PIXELS_A_SECOND: f64 = 900.0;

pub struct Player {
    pub play: Play,
    pub show: Show,
    pub paused: bool,
    /// Why the last save could not be loaded.
    pub error: Option<String>,
    pub shows_help: bool,
    live: Option<Live>,
    steerable: bool,
    watch: Watch,
    /// The logarithm of the zoom that is still to be eased in, and the pixel that stays put meanwhile.
    zooming: (f64, Option<[f64; 2]>),
    zoomed_by: f64,
    panned: bool,
}

impl Player {
    pub fn open(play: Play) -> Result<Self> {
        let sources = Sources::live();
        let show = Show::open(&play, &sources, Stage::new(play.view.size_or_default()))?;
        let watch = Watch::new(sources.into_paths());
        let live = play.inputs.iter().any(|path| is_stdin(path)).then(Live::start);
        Ok(Self {
            shows_help: true,
            live,
            steerable: false,
            play,
            show,
            paused: false,
            error: None,
            watch,
            zooming: (0.0, None),
            zoomed_by: 1.0,
            panned: false,
        })
    }

    pub fn title(&self) -> String {
        let state = self.error.as_deref().or(self.paused.then_some("paused"));
        let state = state.map(|state| format!(" ({state})")).unwrap_or_default();
        terminal::inert(&format!("Multiplane: {}{state}", self.show.name))
    }

    /// `directions` are those of the arrows and of WASD.
    pub fn step(&mut self, dt: f64, directions @ [arrows, wasd]: [[f64; 2]; 2]) {
        if self.watch.saved() {
            self.reload();
        }
        let Show { scene, world, stage, .. } = &mut self.show;
        let both = [0, 1].map(|axis| (directions[0][axis] + directions[1][axis]).clamp(-1.0, 1.0));
        let first = if scene.steer(world, stage, 2, wasd) { arrows } else { both };
        self.steerable = scene.steer(world, stage, 1, first);
        if !self.steerable && !self.arrows_seek() && first != [0.0; 2] {
            self.pan(first.map(|side| side * PAN_PIXELS_A_SECOND * self.show.stage.scale_factor * dt));
        }
        self.ease_zoom(dt);
        self.show.advance(if self.paused { 0.0 } else { dt });
        if let (Some(live), Some(comments)) = (&mut self.live, &mut self.show.comments) {
            live.drain(|line| comments.send(line, &mut self.show.world, &self.show.stage));
        }
    }

    /// The display of the comment files that were given.
    pub fn display(&mut self) -> Option<&mut CommentDisplay> {
        self.show.world.query_one_mut::<&mut CommentDisplay>(self.show.comments.as_ref()?.display?).ok()
    }

    /// Live comments that came too fast even to be read.
    pub fn skipped_comments(&self) -> u64 {
        self.live.as_ref().map_or(0, Live::skipped)
    }

    pub fn arrows_seek(&mut self) -> bool {
        !self.steerable && self.show.map.is_none() && self.display().is_some()
    }

    pub fn seek_by(&mut self, seconds: f64) {
        self.display().into_iter().for_each(|display| display.clock.seek((display.clock.time() + seconds).max(0.0)));
    }

    pub fn change_rate(&mut self, by: f64) {
        self.display().into_iter().for_each(|display| display.clock.rate = (display.clock.rate + by).clamp(0.25, 4.0));
    }

    pub fn toggle_comments(&mut self) {
        self.show.world.query_mut::<&mut CommentDisplay>().into_iter().for_each(|display| display.visible ^= true);
    }

    pub fn click(&mut self, pixel: [f64; 2]) {
        let point = self.show.view().screen_to_world(pixel);
        self.show.scene.walk_to(&mut self.show.world, &self.show.stage, 1, point);
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        let to_world = self.show.view().matrix().inverse();
        let camera = self.show.free_camera();
        camera.position = [0, 1]
            .map(|axis| camera.position[axis] + to_world.x_axis[axis] * pixels[0] + to_world.y_axis[axis] * pixels[1]);
        self.panned = true;
    }

    pub fn zoom_by(&mut self, factor: f64, about: Option<[f64; 2]>) {
        let wanted = (self.zoomed_by * self.zooming.0.exp() * factor).clamp(1.0 / 64.0, 256.0);
        self.zooming = ((wanted / self.zoomed_by).ln(), about);
    }

    fn ease_zoom(&mut self, dt: f64) {
        let (left, about) = self.zooming;
        let step = if left.abs() < 1e-3 { left } else { left * (1.0 - (-dt / ZOOM_HALF_LIFE).exp2()) };
        self.zooming.0 -= step;
        let about = about.filter(|_| step != 0.0 && !self.show.follows_something());
        let before = about.map(|pixel| self.show.view().screen_to_world(pixel));
        self.scale_cameras(step.exp());
        if let Some((pixel, point)) = about.zip(before) {
            let now = self.show.view().world_to_screen(point);
            self.pan([now[0] - pixel[0], now[1] - pixel[1]]);
        }
    }

    fn scale_cameras(&mut self, factor: f64) {
        self.zoomed_by *= factor;
        self.show.world.query_mut::<&mut Camera>().into_iter().for_each(|camera| camera.zoom *= factor);
        for group in self.show.world.query_mut::<&mut Group>() {
            group.zoom_range = group.zoom_range.map(|limit| limit * factor);
        }
    }

    pub fn next_demo(&mut self) {
        let current = SCENES.iter().position(|name| *name == self.show.name).unwrap_or(0);
        self.choose_demo((current + 1) % SCENES.len() + 1);
    }

    /// Counted from 1. It does nothing while the viewer's own files are playing.
    pub fn choose_demo(&mut self, number: usize) {
        if let Some(&name) = SCENES.get(number.wrapping_sub(1)).filter(|_| self.play.inputs.is_empty()) {
            self.play.demo = Some(name.into());
            self.restart();
        }
    }

    pub fn restart(&mut self) {
        if self.replace_show(self.play.clone()).is_some() {
            (self.zooming, self.zoomed_by, self.panned, self.paused) = ((0.0, None), 1.0, false, false);
        }
    }

    /// Carries on from the same moment and the same view.
    fn reload(&mut self) {
        let mut play = self.play.clone();
        play.view.time = self.show.stage.time;
        play.view.camera =
            (self.panned || self.show.map.is_some()).then(|| self.show.view().center()).or(play.view.camera);
        if self.show.map.is_some() {
            play.view.zoom = Some(self.show.camera_mut().zoom / self.zoomed_by);
        }
        let clock = self.display().map(|display| display.clock);
        if let Some(earlier) = self.replace_show(play) {
            self.show.scene.resume_from(&earlier.world, &mut self.show.world, &mut self.show.stage);
            self.display().zip(clock).into_iter().for_each(|(display, clock)| display.clock = clock);
            let zoom = std::mem::replace(&mut self.zoomed_by, 1.0);
            self.scale_cameras(zoom);
            terminal::say("note", format!("reloaded {}", self.show.name));
        }
    }

    /// Returns the last good show, or keeps it if the new one does not load.
    fn replace_show(&mut self, mut play: Play) -> Option<Show> {
        play.look.debug = self.show.stage.debug_overlay;
        let (sources, mut stage) = (Sources::live(), Stage::new(self.show.stage.screen_size));
        stage.scale_factor = self.show.stage.scale_factor;
        let earlier = Show::open(&play, &sources, stage).map(|show| std::mem::replace(&mut self.show, show));
        self.error = earlier.as_ref().err().map(|error| format!("{error:#}"));
        self.error.iter().for_each(|error| terminal::say("error", error));
        self.watch.switch_to(sources.into_paths());
        earlier.ok()
    }
}
