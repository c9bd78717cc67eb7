//! Turns the records of a comment file into comments that are ready to be measured.

use multiplane_core::{Comment, CommentKind, CommentSettings};

use super::{CommentFilter, CommentRecord};

/// Filters records, and turns the rest into comments. The default passes every showable record through unchanged.
///
/// ```
/// use multiplane_formats::{CommentIntake, CommentRecord};
///
/// let mut intake = CommentIntake::default();
/// intake.offset = 90.0;
/// intake.filter.block_word("spoiler");
/// assert_eq!(intake.comment(&CommentRecord::from_line("hello")).unwrap().time, 90.0);
/// assert_eq!(intake.comment(&CommentRecord::from_line("a SPOILER")), None);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommentIntake {
    /// The filter that decides which records are left out.
    pub filter: CommentFilter,
    /// The number of seconds to add to each record's time.
    pub offset: f64,
    /// Whether an ordinary comment shows its sender's name. Paid messages and gifts always do.
    pub names: bool,
}

impl CommentIntake {
    /// The comment to show for a record, or `None` if the record is filtered out or cannot be shown.
    pub fn comment(&self, record: &CommentRecord) -> Option<Comment> {
        self.take(record, self.names)
    }

    /// As [`comment`](Self::comment), for a display with these settings. A chat box always shows names, and no
    /// positioned comments, which are drawings on the video.
    pub fn comment_for(&self, record: &CommentRecord, settings: &CommentSettings) -> Option<Comment> {
        let is_box = settings.chat_box.is_some();
        let is_art = matches!(record.comment.kind, CommentKind::Positioned(_));
        self.take(record, self.names || is_box).filter(|_| !(is_box && is_art))
    }

    fn take(&self, record: &CommentRecord, with_name: bool) -> Option<Comment> {
        if !record.can_be_shown() || self.filter.blocks(record) {
            return None;
        }
        let comment = record.comment.clone().with_time(record.comment.time + self.offset);
        Some(if with_name && !record.name.is_empty() { comment.with_name(&*record.name) } else { comment })
    }
}
