use winit::{
    event::{KeyEvent, MouseScrollDelta, TouchPhase, WindowEvent},
    keyboard::Key,
};

use super::{KeyCode, PadButton, Stick};

/// Touchpads scroll in pixels. This many logical pixels count as one notch of a mouse wheel.
const PIXELS_PER_NOTCH: f64 = 60.0;

/// An input event from the keyboard, mouse, gamepads or touch screen. Most games can ignore events and
/// poll [`Input`](super::Input) instead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key was pressed, or the keyboard's auto-repeat fired.
    KeyDown(KeyPress),
    /// The key at this physical position was released. `None` is a key that [`KeyCode`] does not list.
    KeyUp(Option<KeyCode>),
    /// A mouse button was pressed.
    MouseDown(MouseButton),
    /// A mouse button was released.
    MouseUp(MouseButton),
    /// The mouse moved to this point, in screen pixels from the window's top left.
    MouseMoved([f64; 2]),
    /// The mouse wheel turned by this many notches. Scrolling up, away from the player, is positive.
    Wheel(f64),
    /// The window lost the keyboard focus.
    FocusLost,
    /// A finger with this id touched the screen at this point, in screen pixels.
    TouchDown(u64, [f64; 2]),
    /// The finger with this id moved to this point, in screen pixels.
    TouchMoved(u64, [f64; 2]),
    /// The finger with this id left the screen.
    TouchUp(u64),
    /// A pinch gesture on a touchpad. The distance between the two fingers grew by this factor.
    Pinch(f64),
    /// The gamepad with this number was plugged in, or was there at the start. Numbers count from 0.
    PadConnected(usize),
    /// The gamepad with this number was unplugged. It gets the same number if it comes back.
    PadDisconnected(usize),
    /// A button of the gamepad with this number was pressed.
    PadDown(usize, PadButton),
    /// A button of the gamepad with this number was released.
    PadUp(usize, PadButton),
    /// A stick of the gamepad with this number moved here, from -1 to 1 with y down, before any dead zone.
    StickMoved(usize, Stick, [f64; 2]),
}

/// The details of a key press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyPress {
    /// The key's physical position, or `None` for a key that [`KeyCode`] does not list.
    pub code: Option<KeyCode>,
    /// The character that the key types on the player's keyboard layout, if it types exactly one. Tab, Enter, Backspace
    /// and Escape give their control characters.
    pub character: Option<char>,
    /// True for a named key such as Home, Shift or Space. False for a key that types a letter, a symbol or an accent.
    pub is_named: bool,
    /// Whether this press comes from the keyboard's auto-repeat.
    pub is_repeat: bool,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MouseButton {
    /// The primary mouse button.
    Left,
    /// The secondary mouse button.
    Right,
    /// The middle button, which is usually the wheel.
    Middle,
    /// The side button that goes back in a browser.
    Back,
    /// The side button that goes forward in a browser.
    Forward,
    /// Any other mouse button, identified by the operating system's number.
    Other(u16),
}

impl Event {
    /// Converts a winit event. Returns `None` for an event that is not input.
    pub(crate) fn from_winit(event: &WindowEvent, scale_factor: f64) -> Option<Self> {
        Some(match event {
            // Synthetic presses are ignored. winit sends them for keys that are already down when the window gains
            // focus, such as the Tab of Alt-Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => key_event(event),
            WindowEvent::Focused(false) => Self::FocusLost,
            WindowEvent::CursorMoved { position, .. } => Self::MouseMoved((*position).into()),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                Self::MouseDown(mouse_button(*button))
            }
            WindowEvent::MouseInput { button, .. } => Self::MouseUp(mouse_button(*button)),
            WindowEvent::MouseWheel { delta, .. } => Self::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / scale_factor / PIXELS_PER_NOTCH,
            }),
            WindowEvent::Touch(touch) => match touch.phase {
                TouchPhase::Started => Self::TouchDown(touch.id, touch.location.into()),
                TouchPhase::Moved => Self::TouchMoved(touch.id, touch.location.into()),
                TouchPhase::Ended | TouchPhase::Cancelled => Self::TouchUp(touch.id),
            },
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Self::Pinch(delta.exp()),
            _ => return None,
        })
    }
}

fn key_event(event: &KeyEvent) -> Event {
    let code = KeyCode::from_winit(event.physical_key);
    if !event.state.is_pressed() {
        return Event::KeyUp(code);
    }
    Event::KeyDown(KeyPress {
        code,
        character: event.logical_key.to_text().and_then(|text| text.parse().ok()),
        is_named: matches!(event.logical_key, Key::Named(_)),
        is_repeat: event.repeat,
    })
}

fn mouse_button(button: winit::event::MouseButton) -> MouseButton {
    use winit::event::MouseButton as Winit;
    match button {
        Winit::Left => MouseButton::Left,
        Winit::Right => MouseButton::Right,
        Winit::Middle => MouseButton::Middle,
        Winit::Back => MouseButton::Back,
        Winit::Forward => MouseButton::Forward,
        Winit::Other(number) => MouseButton::Other(number),
    }
}

#[cfg(test)]
mod tests {
    use winit::{dpi::PhysicalPosition, event::DeviceId};

    use super::*;

    #[test]
    fn a_notch_is_as_long_on_a_dense_display() {
        for density in [1.0, 3.0] {
            let delta = MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 120.0 * density));
            let scroll = WindowEvent::MouseWheel { device_id: DeviceId::dummy(), delta, phase: TouchPhase::Moved };
            assert_eq!(Event::from_winit(&scroll, density), Some(Event::Wheel(2.0)));
        }
    }
}
