//! Reads the gamepads that are plugged in, through gilrs.

use gilrs::{
    Axis, Button, EventType, Gilrs, GilrsBuilder,
    ev::filter::{Filter, axis_dpad_to_button},
};

use super::{Event, PadButton, Stick};

pub(crate) struct Gamepads(Gilrs);

impl Gamepads {
    /// Starts to listen, and reports the pads that are there already. A system with no gamepad service gives `None`.
    pub fn open(mut record: impl FnMut(Event)) -> Option<Self> {
        // The default filters have a dead zone of their own.
        let opened = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false).build();
        let gilrs = opened.inspect_err(|error| log::info!("gamepads cannot be used: {error}")).ok()?;
        gilrs.gamepads().for_each(|(id, _)| record(Event::PadConnected(id.into())));
        Some(Self(gilrs))
    }

    pub fn poll(&mut self, mut record: impl FnMut(Event)) {
        while let Some(gilrs::Event { id, event, .. }) =
            self.0.next_event().filter_ev(&axis_dpad_to_button, &mut self.0)
        {
            let pad = id.into();
            let moved = |stick: Stick, x: Axis, y: Axis| {
                let [x, y] = [x, y].map(|axis| f64::from(self.0.gamepad(id).value(axis)));
                Some(Event::StickMoved(pad, stick, [x, -y]))
            };
            let event = match event {
                EventType::Connected => Some(Event::PadConnected(pad)),
                EventType::Disconnected => Some(Event::PadDisconnected(pad)),
                EventType::ButtonPressed(button, _) => pad_button(button).map(|button| Event::PadDown(pad, button)),
                EventType::ButtonReleased(button, _) => pad_button(button).map(|button| Event::PadUp(pad, button)),
                EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                    moved(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
                }
                EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                    moved(Stick::Right, Axis::RightStickX, Axis::RightStickY)
                }
                _ => None,
            };
            event.into_iter().for_each(&mut record);
        }
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::DPadUp => PadButton::DPadUp,
        Button::DPadDown => PadButton::DPadDown,
        Button::DPadLeft => PadButton::DPadLeft,
        Button::DPadRight => PadButton::DPadRight,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        _ => return None,
    })
}
