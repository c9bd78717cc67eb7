//! Emotes: small pictures that chat comments show in place of certain words.

use std::{ops::Range, sync::Arc};

/// The most bytes in an emote's name.
const LONGEST_NAME: usize = 100;

/// A picture that is shown in a comment in place of its name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emote {
    /// The word that the emote replaces, matched whole and case-sensitively. The name also matches between colons or
    /// square brackets, anywhere in a text.
    pub name: String,
    /// The width and height of each frame, in pixels.
    pub size: [u32; 2],
    /// The looping animation: each frame's RGBA pixels, not premultiplied, and its duration in seconds.
    pub frames: Arc<[(Vec<u8>, f64)]>,
    /// Whether the emote is drawn over the previous emote, as a hat is, instead of beside it.
    pub stacks: bool,
}

impl Emote {
    /// Creates an emote that does not stack on the previous emote.
    pub fn new(name: impl Into<String>, size: [u32; 2], frames: impl Into<Arc<[(Vec<u8>, f64)]>>) -> Self {
        Self { name: name.into(), size, frames: frames.into(), stacks: false }
    }

    /// Finds the emote names in a text, in order. Returns each name's byte range with what `look_up` gave for the name.
    pub fn find_in<T>(text: &str, mut look_up: impl FnMut(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
        let mut found = Vec::new();
        let mut start = 0;
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            match look_up(word) {
                Some(emote) => found.push((start..start + word.len(), emote)),
                None => find_enclosed(word, start, &mut look_up, &mut found),
            }
            start += piece.len();
        }
        found
    }
}

/// Finds emote names inside a word. YouTube writes `:name:` and Bilibili `[name]`, with no spaces around them.
fn find_enclosed<T>(
    word: &str,
    offset: usize,
    look_up: &mut impl FnMut(&str) -> Option<T>,
    found: &mut Vec<(Range<usize>, T)>,
) {
    let mut free_from = 0;
    for (start, opening) in word.match_indices([':', '[']) {
        let closing = if opening == ":" { b':' } else { b']' };
        let length = word.bytes().skip(start + 1).take(LONGEST_NAME).position(|byte| byte == closing);
        let Some(end) = length.filter(|_| start >= free_from).map(|length| start + length + 2) else { continue };
        if let Some(emote) = look_up(&word[start..end]).or_else(|| look_up(&word[start + 1..end - 1])) {
            found.push((offset + start..offset + end, emote));
            free_from = end;
        }
    }
}
