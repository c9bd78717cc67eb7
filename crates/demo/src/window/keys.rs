//! Which key gives which command, on any keyboard layout.

use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    ZoomIn,
    ZoomOut,
    SeekBack,
    SeekForward,
    Slower,
    Faster,
    ToggleComments,
    ToggleHelp,
    ToggleDebug,
    Pause,
    Restart,
    NextDemo,
    /// Counted from 1.
    Demo(usize),
    Quit,
}

impl Command {
    /// A key goes by what it types. If that means nothing here, it acts as the key in its place on a US keyboard.
    /// That serves layouts with no Latin letters, and Colemak, whose R is among the keys that move.
    pub fn of(key: &Key, place: PhysicalKey) -> Option<Self> {
        let by_place = || us_character(place).and_then(Self::of_character);
        match key.as_ref() {
            Key::Named(NamedKey::Escape) => Some(Self::Quit),
            Key::Named(NamedKey::Space) => Some(Self::Pause),
            Key::Named(NamedKey::Tab) => Some(Self::NextDemo),
            Key::Named(_) => None,
            Key::Character(text) => text.parse().ok().and_then(Self::of_character).or_else(by_place),
            Key::Dead(_) | Key::Unidentified(_) => by_place(),
        }
    }

    fn of_character(character: char) -> Option<Self> {
        Some(match character.to_ascii_lowercase() {
            '+' | '=' => Self::ZoomIn,
            '-' | '_' => Self::ZoomOut,
            'j' => Self::SeekBack,
            'l' => Self::SeekForward,
            '[' => Self::Slower,
            ']' => Self::Faster,
            'c' => Self::ToggleComments,
            'h' => Self::ToggleHelp,
            'g' => Self::ToggleDebug,
            'r' => Self::Restart,
            other => Self::Demo(other.to_digit(10)? as usize),
        })
    }

    /// Whether holding the key gives it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::ZoomIn | Self::ZoomOut | Self::SeekBack | Self::SeekForward)
    }
}

/// What the key in this place types on a US keyboard, for the keys that give a command there.
fn us_character(place: PhysicalKey) -> Option<char> {
    let PhysicalKey::Code(code) = place else { return None };
    Some(match code {
        KeyCode::Equal => '=',
        KeyCode::Minus => '-',
        KeyCode::BracketLeft => '[',
        KeyCode::BracketRight => ']',
        KeyCode::KeyC => 'c',
        KeyCode::KeyG => 'g',
        KeyCode::KeyH => 'h',
        KeyCode::KeyJ => 'j',
        KeyCode::KeyL => 'l',
        KeyCode::KeyR => 'r',
        KeyCode::Digit1 => '1',
        KeyCode::Digit2 => '2',
        KeyCode::Digit3 => '3',
        KeyCode::Digit4 => '4',
        KeyCode::Digit5 => '5',
        KeyCode::Digit6 => '6',
        KeyCode::Digit7 => '7',
        KeyCode::Digit8 => '8',
        KeyCode::Digit9 => '9',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_by_what_it_types_and_then_by_its_place() {
        let cases = [
            ("Dvorak", "c", KeyCode::KeyI, Some(Command::ToggleComments)),
            ("Dvorak", "h", KeyCode::KeyJ, Some(Command::ToggleHelp)),
            ("German", "+", KeyCode::BracketRight, Some(Command::ZoomIn)),
            ("German", "ü", KeyCode::BracketLeft, Some(Command::Slower)),
            ("French", "é", KeyCode::Digit2, Some(Command::Demo(2))),
            ("Greek", "Ρ", KeyCode::KeyR, Some(Command::Restart)),
            ("US", "R", KeyCode::KeyR, Some(Command::Restart)),
            ("US", "p", KeyCode::KeyP, None),
        ];
        for (layout, text, place, command) in cases {
            assert_eq!(Command::of(&Key::Character(text.into()), place.into()), command, "{text} on {layout}");
        }
    }
}
