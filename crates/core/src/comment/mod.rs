//! Scrolling comments (danmaku). This crate has no fonts, so the caller measures each comment and gives its size.

mod chat_box;
mod clock;
mod display;
mod emote;
mod flight;
mod lanes;
mod layout;
mod merge_key;
mod placed;
mod positioning;
mod settings;
mod stack;
mod timeline;

use std::sync::Arc;

pub use chat_box::ChatBox;
pub use clock::MediaClock;
pub use display::CommentDisplay;
pub use emote::Emote;
pub use flight::Flight;
pub use layout::{CommentLayout, lay_out_comments};
pub use placed::{CommentOutcome, CommentTally, PlacedComment};
pub use positioning::{Keyframe, Positioning};
pub use settings::{CommentSettings, Overflow};

use crate::frame::Color;

/// How a [`Comment`] moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CommentMode {
    /// The comment crosses the display from right to left.
    #[default]
    Scroll,
    /// The comment crosses the display from left to right.
    Reverse,
    /// The comment is pinned: it stands still, centred at the top of the display.
    Top,
    /// The comment is pinned: it stands still, centred at the bottom of the display.
    Bottom,
}

/// The kind of a [`Comment`]. Only an ordinary comment uses its [`CommentMode`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum CommentKind {
    /// A plain comment, which scrolls or is pinned in a lane.
    #[default]
    Ordinary,
    /// A paid message, with its amount as text. The message shows as a card in the comment's colour at the bottom left.
    /// The card waits for room, and other comments avoid it.
    Paid(Arc<str>),
    /// A gift or a membership, with its count, shown as a short line at the bottom right. While the line shows,
    /// identical gifts from the same sender are merged into it.
    Gift(u32),
    /// A comment that its author has placed and animated, drawn under the other comments. A positioned comment is
    /// dropped while most ordinary comments are being dropped. With [`Overflow::KeepAll`] it is made faint instead.
    Positioned(Arc<Positioning>),
}

/// A message from a viewer, to show on a [`CommentDisplay`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comment {
    /// The comment's text. `\n` breaks a line. Comments with no text are never merged as repeats.
    pub text: Arc<str>,
    /// The width and height of a box that holds all the comment's glyphs, in logical pixels before
    /// [`CommentSettings::scale`].
    pub size: [f64; 2],
    /// The time on the timeline at which the comment is due to appear, in seconds.
    pub time: f64,
    /// The seconds for which the comment stays pinned or takes to cross, overriding [`CommentSettings::pinned_time`] or
    /// [`CommentSettings::crossing_time`]. A pinned comment that is made to scroll takes the usual crossing time.
    pub duration: Option<f64>,
    /// Whether the comment scrolls or is pinned, and in which direction or at which edge.
    pub mode: CommentMode,
    /// The colour of the comment's text, and of its border or card.
    pub color: Color,
    /// The comment's font size, as a multiple of [`CommentSettings::font_size`].
    pub font_scale: f64,
    /// Whether `<color=yellow>...</color>` in the text colours a span. Leave markup off for untrusted text.
    pub markup: bool,
    /// Whether a border is drawn around the comment.
    pub boxed: bool,
    /// Whether the local viewer wrote the comment. The viewer's own comment always shows at once, and evicts any
    /// comment that it would collide with.
    pub own: bool,
    /// Whether the comment may shrink when there are too many to fit. [`Overflow::KeepAll`] shrinks the comment either
    /// way.
    pub may_shrink: bool,
    /// Whether the comment is ordinary, paid, a gift or positioned.
    pub kind: CommentKind,
    /// The sender's name, which is shown with the text.
    pub name: Option<Arc<str>>,
    /// The colour that the sender chose for their name.
    pub name_color: Option<Color>,
    /// The sender's badges, as the names of [`Emote`]s with spaces between them. A chat box shows those that have a
    /// picture. Where `name.version` has none, `name` is tried.
    pub badges: Option<Arc<str>>,
    /// A number of your own, for recognising the comment after layout. The engine never reads the tag.
    pub tag: u64,
}

impl Comment {
    /// Creates a white scrolling comment with a size of zero. Fill in the size before giving the comment to a display.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self {
            text: text.into(),
            size: [0.0; 2],
            time: 0.0,
            duration: None,
            mode: CommentMode::Scroll,
            color: Color::WHITE,
            font_scale: 1.0,
            markup: false,
            boxed: false,
            own: false,
            may_shrink: true,
            kind: CommentKind::Ordinary,
            name: None,
            name_color: None,
            badges: None,
            tag: 0,
        }
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: CommentKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets [`badges`](Self::badges).
    #[must_use]
    pub fn with_badges(self, badges: impl Into<Arc<str>>) -> Self {
        Self { badges: Some(badges.into()), ..self }
    }

    /// For each of the sender's [`badges`](Self::badges), the two names of a picture to try, in order.
    pub fn badge_names(&self) -> impl Iterator<Item = [&str; 2]> {
        let badges = self.badges.as_deref().unwrap_or_default().split_whitespace();
        badges.map(|badge| [badge, badge.split_once('.').map_or(badge, |(name, _)| name)])
    }

    /// Returns what the comment adds to a ×N repeat count: a gift's quantity, or otherwise 1.
    fn count(&self) -> u32 {
        if let CommentKind::Gift(count) = self.kind { count.max(1) } else { 1 }
    }

    /// Sets [`duration`](Self::duration).
    #[must_use]
    pub const fn with_duration(mut self, seconds: f64) -> Self {
        self.duration = Some(seconds);
        self
    }

    builders! {
        with_size => size: [f64; 2],
        with_time => time: f64,
        with_mode => mode: CommentMode,
        with_color => color: Color,
        with_font_scale => font_scale: f64,
        with_markup => markup: bool,
        with_boxed => boxed: bool,
        with_own => own: bool,
        with_may_shrink => may_shrink: bool,
        with_name_color => name_color: Color as Some,
        with_tag => tag: u64,
    }
}
