//! Input from the keyboard, the mouse, gamepads and a touch screen.

mod button;
mod event;
#[cfg_attr(not(any(feature = "gamepads", windows, target_os = "macos")), path = "no_gamepads.rs")]
mod gamepads;
mod key_code;
mod pad;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use button::Button;
pub use event::{Event, KeyPress, MouseButton};
pub(crate) use gamepads::Gamepads;
pub use key_code::KeyCode;
pub(crate) use pad::DEAD_ZONE;
pub use pad::{PadButton, Stick};

/// The state of every input device, and what has changed since the last step or frame.
///
/// There is no support for input methods (IME).
///
/// ```
/// use multiplane_app::{Context, KeyCode, PadButton};
///
/// fn wants_to_jump(context: &Context) -> bool {
///     context.input().pressed(KeyCode::Space) || context.input().pressed(PadButton::South)
/// }
/// ```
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
    tap: Option<[f64; 2]>,
    /// The positions of the two sticks of each gamepad that is plugged in.
    pads: BTreeMap<usize, [[f64; 2]; 2]>,
    pub(crate) touch_stick: [f64; 2],
    pub(crate) dead_zone: f64,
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

    /// Where the player is steering, by the arrows, WASD, a D-pad, a left stick or the stick on a touch screen. The
    /// length is at most 1, and y points down the screen.
    pub fn direction(&self) -> [f64; 2] {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
        use PadButton::{DPadDown, DPadLeft, DPadRight, DPadUp};
        let [x, y] = self.stick(Stick::Left);
        let x = (x + self.axis(ArrowLeft, ArrowRight) + self.axis(KeyA, KeyD) + self.axis(DPadLeft, DPadRight))
            .clamp(-1.0, 1.0);
        let y =
            (y + self.axis(ArrowUp, ArrowDown) + self.axis(KeyW, KeyS) + self.axis(DPadUp, DPadDown)).clamp(-1.0, 1.0);
        [x, y].map(|side| side / x.hypot(y).max(1.0))
    }

    /// The position of this stick on whichever gamepad leans it most. The length is at most 1, and y points down.
    pub fn stick(&self, stick: Stick) -> [f64; 2] {
        let on_screen = (stick == Stick::Left).then(|| pad::outside_dead_zone(self.touch_stick, self.dead_zone));
        let all = self.pads().map(|pad| self.stick_of(pad, stick)).chain(on_screen);
        all.max_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1]))).unwrap_or_default()
    }

    /// The position of a stick of the gamepad with this number.
    pub fn stick_of(&self, pad: usize, stick: Stick) -> [f64; 2] {
        self.pads.get(&pad).map_or([0.0; 2], |sticks| pad::outside_dead_zone(sticks[stick as usize], self.dead_zone))
    }

    /// The numbers of the gamepads that are plugged in.
    pub fn pads(&self) -> impl Iterator<Item = usize> {
        self.pads.keys().copied()
    }

    /// The screen pixel that was last clicked or touched since the last step or frame.
    pub fn tap(&self) -> Option<[f64; 2]> {
        self.tap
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
            Event::TouchDown(_, pixel) => self.tap = Some(pixel),
            Event::TouchMoved(..) | Event::TouchUp(_) | Event::Pinch(_) => {}
            Event::PadConnected(pad) => _ = self.pads.entry(pad).or_default(),
            Event::PadDisconnected(pad) => self.unplug(pad),
            Event::PadDown(pad, button) => {
                self.pads.entry(pad).or_default();
                self.press(Button::PadOf(pad, button));
                self.press(button.into());
            }
            Event::PadUp(pad, button) => self.pad_up(pad, button),
            Event::StickMoved(pad, stick, position) => self.pads.entry(pad).or_default()[stick as usize] = position,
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
            Button::Pad(button) => return self.simulate(Button::PadOf(0, button), is_down),
            Button::PadOf(pad, button) => {
                return self.record(if is_down { Event::PadDown(pad, button) } else { Event::PadUp(pad, button) });
            }
        };
        self.events.push(if is_down { down } else { up });
        if is_down { self.press(button) } else { self.release(button) }
    }

    pub(crate) fn forget_changes(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.events.clear();
        self.wheel = 0.0;
        self.tap = None;
    }

    fn pad_up(&mut self, pad: usize, button: PadButton) {
        self.release(Button::PadOf(pad, button));
        if !self.pads().any(|other| self.down.contains(&Button::PadOf(other, button))) {
            self.release(button.into());
        }
    }

    fn unplug(&mut self, pad: usize) {
        for held in self.down.clone() {
            if let Button::Pad(button) = held {
                self.pad_up(pad, button);
            }
        }
        self.pads.remove(&pad);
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
                    | Button::Pad(_)
                    | Button::PadOf(..)
                    | Button::Key(AltLeft | AltRight | ControlLeft | ControlRight | ShiftLeft | ShiftRight)
            )
        };
        self.released.extend(self.down.extract_if(|button| !stays_down(button)));
        self.typed.clear();
    }

    pub(crate) fn press(&mut self, button: Button) {
        if button == Button::Mouse(MouseButton::Left) {
            self.tap = Some(self.cursor);
        }
        let button = button.in_lower_case();
        self.down.insert(button);
        self.pressed.insert(button);
    }

    pub(crate) fn release(&mut self, button: Button) {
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
