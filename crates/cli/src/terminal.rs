//! Prints text from untrusted files safely on a terminal.

/// Logs each of `warnings` at the warning level.
pub fn warn_all(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings.into_iter().for_each(|warning| log::warn!("{warning}"));
}

/// A number of comments in words, such as "1 comment" or "2 comments".
pub fn comments(count: impl std::fmt::Display) -> String {
    match count.to_string().as_str() {
        "1" => "1 comment".into(),
        digits => format!("{digits} comments"),
    }
}

/// Escapes control characters, so that names and text from files cannot send commands to the terminal.
pub fn escape_controls(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// Formats a value as one line of JSON, also escaping the control characters and line separators that JSON allows
/// unescaped.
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
