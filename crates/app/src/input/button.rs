use super::{KeyCode, MouseButton, PadButton};

/// Anything that can be pressed. [`Input`](super::Input)'s methods also take a plain [`KeyCode`], `char`,
/// [`MouseButton`] or [`PadButton`].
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
    /// This button of any gamepad.
    Pad(PadButton),
    /// This button of the gamepad with this number.
    PadOf(usize, PadButton),
}

impl Button {
    pub(super) fn in_lower_case(self) -> Self {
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

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}
