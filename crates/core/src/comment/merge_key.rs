//! What makes two comments repeats of each other.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use crate::comment::{Comment, CommentKind};

/// Twitch refuses a repeated message, so chat clients end a repeat with one of these invisible characters.
const REPEAT_DISGUISES: [char; 2] = ['\u{e0000}', '\u{34f}'];

/// Equal for comments that read the same. A name that is shown is part of the key, so no viewer is credited with
/// another's words.
#[derive(Clone, Debug, Eq)]
pub(super) struct MergeKey {
    text: Arc<str>,
    name: Option<Arc<str>>,
    is_gift: bool,
}

impl MergeKey {
    /// `None` for a comment that is never folded: a card, positioned art, the viewer's own, or one with no text, whose
    /// picture only the host knows.
    pub fn of(comment: &Comment) -> Option<Self> {
        let is_gift = matches!(comment.kind, CommentKind::Gift(_));
        let can_fold = is_gift || comment.kind == CommentKind::Ordinary && !comment.own && !comment.text.is_empty();
        can_fold.then(|| Self { text: comment.text.clone(), name: comment.name.clone(), is_gift })
    }

    fn parts(&self) -> (&str, Option<&str>, bool) {
        let is_invisible = |letter: char| letter.is_whitespace() || REPEAT_DISGUISES.contains(&letter);
        (self.text.trim_end_matches(is_invisible), self.name.as_deref(), self.is_gift)
    }
}

impl PartialEq for MergeKey {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Hash for MergeKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.parts().hash(hasher);
    }
}
