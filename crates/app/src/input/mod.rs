//! The keyboard and the mouse.

mod event;
mod key_code;

use std::collections::{HashMap, HashSet};

pub use event::{Event, KeyPress, MouseButton};
pub use key_code::KeyCode;

/// Something that can be pressed. [`Input`]'s methods also take a plain [`KeyCode`], `char` or [`MouseButton`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The key in this position, on any layout. Use it for movement.
    Key(KeyCode),
    /// The key that types this character on the player's layout, in either case. Use it for "M for map".
    Character(char),
    /// A mouse button.
    Mouse(MouseButton),
}

impl Button {
    fn in_lower_case(self) -> Self {
        match self {
            Self::Character(character) => Self::Character(character.to_lowercase().next().unwrap_or(character)),
            other => other,
        }
    }
}

impl From<KeyCode> for Button {
    fn from(code: KeyCode) -> Self {
        Self::Key(code)
    }
}

impl From<char> for Button {
    fn from(character: char) -> Self {
        Self::Character(character)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

/// The state of the keyboard and the mouse, and what has changed since the last step or frame.
#[derive(Clone, Debug, Default)]
pub struct Input {
    down: HashSet<Button>,
    pressed: HashSet<Button>,
    released: HashSet<Button>,
    /// What each key that is down typed. It may type something else when it comes up, if Shift has changed.
    typed: HashMap<Option<KeyCode>, char>,
    cursor: [f64; 2],
    wheel: f64,
    events: Vec<Event>,
}

impl Input {
    /// Whether it has just gone down. The keyboard's auto-repeat does not count.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into().in_lower_case())
    }

    /// Whether it is down. A tap that has already ended counts too, once, so that no press is missed.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        let button = button.into().in_lower_case();
        self.down.contains(&button) || self.pressed.contains(&button)
    }

