//! Pictures that stand for words.

use std::{ops::Range, sync::Arc};

/// The most bytes in an emote's name.
const LONGEST_NAME: usize = 100;

/// A picture that is shown in a comment in place of its name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emote {
    /// A whole word, in its own letter case. It also stands for the name between colons or square brackets, anywhere in a text.
    pub name: String,
    /// The width and height of each frame, in pixels.
    pub size: [u32; 2],
    /// Each frame's straight RGBA, and the seconds for which it shows. They loop.
    pub frames: Arc<[(Vec<u8>, f64)]>,
    /// Whether it is drawn over the emote before it, as a hat is.
    pub stacks: bool,
}

impl Emote {
    /// One that does not stack.
    pub fn new(name: impl Into<String>, size: [u32; 2], frames: impl Into<Arc<[(Vec<u8>, f64)]>>) -> Self {
        Self { name: name.into(), size, frames: frames.into(), stacks: false }
    }

    /// Where a text names emotes, in order, each with what `look_up` gave for its name.
    pub fn find_in<T>(text: &str, mut look_up: impl FnMut(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
        let (mut found, mut start) = (Vec::new(), 0);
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

/// YouTube writes `:name:` and Bilibili `[name]`, with no spaces round them.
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
