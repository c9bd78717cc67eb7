//! Text that is safe to print.

/// Escapes control characters, so that names and text from files cannot drive the terminal.
pub fn escape_controls(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// One line of JSON. The control characters that JSON itself lets through are escaped as well.
pub fn json(value: &serde_json::Value) -> String {
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    let line = value.to_string();
    if !line.contains(is_unsafe) {
        return line;
    }
    line.chars()
        .map(|letter| if is_unsafe(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() })
        .collect()
}
