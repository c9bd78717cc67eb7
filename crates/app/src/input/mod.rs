//! Keyboard and mouse input.

mod event;
mod key_code;

use std::collections::{HashMap, HashSet};

pub use event::{Event, KeyPress, MouseButton};
pub use key_code::KeyCode;

/// A key, character or mouse button that can be pressed. [`Input`]'s methods also take a plain [`KeyCode`], `char` or
/// [`MouseButton`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The key at this physical position, whatever the keyboard layout. Use this for movement keys such as WASD.
    Key(KeyCode),
    /// The key that types this character, in upper or lower case, on the player's layout. Use this for mnemonics such
    /// as "M for map".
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
    /// The character that each held key typed when pressed. The release event may name another character if Shift has
    /// changed since.
    typed: HashMap<Option<KeyCode>, char>,
    cursor: [f64; 2],
    wheel: f64,
    events: Vec<Event>,
}

impl Input {
    /// Whether the button was pressed since the last step or frame. The keyboard's auto-repeat does not count.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into().in_lower_case())
    }

    /// Whether the button is down. A tap that began and ended since the last step or frame also counts, so that no
    /// press is missed.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        let button = button.into().in_lower_case();
        self.down.contains(&button) || self.pressed.contains(&button)
    }

    /// Whether the button was released since the last step or frame. Losing the window's focus releases all buttons.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.contains(&button.into().in_lower_case())
    }

    /// Combines two buttons into an axis: -1 while `negative` is held, 1 while `positive` is held, and 0 for both or
    /// neither.
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f64 {
        f64::from(self.held(positive)) - f64::from(self.held(negative))
    }

    /// The last known mouse position, in screen pixels from the window's top left. Pass the result to
    /// `View::screen_to_world` for a world position.
    pub fn cursor(&self) -> [f64; 2] {
        self.cursor
    }

    /// How many notches the mouse wheel turned since the last step or frame. Scrolling up is positive.
    pub fn wheel(&self) -> f64 {
        self.wheel
    }

    /// All input events since the last step or frame, oldest first.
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

    /// Presses or releases exactly one button, for headless play. A key does not also type a character here.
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
            // A key that was already down when the window gained focus sends only repeats, so a repeat marks the key as
            // held.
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

    /// Releases all keys but the modifiers, because macOS reports no key releases while Command is down. A key that is
    /// really still down will auto-repeat, and so count as held again.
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
