//! The buttons and sticks of gamepads.

/// A stick that leans less than this counts as centred, since a worn stick does not rest at zero.
pub(crate) const DEAD_ZONE: f64 = 0.15;

/// A button of a gamepad. The four face buttons are named by their places, so `South` is A on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each name says which button it is")]
pub enum PadButton {
    South,
    East,
    West,
    North,
    DPadUp,
    DPadDown,
    DPadLeft,
    DPadRight,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Select,
    Start,
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stick {
    /// The left stick, or the stick on a touch screen.
    Left,
    /// The right stick.
    Right,
}

/// Takes the dead zone out of a stick's position. The result grows from 0 at the zone's edge to a length of 1.
pub(super) fn outside_dead_zone([x, y]: [f64; 2], dead_zone: f64) -> [f64; 2] {
    let length = x.hypot(y);
    if length > dead_zone {
        [x, y].map(|side| side / length * ((length - dead_zone) / (1.0 - dead_zone)).min(1.0))
    } else {
        [0.0; 2]
    }
}
