//! The `Game` trait, and the fixed-step loop that calls a game. This module does not depend on a window.

use std::path::{Path, PathBuf};

use multiplane_core::{Frame, Pace, Stage};

use crate::{Button, Event, Input, Settings, screenshot, touch::TouchState};

type SaveFrame = fn(&Frame, &Path, bool);

/// A game that an [`App`](crate::App) runs, with any ECS or none.
pub trait Game {
    /// Advances the game by one fixed step. The loop calls this zero or more times before each frame, to keep up with
    /// real time.
    fn step(&mut self, _context: &mut Context) {}

    /// Fills `frame` with what to draw. The loop calls this once for each displayed frame, but not while the window is
    /// minimised.
    ///
    /// `frame` still holds the last picture, so that its memory is reused. `extract` and [`Frame::begin`] clear it.
    fn frame(&mut self, context: &mut Context, frame: &mut Frame);

    /// How fast the steps come. Return your stage's `pace`, so that they obey a pause, a slow motion and a hit-stop.
    fn pace(&self) -> Pace {
        Pace::default()
    }
}

/// The time, the input and the window, as a game sees them during one step or one frame.
#[derive(Debug)]
pub struct Context {
    step: f64,
    /// The accumulator: seconds that have passed but are too few for another step.
    unstepped: f64,
    frame_time: f64,
    in_step: bool,
    /// Steps and frames run at different rates, and both must see every press exactly once, so they have separate input
    /// states.
    step_input: Input,
    frame_input: Input,
    pub(crate) touch: TouchState,
    /// The file for the next frame. The function is stored too, so that only a game that takes screenshots links it.
    screenshot: Option<(PathBuf, SaveFrame)>,
    pub(crate) screen_size: [u32; 2],
    pub(crate) scale_factor: f64,
    pub(crate) uses_gpu: bool,
    pub(crate) title: String,
    pub(crate) is_full_screen: bool,
    pub(crate) wants_to_quit: bool,
}

impl Context {
    /// The state of the input devices. During a step, changes count from the previous step. During a frame, they count
    /// from the previous frame.
    pub fn input(&self) -> &Input {
        if self.in_step { &self.step_input } else { &self.frame_input }
    }

    /// The length of the current step in game seconds, or of the current frame in real seconds. After a stall, a
    /// frame's length is capped at about 0.25 s.
    pub fn dt(&self) -> f64 {
        if self.in_step { self.step } else { self.frame_time }
    }

    /// The interpolation factor: the fraction of a step, from 0 to 1, that has passed since the last step. For smooth
    /// motion, draw things that far between their last two positions. During a step the value is 1.
    pub fn alpha(&self) -> f64 {
        if self.in_step { 1.0 } else { self.unstepped / self.step }
    }

    /// The size of the window's picture in screen pixels. Neither side is 0.
    pub fn screen_size(&self) -> [u32; 2] {
        self.screen_size
    }

    /// The number of screen pixels per logical pixel: 2 on a typical high-density display.
    pub fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    /// Copies the window's size and scale factor to a stage.
    pub fn fit(&self, stage: &mut Stage) {
        stage.screen_size = self.screen_size;
        stage.scale_factor = self.scale_factor;
    }

    /// Whether the last frame was drawn on the GPU.
    pub fn uses_gpu(&self) -> bool {
        self.uses_gpu
    }

    /// Changes the window's title. This is cheap enough to call on every frame.
    pub fn set_title(&mut self, title: impl Into<String>) {
        self.title = title.into();
    }

    /// Whether the window is full screen. A call to [`set_full_screen`](Self::set_full_screen) changes the answer at
    /// once.
    pub fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    /// Switches the window to borderless full screen, or back to its previous size.
    pub fn set_full_screen(&mut self, is_full_screen: bool) {
        self.is_full_screen = is_full_screen;
    }

    /// Saves the next frame as a PNG file, without the touch controls. In a web page it is a download, drawn on the
    /// CPU. A failure is logged.
    pub fn screenshot(&mut self, path: impl Into<PathBuf>) {
        self.screenshot = Some((path.into(), screenshot::save));
    }

    /// Closes the window. The game is not called again.
    pub fn quit(&mut self) {
        self.wants_to_quit = true;
    }

