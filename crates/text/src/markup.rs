//! Prepares text for shaping: takes out colour tags and control characters, and limits its length.

use std::ops::Range;

use multiplane_core::Color;

/// The most characters in one text. Longer text is cut off with an ellipsis, which bounds the cost of one comment.
const MAX_CHARACTERS: usize = 4096;
const MAX_LINES: usize = 256;

const NAMES: [(&str, Color); 11] = [
    ("white", Color::WHITE),
    ("black", Color::BLACK),
    ("red", Color::rgb(255, 0, 0)),
    ("green", Color::rgb(0, 255, 0)),
    ("blue", Color::rgb(0, 0, 255)),
    ("yellow", Color::rgb(255, 255, 0)),
    ("cyan", Color::rgb(0, 255, 255)),
    ("magenta", Color::rgb(255, 0, 255)),
    ("orange", Color::rgb(255, 165, 0)),
    ("pink", Color::rgb(255, 128, 128)),
    ("purple", Color::rgb(192, 0, 255)),
];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct PlainText {
    pub text: String,
    /// The number of bytes at the start of `text` that come before the message, such as the sender's name.
    heading_length: usize,
    /// The bytes of the heading that name badges.
    badges: Range<usize>,
    /// The byte offsets at which the colour changes, each with the new colour. `None` returns to the style's colour.
    changes: Vec<(usize, Option<Color>)>,
}

impl PlainText {
    /// Cleans up `source`, and with `markup` parses its colour tags. A tag that is not understood is kept as text.
    pub fn new(mut source: &str, markup: bool) -> Self {
        let mut plain = Self::default();
        let mut open = Vec::new();
        let mut lines = 1;
        for _ in 0..MAX_CHARACTERS {
            let Some(letter) = source.chars().next() else { return plain };
            if markup
                && let Some((color, rest)) = tag(source)
                && (color.is_some() || !open.is_empty())
            {
                match color {
                    Some(color) => open.push(color),
                    None => open.truncate(open.len() - 1),
                }
                plain.changes.push((plain.text.len(), open.last().copied()));
                source = rest;
                continue;
            }
            source = &source[letter.len_utf8()..];
            match letter {
                '\r' if source.starts_with('\n') => {}
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                    lines += 1;
                    plain.text.push(if lines <= MAX_LINES { '\n' } else { ' ' });
                }
                '\t' => plain.text.push(' '),
                _ if letter.is_control() => {}
                _ => plain.text.push(letter),
            }
        }
        if !source.is_empty() {
            plain.text.push('…');
        }
        plain
    }

    /// Returns the text prefixed with its sender's name, in `color`. A right-to-left name is isolated, so that it
    /// cannot reorder the text after it.
    pub fn after_name(self, name: &str, color: Color) -> Self {
        const LEFT_TO_RIGHT_MARK: &str = "\u{200e}";
        let sets_direction = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let can_run_leftward = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{feff}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}');
        let mark = if name.contains(can_run_leftward) { LEFT_TO_RIGHT_MARK } else { "" };
        self.after(&format!("{mark}{}{mark}: ", name.replace(sets_direction, "")), color)
    }

    /// Returns the text prefixed with the names of some badges, each with a space after it.
    pub fn after_badges(self, names: &str, color: Color) -> Self {
        Self { badges: 0..names.len(), ..self.after(names, color) }
    }

    /// Returns the text with more of its heading in front, in `color`.
    pub fn after(self, prefix: &str, color: Color) -> Self {
        let shift = prefix.len();
        let later = self.changes.into_iter().map(|(offset, color)| (offset + shift, color));
        Self {
            text: format!("{prefix}{}", self.text),
            changes: [(0, Some(color)), (shift, None)].into_iter().chain(later).collect(),
            heading_length: self.heading_length + shift,
            badges: self.badges.start + shift..self.badges.end + shift,
        }
    }

    /// Whether a word at this byte may be shown as a picture. In the heading, only a badge may.
    pub fn allows_emote(&self, offset: usize) -> bool {
        offset >= self.heading_length || self.badges.contains(&offset)
    }

    pub fn color_at(&self, offset: usize) -> Option<Color> {
        self.changes[..self.changes.partition_point(|&(start, _)| start <= offset)].last()?.1
    }
}

/// Parses a colour tag at the start of `source`. Returns the tag's colour, or `None` for a closing tag, and the text
/// after the tag.
fn tag(source: &str) -> Option<(Option<Color>, &str)> {
    const LONGEST: usize = 24;
    let end = source.strip_prefix('<')?.bytes().take(LONGEST).position(|byte| byte == b'>')? + 1;
    let inside = source[1..end].to_ascii_lowercase();
    let rest = &source[end + 1..];
    if inside == "/color" {
        return Some((None, rest));
    }
    let value = inside.strip_prefix("color=")?.trim_matches(['"', '\'']);
    let color =
        NAMES.iter().find(|(name, _)| *name == value).map(|&(_, color)| color).or_else(|| value.parse().ok())?;
    Some((Some(color), rest))
}
