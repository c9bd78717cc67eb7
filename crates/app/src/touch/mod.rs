//! A stick and buttons on a touch screen.

mod picture;

use multiplane_core::Frame;

use self::picture::{Icon, Picture};
use crate::{Button, Event, Input};

/// The radius of the stick and of a button, in logical pixels.
const STICK_RADIUS: f64 = 52.0;
const BUTTON_RADIUS: f64 = 38.0;

/// A stick and buttons that are drawn over a game on a touch screen. Put them in [`Settings`](crate::Settings).
///
/// They show from the first touch, or from the start in a phone's browser, and hide when a key or a gamepad is pressed.
///
/// ```
/// use multiplane_app::*;
///
/// let controls = TouchControls::default().with_stick(true).with_button(KeyCode::Space);
/// let settings = Settings::new("Jumps").with_touch_controls(controls);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TouchControls {
    /// Whether a finger on the left half of the screen is a stick, centred where it lands. It counts as `Stick::Left`.
    pub stick: bool,
    /// What the buttons at the bottom right press, starting from the corner.
    pub buttons: Vec<Button>,
    /// What the button with a pause sign at the top presses.
    pub menu_button: Option<Button>,
}

impl TouchControls {
    /// Sets [`stick`](Self::stick).
    #[must_use]
    pub fn with_stick(self, stick: bool) -> Self {
        Self { stick, ..self }
    }

    /// Adds to the [`buttons`](Self::buttons).
    #[must_use]
    pub fn with_button(mut self, button: impl Into<Button>) -> Self {
        self.buttons.push(button.into());
        self
    }

    /// Sets [`menu_button`](Self::menu_button).
    #[must_use]
    pub fn with_menu_button(self, button: impl Into<Button>) -> Self {
        Self { menu_button: Some(button.into()), ..self }
    }

    /// Lists the buttons with their icons, centres and radii, for a screen whose size is given in logical pixels.
    fn placed(&self, [width, height]: [f64; 2]) -> impl Iterator<Item = (Button, Icon, [f64; 2], f64)> {
        let spacing = 2.4 * BUTTON_RADIUS;
        let in_corner = self.buttons.iter().zip(0u32..).map(move |(&button, index)| {
            let [column, row] = [index % 2, index / 2].map(f64::from);
            let center = [width - (0.8 + column) * spacing, height - (1.1 + row - 0.4 * column) * spacing];
            (button, [Icon::Triangle, Icon::Dot, Icon::Square][index as usize % 3], center, BUTTON_RADIUS)
        });
        in_corner.chain(self.menu_button.map(|button| (button, Icon::Pause, [width / 2.0, 34.0], 22.0)))
    }
}

/// The state of a game's touch controls. Points are in logical pixels.
#[derive(Debug, Default)]
pub(crate) struct TouchState {
    controls: TouchControls,
    pub is_shown: bool,
    /// The finger on the stick, the stick's centre, and how far the stick leans.
    stick: Option<(u64, [f64; 2], [f64; 2])>,
    held: Vec<(u64, Button)>,
    picture: Option<Picture>,
}

impl TouchState {
    pub fn new(controls: TouchControls) -> Self {
        Self { controls, ..Self::default() }
    }

    /// Turns an event into presses and a stick's position in both inputs. Returns whether a button has taken the event.
    pub fn record(&mut self, event: Event, size: [f64; 2], scale_factor: f64, mut inputs: [&mut Input; 2]) -> bool {
        let logical = |pixel: [f64; 2]| pixel.map(|side| side / scale_factor);
        match event {
            Event::TouchDown(finger, pixel) => {
                self.is_shown = true;
                let [x, y] = logical(pixel);
                let mut buttons = self.controls.placed(size);
                if let Some((button, ..)) =
                    buttons.find(|(.., center, radius)| (x - center[0]).hypot(y - center[1]) < 1.2 * radius)
                {
                    self.held.push((finger, button));
                    inputs.iter_mut().for_each(|input| input.press(button));
                    return true;
                }
                if self.controls.stick && x < size[0] / 2.0 {
                    self.stick.get_or_insert((finger, [x, y], [0.0; 2]));
                }
            }
            Event::TouchMoved(finger, pixel) => {
                if let Some((_, center, lean)) = self.stick.as_mut().filter(|stick| stick.0 == finger) {
                    let point = logical(pixel);
                    let [x, y] = [0, 1].map(|axis| (point[axis] - center[axis]) / STICK_RADIUS);
                    // A finger that passes the rim drags the stick along, so turning back answers at once.
                    *lean = [x, y].map(|side| side / x.hypot(y).max(1.0));
                    *center = [0, 1].map(|axis| point[axis] - lean[axis] * STICK_RADIUS);
                }
            }
            Event::TouchUp(_) | Event::FocusLost => {
                let is_lifted = |finger: u64| event == Event::FocusLost || event == Event::TouchUp(finger);
                self.stick.take_if(|stick| is_lifted(stick.0));
                for (_, button) in self.held.extract_if(.., |held| is_lifted(held.0)) {
                    inputs.iter_mut().for_each(|input| input.release(button));
                }
            }
            Event::KeyDown(_) | Event::PadDown(..) => self.is_shown = false,
            _ => {}
        }
        inputs.iter_mut().for_each(|input| input.touch_stick = self.stick.map_or([0.0; 2], |stick| stick.2));
        false
    }

    /// Takes the controls out of the frame that they were last painted on.
    pub fn erase(&mut self, frame: &mut Frame) {
        self.picture.iter_mut().for_each(|picture| picture.erase(frame));
    }

    pub fn paint(&mut self, frame: &mut Frame, size: [f64; 2], scale_factor: f64) {
        if !self.is_shown || self.controls == TouchControls::default() {
            return;
        }
        let is_held = |button: Button| self.held.iter().any(|held| held.1 == button);
        let mut marks: Vec<_> = self
            .controls
            .placed(size)
            .map(|(button, icon, center, radius)| (icon, center, radius, is_held(button)))
            .collect();
        if self.controls.stick {
            let (_, center, lean) =
                self.stick.unwrap_or((0, [1.8 * STICK_RADIUS, size[1] - 1.8 * STICK_RADIUS], [0.0; 2]));
            let knob = [0, 1].map(|axis| center[axis] + lean[axis] * STICK_RADIUS);
            marks.extend([(Icon::None, center, STICK_RADIUS, false), (Icon::None, knob, 0.5 * STICK_RADIUS, true)]);
        }
        self.picture.get_or_insert_with(Picture::new).paint(frame, scale_factor, &marks);
    }
}