    /// Whether it has just come up. Everything comes up when the window loses the focus.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.contains(&button.into().in_lower_case())
    }

    /// -1 while `negative` is held, 1 while `positive` is, and 0 for both or neither.
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f64 {
        f64::from(self.held(positive)) - f64::from(self.held(negative))
    }

    /// Where the mouse last was, in screen pixels from the window's top left. `View::screen_to_world` takes these.
    pub fn cursor(&self) -> [f64; 2] {
        self.cursor
    }

    /// How many notches the wheel has just turned. Away from the player is positive.
    pub fn wheel(&self) -> f64 {
        self.wheel
    }

    /// All that has just happened, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn record(&mut self, event: Event) {
        self.events.push(event);
        match event {
            Event::KeyDown(key) => self.key_down(key),
            Event::KeyUp(code) => self.key_up(code),
            Event::MouseDown(button) => self.press(button.into()),
            Event::MouseUp(button) => self.release(button.into()),
            Event::MouseMoved(cursor) => self.cursor = cursor,
            Event::Wheel(notches) => self.wheel += notches,
            Event::TouchDown(..) | Event::TouchMoved(..) | Event::TouchUp(_) | Event::Pinch(_) => {}
            Event::FocusLost => {
                self.released.extend(self.down.drain());
                self.typed.clear();
            }
        }
    }

    /// Changes this one button, with no keyboard to tie a key to a character.
    pub(crate) fn simulate(&mut self, button: Button, is_down: bool) {
        let key = |code, character| Event::KeyDown(KeyPress { code, character, is_named: false, is_repeat: false });
        let [down, up] = match button {
            Button::Key(code) => [key(Some(code), None), Event::KeyUp(Some(code))],
            Button::Character(character) => [key(None, Some(character)), Event::KeyUp(None)],
            Button::Mouse(button) => [Event::MouseDown(button), Event::MouseUp(button)],
        };
        self.events.push(if is_down { down } else { up });
        if is_down { self.press(button) } else { self.release(button) }
    }

    pub(crate) fn forget_changes(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.events.clear();
        self.wheel = 0.0;
    }

    fn key_down(&mut self, key: KeyPress) {
        if key.is_repeat {
            // A key that was already down when the window got the focus is first heard of through its repeats.
            self.down.extend(key.code.map(Button::Key));
            return;
        }
        if let Some(code) = key.code {
            self.press(code.into());
        }
        if let Some(character) = key.character {
            if let Some(earlier) = self.typed.insert(key.code, character) {
                self.release(earlier.into());
            }
            self.press(character.into());
        }
    }

    fn key_up(&mut self, code: Option<KeyCode>) {
        if let Some(code) = code {
            self.release(code.into());
        }
        if let Some(character) = self.typed.remove(&code) {
            self.release(character.into());
        }
        if matches!(code, Some(KeyCode::SuperLeft | KeyCode::SuperRight)) {
            self.release_keys_typed_with_command();
        }
    }

    /// A Mac does not report a key that comes up while Command is down. A key that is really still down repeats, and so
    /// is held again.
    fn release_keys_typed_with_command(&mut self) {
        use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight};
        let stays_down = |button: &Button| {
            matches!(
                button,
                Button::Mouse(_)
                    | Button::Key(AltLeft | AltRight | ControlLeft | ControlRight | ShiftLeft | ShiftRight)
            )
        };
        self.released.extend(self.down.extract_if(|button| !stays_down(button)));
        self.typed.clear();
    }

    fn press(&mut self, button: Button) {
        let button = button.in_lower_case();
        self.down.insert(button);
        self.pressed.insert(button);
    }

    fn release(&mut self, button: Button) {
        let button = button.in_lower_case();
        if self.down.remove(&button) {
            self.released.insert(button);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a French keyboard, the key in W's position types Z.
    const SHIFTED_Z: KeyPress =
        KeyPress { code: Some(KeyCode::KeyW), character: Some('Z'), is_named: false, is_repeat: false };

    fn after(input: &mut Input, events: &[Event]) -> [[bool; 3]; 2] {
        input.forget_changes();
        for &event in events {
            input.record(event);
        }
        [Button::Key(KeyCode::KeyW), Button::Character('z')]
            .map(|button| [input.pressed(button), input.held(button), input.released(button)])
    }

    #[test]
    fn a_key_is_pressed_held_and_released_by_position_and_by_character() {
        let mut input = Input::default();
        assert_eq!(after(&mut input, &[Event::KeyDown(SHIFTED_Z)]), [[true, true, false]; 2]);
        assert!(input.held('Z') && !input.held('w') && !input.held(KeyCode::KeyZ));
        assert_eq!(input.axis(KeyCode::KeyW, KeyCode::KeyS), -1.0);
        let repeat = Event::KeyDown(KeyPress { is_repeat: true, ..SHIFTED_Z });
        assert_eq!(after(&mut input, &[repeat]), [[false, true, false]; 2]);
        assert_eq!(after(&mut input, &[Event::KeyUp(Some(KeyCode::KeyW))]), [[false, false, true]; 2]);
        assert_eq!(after(&mut input, &[]), [[false; 3]; 2]);
    }

    #[test]
    fn losing_the_focus_releases_everything() {
        let mut input = Input::default();
        after(&mut input, &[Event::KeyDown(SHIFTED_Z)]);
        assert_eq!(after(&mut input, &[Event::FocusLost]), [[false, false, true]; 2]);
    }

    #[test]
    fn a_key_whose_release_is_hidden_by_command_does_not_stick() {
        let mut input = Input::default();
        let down = |code| Event::KeyDown(KeyPress { code: Some(code), character: None, ..SHIFTED_Z });
        after(&mut input, &[down(KeyCode::ShiftLeft), down(KeyCode::SuperLeft), Event::KeyDown(SHIFTED_Z)]);
        assert_eq!(after(&mut input, &[Event::KeyUp(Some(KeyCode::SuperLeft))]), [[false, false, true]; 2]);
        assert!(input.held(KeyCode::ShiftLeft));
    }

    #[test]
    fn the_wheel_adds_up_and_starts_again_but_the_cursor_stays() {
        let mut input = Input::default();
        after(&mut input, &[Event::Wheel(1.0), Event::MouseMoved([3.0, 4.0]), Event::Wheel(0.5)]);
        assert_eq!((input.wheel(), input.cursor()), (1.5, [3.0, 4.0]));
        after(&mut input, &[]);
        assert_eq!((input.wheel(), input.cursor()), (0.0, [3.0, 4.0]));
    }
}
