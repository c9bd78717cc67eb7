//! One message of a file, in the terms that all formats share.

use multiplane_core::{Color, Comment, CommentKind, CommentMode};

use super::{BOTTOM, NORMAL_SIZE, NOTICE, REVERSE, SCROLL, TOP, chat, json};

const GIFT_COLOR: Color = Color::rgb(255, 214, 110);

/// One record of a comment file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentRecord {
    /// What to show. It has yet to be measured.
    pub comment: Comment,
    /// In Bilibili's numbers: 1 to 3 scroll, 4 is bottom, 5 top, 6 reverse, 7 positioned art, and 8 and 9 scripts.
    /// A paid message or a gift has 0.
    pub mode: u32,
    /// In Bilibili's numbers, where 25 is normal.
    pub size: u32,
    /// Whatever the file has that tells senders apart.
    pub sender: String,
    /// What the sender is called, if the file says. To show it, make it the comment's name.
    pub name: String,
    /// Whether the file says not to show it, it was deleted later, or it is one of niconico's scripts.
    pub hidden: bool,
    /// The name of the sender's account, where it is not just `name` in lower case.
    pub(super) login: Option<Box<str>>,
}

impl CommentRecord {
    /// Reads one line of a live stream: JSON with a `text`, a line of chat-downloader or yt-dlp, or else plain text.
    pub fn from_line(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        let record = if line.trim_start().starts_with('{') {
            chat::read_line(line).or_else(|| json::read_line(line))
        } else {
            None
        };
        record.unwrap_or_else(|| Self::new(0.0, SCROLL, line))
    }

    /// Whether the record can be shown. A script cannot, and nor can positioned art that could not be read.
    pub fn can_be_shown(&self) -> bool {
        self.goes_in_a_lane() || self.comment.kind != CommentKind::Ordinary
    }

    /// Whether the record is a paid message, a gift or a membership.
    pub fn is_notice(&self) -> bool {
        matches!(self.comment.kind, CommentKind::Paid(_) | CommentKind::Gift(_))
    }

    pub(super) fn goes_in_a_lane(&self) -> bool {
        (SCROLL..=REVERSE).contains(&self.mode)
    }

    pub(super) fn paid(time: f64, amount: &str, color: Color, text: &str) -> Self {
        let mut record = Self::new(time, NOTICE, text);
        (record.comment.kind, record.comment.color) = (CommentKind::Paid(amount.into()), color);
        record
    }

    pub(super) fn gift(time: f64, count: u32, text: &str) -> Self {
        let mut record = Self::new(time, NOTICE, text.trim());
        (record.comment.kind, record.comment.color) = (CommentKind::Gift(count), GIFT_COLOR);
        record
    }

    /// A paid message or a gift shows its sender's name. For others, that is up to the caller.
    pub(super) fn sent_by(mut self, sender: &str, name: &str) -> Self {
        (self.sender, self.name) = (sender.into(), name.trim().into());
        if self.is_notice() && !self.name.is_empty() {
            self.comment.name = Some(self.name.as_str().into());
        }
        self
    }

    pub(super) fn new(time: f64, mode: u32, text: &str) -> Self {
        let motion = match mode {
            BOTTOM => CommentMode::Bottom,
            TOP => CommentMode::Top,
            REVERSE => CommentMode::Reverse,
            _ => CommentMode::Scroll,
        };
        Self {
            comment: Comment::new(text).with_time(time).with_mode(motion),
            mode,
            size: NORMAL_SIZE,
            sender: String::new(),
            name: String::new(),
            hidden: false,
            login: None,
        }
    }

    pub(super) fn set_login(&mut self, login: &str) {
        self.login = (!login.is_empty() && !login.eq_ignore_ascii_case(&self.name)).then(|| login.into());
    }

    pub(super) fn set_size(&mut self, size: f64) {
        self.size = if size >= 1.0 { size as u32 } else { NORMAL_SIZE };
        self.comment.font_scale = f64::from(self.size.clamp(8, 100)) / f64::from(NORMAL_SIZE);
    }
}

impl From<Comment> for CommentRecord {
    /// A record with no sender, so that a comment that comes from no file can be filtered too.
    fn from(comment: Comment) -> Self {
        let mode = match comment.mode {
            CommentMode::Bottom => BOTTOM,
            CommentMode::Top => TOP,
            CommentMode::Reverse => REVERSE,
            _ => SCROLL,
        };
        Self { comment, ..Self::new(0.0, mode, "") }
    }
}
