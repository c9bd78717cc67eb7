use winit::keyboard::{self, PhysicalKey};

/// Declares [`KeyCode`] with winit's key names, so that this crate's public API does not expose winit's types.
macro_rules! key_codes {
    ($($name:ident)*) => {
        /// A key's physical position, named after the key in that position on a US keyboard. The names are those of the
        /// web's `KeyboardEvent.code`, except that `Meta` is `Super`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each name says which key it is")]
        pub enum KeyCode {
            $($name,)*
        }

        impl KeyCode {
            pub(super) fn from_winit(key: PhysicalKey) -> Option<Self> {
                match key {
                    $(PhysicalKey::Code(keyboard::KeyCode::$name) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

key_codes! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen
    ArrowLeft ArrowRight ArrowUp ArrowDown
    Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
}
