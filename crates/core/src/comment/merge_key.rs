//! Decides whether two comments are repeats of each other, and so can be merged.

use std::sync::Arc;

use crate::comment::{Comment, CommentKind, CommentMode};

/// Twitch refuses a repeated message, so chat clients end a repeat with one of these invisible characters.
const REPEAT_DISGUISES: [char; 2] = ['\u{e0000}', '\u{34f}'];

/// A key that is equal for comments that read the same. The sender's name is part of the key, so that no viewer is
/// credited with another's words. Bottom comments have keys of their own, because they often serve as subtitles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct MergeKey {
    text: Arc<str>,
    name: Option<Arc<str>>,
    is_at_bottom: bool,
    is_gift: bool,
}

impl MergeKey {
    /// Returns a comment's key, or `None` for a comment that is never merged: a paid card, a positioned comment, the
    /// viewer's own comment, or a comment with no text, whose picture only the host knows.
    pub fn of(comment: &Comment) -> Option<Self> {
        let is_gift = matches!(comment.kind, CommentKind::Gift(_));
        let can_merge = is_gift || comment.kind == CommentKind::Ordinary && !comment.own && !comment.text.is_empty();
        let is_invisible = |letter: char| letter.is_whitespace() || REPEAT_DISGUISES.contains(&letter);
        can_merge.then(|| {
            let visible = comment.text.trim_end_matches(is_invisible);
            let text = if visible.len() == comment.text.len() { comment.text.clone() } else { visible.into() };
            Self { text, name: comment.name.clone(), is_at_bottom: comment.mode == CommentMode::Bottom, is_gift }
        })
    }
}
