//! A comment file and its records, in the terms that all formats share.

use multiplane_core::{Color, Comment, CommentKind, CommentMode, comment::Emote};

use crate::Problem;

const GIFT_COLOR: Color = Color::rgb(255, 214, 110);

// Bilibili's mode numbers, into which the modes of every format are translated.
pub(super) const SCROLL: u32 = 1;
pub(super) const BOTTOM: u32 = 4;
pub(super) const TOP: u32 = 5;
pub(super) const REVERSE: u32 = 6;
pub(super) const POSITIONED: u32 = 7;
/// The mode number of paid messages and gifts, which have no mode in the files.
const NOTICE: u32 = 0;
const NORMAL_SIZE: u32 = 25;

/// A record, or the reason to leave it out.
pub(super) type Parsed = Result<CommentRecord, String>;

/// The contents of a comment file: records, emotes and warnings.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommentFile {
    /// Every comment, paid message and gift, in the file's order. The records are not sorted by time.
    pub records: Vec<CommentRecord>,
    /// The emote images that the file embeds and that the file's messages use.
    pub emotes: Vec<Emote>,
    /// Problems that did not stop the file from loading, such as unreadable or unsupported records.
    pub warnings: Vec<Problem>,
}

impl FromIterator<Self> for CommentFile {
    /// Concatenates several comment files into one, in order.
    fn from_iter<I: IntoIterator<Item = Self>>(files: I) -> Self {
        let join = |mut all: Self, file: Self| {
            all.records.extend(file.records);
            all.emotes.extend(file.emotes);
            all.warnings.extend(file.warnings);
            all
        };
        files.into_iter().reduce(join).unwrap_or_default()
    }
}

/// A comment, paid message or gift from a comment file, with the metadata that filters need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentRecord {
    /// The comment to show. The comment's size has not been measured yet.
    pub comment: Comment,
    /// The mode in Bilibili's numbers: 1 to 3 scroll, 4 is bottom, 5 top, 6 reverse, 7 positioned art, and 8 and 9 scripts.
    /// A paid message or a gift has 0.
    pub mode: u32,
    /// The font size on Bilibili's scale, where 25 is normal.
    pub size: u32,
    /// The sender's id, in the form that the file uses.
    pub sender: String,
    /// The sender's display name, or an empty string. To show the name, copy it to the comment's `name`.
    pub name: String,
    /// Whether the record is marked invisible, was deleted later, or is one of niconico's scripts.
    pub hidden: bool,
    /// The name of the sender's account, if that differs from `name` by more than letter case.
    pub(super) login: Option<Box<str>>,
}

impl CommentRecord {
    /// Whether the record can be shown. Scripts (modes 8 and 9) and unreadable positioned comments cannot.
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
        record.comment.kind = CommentKind::Paid(amount.into());
        record.comment.color = color;
        record
    }

    pub(super) fn gift(time: f64, count: u32, text: &str) -> Self {
        let mut record = Self::new(time, NOTICE, text.trim());
        record.comment.kind = CommentKind::Gift(count);
        record.comment.color = GIFT_COLOR;
        record
    }

    /// Sets the sender. A paid message or a gift always shows the sender's name, and other comments do so on request.
    pub(super) fn sent_by(mut self, sender: &str, name: &str) -> Self {
        self.sender = sender.into();
        self.name = name.trim().into();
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

    /// Sets the sender's badges, each from its name and its version. The version may be empty.
    pub(super) fn set_badges(&mut self, badges: impl Iterator<Item = [String; 2]>) {
        const MOST_BADGES: usize = 8;
        let names: Vec<String> =
            badges.take(MOST_BADGES).filter_map(|[name, version]| badge(&name, &version)).collect();
        self.comment.badges = (!names.is_empty()).then(|| names.join(" ").into());
    }

    pub(super) fn set_login(&mut self, login: &str) {
        self.login = (!login.is_empty() && !login.eq_ignore_ascii_case(&self.name)).then(|| login.into());
    }

    /// Sets the font size on Bilibili's scale. `None`, or a size below 1, gives the normal size.
    pub(super) fn set_size(&mut self, size: Option<f64>) {
        self.size = size.filter(|&size| size >= 1.0).map_or(NORMAL_SIZE, |size| size as u32);
        self.comment.font_scale = f64::from(self.size.clamp(8, 100)) / f64::from(NORMAL_SIZE);
    }
}

/// The name of a badge's picture, such as `badge-subscriber.6`, or `None` if the file gives no usable name.
pub(super) fn badge(name: &str, version: &str) -> Option<String> {
    const LONGEST: usize = 80;
    let dot = if version.is_empty() { "" } else { "." };
    let badge = format!("badge-{}{dot}{version}", name.to_lowercase());
    (!name.is_empty() && badge.len() <= LONGEST && !badge.contains(char::is_whitespace)).then_some(badge)
}

impl From<Comment> for CommentRecord {
    /// Creates a record with no sender, so that a comment that comes from no file can be filtered too.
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
