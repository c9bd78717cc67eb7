//! Plays a game with no window.

use multiplane_core::Frame;

use crate::{Button, Context, Error, Event, Game, Settings, platform::LONGEST_STEP};

/// Plays a [`Game`] with no window and no real-time clock, for tests and replays. The loop is the same as in an
/// [`App`](crate::App).
///
/// ```
/// use multiplane_app::{multiplane_core::Frame, *};
///
/// struct Jumps(u32);
///
/// impl Game for Jumps {
///     fn step(&mut self, context: &mut Context) {
///         self.0 += u32::from(context.input().pressed(KeyCode::Space));
///     }
///
///     fn frame(&mut self, _: &mut Context, _: &mut Frame) {}
/// }
///
/// let mut headless = Headless::new(Settings::new("Jumps"), Jumps(0))?;
/// headless.press(KeyCode::Space);
/// headless.play(0.1);
/// assert_eq!(headless.game.0, 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Headless<G> {
    /// The game, which you can inspect or change between frames.
    pub game: G,
    context: Context,
    frame: Frame,
}

impl<G: Game> Headless<G> {
    /// Prepares to play `game` on a virtual screen of the size in `settings`, at a scale factor of 1.
    pub fn new(settings: Settings, game: G) -> Result<Self, Error> {
        settings.check()?;
        let mut context = Context::new(&settings);
        context.screen_size = settings.size.map(|side| side.max(1));
        Ok(Self { game, context, frame: Frame::default() })
    }

    /// Holds a button down until [`release`](Self::release). Keys and characters are independent here: pressing
    /// `KeyCode::KeyA` does not press `'a'`, or the reverse.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.context.simulate(button.into(), true);
    }

    /// Releases a button that [`press`](Self::press) has held down.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.context.simulate(button.into(), false);
    }

    /// Moves the mouse to a point in screen pixels.
    pub fn move_cursor(&mut self, point: [f64; 2]) {
        self.context.record(Event::MouseMoved(point));
    }

    /// Gives the game any event, such as a touch, a stick's movement or the unplugging of a gamepad.
    pub fn send(&mut self, event: Event) {
        self.context.record(event);
    }

    /// Runs the fixed steps that are due after `dt` more seconds, and then one frame. Returns the frame, which any
    /// renderer can draw. As in a window, `dt` is capped at 0.25 s.
    pub fn play(&mut self, dt: f64) -> &Frame {
        let mut frame = std::mem::take(&mut self.frame);
        self.play_into(dt, &mut frame);
        self.frame = frame;
        &self.frame
    }

    /// Plays as [`play`](Self::play) does, into a frame of your own.
    pub fn play_into(&mut self, dt: f64, frame: &mut Frame) {
        self.context.play(&mut self.game, if dt > 0.0 { dt.min(LONGEST_STEP) } else { 0.0 }, frame);
    }

    /// Whether the game has called [`Context::quit`]. After that, [`play`](Self::play) no longer calls the game.
    pub fn has_quit(&self) -> bool {
        self.context.wants_to_quit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{KeyCode, MouseButton};

    #[derive(Default)]
    struct Watcher {
        steps: u32,
        held: Vec<[bool; 4]>,
        events: Vec<Event>,
    }

    impl Game for Watcher {
        fn step(&mut self, _: &mut Context) {
            self.steps += 1;
        }

        fn frame(&mut self, context: &mut Context, _: &mut Frame) {
            let input = context.input();
            self.held.push([
                input.held('a'),
                input.held('b'),
                input.held(KeyCode::KeyA),
                input.held(MouseButton::Left),
            ]);
            self.events.extend(input.events());
            if input.cursor() == [3.0, 4.0] {
                context.quit();
            }
        }
    }

    fn watcher() -> Headless<Watcher> {
        Headless::new(Settings::new("").with_step(0.125), Watcher::default()).unwrap()
    }

    #[test]
    fn each_button_is_held_until_its_own_release() {
        let mut headless = watcher();
        for button in [Button::from('A'), 'b'.into(), MouseButton::Left.into()] {
            headless.press(button);
        }
        headless.play(0.1);
        headless.release('a');
        headless.press(KeyCode::KeyA);
        headless.move_cursor([3.0, 4.0]);
        assert!(!headless.has_quit());
        headless.play(0.1);
        headless.play(0.1);
        assert_eq!(headless.game.held, [[true, true, false, true], [false, true, true, true]]);
        assert_eq!(headless.game.events[2..4], [Event::MouseDown(MouseButton::Left), Event::KeyUp(None)]);
        assert!(headless.has_quit());
    }

    #[test]
    fn no_length_of_frame_hangs_it() {
        let mut headless = watcher();
        for dt in [f64::NAN, -1.0, f64::INFINITY, 1e300] {
            headless.play(dt);
        }
        assert_eq!(headless.game.steps, 4);
        assert!(Headless::new(Settings::new("").with_step(0.0), Watcher::default()).is_err());
    }
}
