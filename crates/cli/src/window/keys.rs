//! Maps key presses to commands, on any keyboard layout.

use multiplane_app::{KeyCode, KeyPress};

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
    ToggleOverdraw,
    ToggleFullScreen,
    Pause,
    Skip,
    Restart,
    NextDemo,
    /// Switches to the demo scene with this index.
    Demo(usize),
    Quit,
}

impl Command {
    /// Returns the command for a key press. If `arrows_seek` is true, the left and right arrows seek instead of moving.
    pub fn of(key: KeyPress, arrows_seek: bool) -> Option<Self> {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
        match key.code {
            Some(ArrowLeft) if arrows_seek => Some(Self::SeekBack),
            Some(ArrowRight) if arrows_seek => Some(Self::SeekForward),
            // Movement keys never give a command, whatever they type, so that WASD keeps its position on every layout.
            Some(ArrowLeft | ArrowRight | ArrowUp | ArrowDown | KeyA | KeyD | KeyS | KeyW) => None,
            Some(KeyCode::F11) => Some(Self::ToggleFullScreen),
            _ if key.is_named => Self::of_named_key(key.character?),
            _ => Self::of_typing_key(key.character, key.code),
        }
    }

    fn of_named_key(character: char) -> Option<Self> {
        match character {
            '\x1b' => Some(Self::Quit),
            ' ' => Some(Self::Pause),
            '\r' => Some(Self::Skip),
            '\t' => Some(Self::NextDemo),
            _ => None,
        }
    }

    /// Looks a key up by the character that it types, and failing that, by its position on a US keyboard. The fallback
    /// serves layouts with no Latin letters, and Colemak, whose R is on a movement key.
    fn of_typing_key(character: Option<char>, place: Option<KeyCode>) -> Option<Self> {
        character.and_then(Self::of_character).or_else(|| Self::of_character(us_character(place?)?))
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
            'o' => Self::ToggleOverdraw,
            'f' => Self::ToggleFullScreen,
            'r' => Self::Restart,
            other => Self::Demo(other.to_digit(10)?.checked_sub(1)? as usize),
        })
    }

    /// Whether the command repeats while its key is held.
    pub fn repeats(self) -> bool {
        matches!(self, Self::ZoomIn | Self::ZoomOut | Self::SeekBack | Self::SeekForward)
    }
}

/// The character that the key at this position types on a US keyboard. Only keys that give a command are listed.
fn us_character(place: KeyCode) -> Option<char> {
    Some(match place {
        KeyCode::Equal => '=',
        KeyCode::Minus => '-',
        KeyCode::BracketLeft => '[',
        KeyCode::BracketRight => ']',
        KeyCode::KeyC => 'c',
        KeyCode::KeyF => 'f',
        KeyCode::KeyG => 'g',
        KeyCode::KeyH => 'h',
        KeyCode::KeyJ => 'j',
        KeyCode::KeyL => 'l',
        KeyCode::KeyO => 'o',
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
            ("French", "é", KeyCode::Digit2, Some(Command::Demo(1))),
            ("Greek", "Ρ", KeyCode::KeyR, Some(Command::Restart)),
            ("US", "R", KeyCode::KeyR, Some(Command::Restart)),
            ("US", "p", KeyCode::KeyP, None),
        ];
        for (layout, text, place, command) in cases {
            assert_eq!(Command::of_typing_key(text.parse().ok(), Some(place)), command, "{text} on {layout}");
        }
    }
}