    pub(crate) fn new(settings: &Settings) -> Self {
        let mut input = Input::default();
        input.dead_zone = settings.dead_zone.max(0.0);
        Self {
            step: settings.step,
            unstepped: 0.0,
            frame_time: 0.0,
            in_step: false,
            step_input: input.clone(),
            frame_input: input,
            touch: TouchState::new(settings.touch_controls.clone()),
            screenshot: None,
            screen_size: [1, 1],
            scale_factor: 1.0,
            uses_gpu: false,
            title: settings.title.clone(),
            is_full_screen: false,
            wants_to_quit: false,
        }
    }

    pub(crate) fn record(&mut self, event: Event) {
        let size = self.logical_size();
        if !self.touch.record(event, size, self.scale_factor, [&mut self.step_input, &mut self.frame_input]) {
            self.step_input.record(event);
            self.frame_input.record(event);
        }
    }

    fn logical_size(&self) -> [f64; 2] {
        self.screen_size.map(|side| f64::from(side) / self.scale_factor)
    }

    pub(crate) fn simulate(&mut self, button: Button, is_down: bool) {
        self.step_input.simulate(button, is_down);
        self.frame_input.simulate(button, is_down);
    }

    /// Runs as many fixed steps as are due after `dt` more seconds, and then one frame.
    pub(crate) fn play(&mut self, game: &mut impl Game, dt: f64, frame: &mut Frame) {
        self.frame_time = dt;
        self.unstepped += game.pace().game_seconds(dt);
        self.in_step = true;
        while self.unstepped >= self.step && !self.wants_to_quit {
            self.unstepped -= self.step;
            game.step(self);
            self.step_input.forget_changes();
            if game.pace().is_stopped() {
                self.unstepped %= self.step;
            }
        }
        self.in_step = false;
        // What is pressed in a menu must not reach the game afterwards. A press during a hit-stop waits for its step.
        if game.pace().paused {
            self.step_input.forget_changes();
        }
        if !self.wants_to_quit {
            self.touch.erase(frame);
            game.frame(self, frame);
            self.frame_input.forget_changes();
            if let Some((path, save)) = self.screenshot.take() {
                save(frame, &path, self.uses_gpu);
            }
            self.touch.paint(frame, self.logical_size(), self.scale_factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MouseButton::Left;

    /// A game that records whether the left button is pressed, held and released in each step and frame.
    #[derive(Default)]
    struct Recorder {
        steps: Vec<[bool; 3]>,
        frames: Vec<[bool; 3]>,
        alphas: Vec<f64>,
        quits_after_steps: Option<usize>,
    }

    fn state(context: &Context) -> [bool; 3] {
        let input = context.input();
        [input.pressed(Left), input.held(Left), input.released(Left)]
    }

    impl Game for Recorder {
        fn step(&mut self, context: &mut Context) {
            assert_eq!(context.dt(), 0.25);
            self.steps.push(state(context));
            if self.quits_after_steps == Some(self.steps.len()) {
                context.quit();
            }
        }

        fn frame(&mut self, context: &mut Context, _: &mut Frame) {
            self.frames.push(state(context));
            self.alphas.push(context.alpha());
        }
    }

    #[test]
    fn a_tap_counts_in_exactly_one_step_and_one_frame() {
        let mut context = Context::new(&crate::Settings::new("").with_step(0.25));
        let mut game = Recorder::default();
        context.record(Event::MouseDown(Left));
        context.record(Event::MouseUp(Left));
        // The first frame has no step, and the second has three.
        for dt in [0.125, 0.6875] {
            context.play(&mut game, dt, &mut Frame::default());
        }
        assert_eq!(game.steps, [[true; 3], [false; 3], [false; 3]]);
        assert_eq!(game.frames, [[true; 3], [false; 3]]);
        assert_eq!(game.alphas, [0.5, 0.25]);
    }

    #[test]
    fn a_game_that_quits_is_not_called_again() {
        let mut game = Recorder { quits_after_steps: Some(2), ..Recorder::default() };
        Context::new(&crate::Settings::new("").with_step(0.25)).play(&mut game, 1.0, &mut Frame::default());
        assert_eq!((game.steps.len(), game.frames.len()), (2, 0));
    }
}
