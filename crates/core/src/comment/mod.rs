//! Scrolling comments (danmaku). Core has no fonts: the caller says how large each comment is.

mod clock;
mod display;
mod emote;
mod flight;
mod lanes;
mod merge_key;
mod positioning;
mod settings;
mod timeline;

use std::sync::Arc;

pub use clock::MediaClock;
pub use display::CommentDisplay;
pub use emote::Emote;
pub use flight::Flight;
pub use positioning::{Keyframe, Positioning};
pub use settings::{CommentSettings, Overflow};
pub use timeline::{CommentLayout, lay_out_comments};

use crate::frame::Color;

/// How a [`Comment`] moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CommentMode {
    /// Crosses from right to left.
    #[default]
    Scroll,
    /// Crosses from left to right.
    Reverse,
    /// Stands centred at the top.
    Top,
    /// Stands centred at the bottom.
    Bottom,
}

/// What sort of thing a [`Comment`] is. Only an ordinary one heeds its [`CommentMode`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum CommentKind {
    /// It takes a lane.
    #[default]
    Ordinary,
    /// A card with this amount, in the comment's colour, at the bottom left. It waits for room, and others keep clear
    /// of it.
    Paid(Arc<str>),
    /// This many of a gift or a membership: a short line at the bottom right. More of the same from the same sender are
    /// folded into it while it shows.
    Gift(u32),
    /// It goes where its author put it, under the others. It is dropped while most others are.
    Positioned(Arc<Positioning>),
}

/// One thing that a viewer said.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comment {
    /// What it says. `\n` breaks a line. Comments with no text are never repeats of each other.
    pub text: Arc<str>,
    /// The width and height of a box that holds all its ink, in logical pixels before [`CommentSettings::scale`].
    pub size: [f64; 2],
    /// When it is due on a timeline, in seconds.
    pub time: f64,
    /// The seconds for which it stands or takes to cross, in place of [`CommentSettings::pinned_time`] or
    /// [`CommentSettings::crossing_time`]. A pinned comment that has to scroll does so in the usual time.
    pub duration: Option<f64>,
    /// How it moves.
    pub mode: CommentMode,
    /// The colour of its text and its box.
    pub color: Color,
    /// Its font size as a multiple of [`CommentSettings::font_size`].
    pub font_scale: f64,
    /// Whether `<color=yellow>...</color>` in the text colours a span. Leave it off for strangers' text.
    pub markup: bool,
    /// Whether a line is drawn round it.
    pub boxed: bool,
    /// The viewer's own comment always shows at once, and evicts any that it would hit.
    pub own: bool,
    /// Whether the comment may shrink in a rush. [`Overflow::KeepAll`] shrinks it either way.
    pub may_shrink: bool,
    /// What sort of thing it is.
    pub kind: CommentKind,
    /// The sender's name, which is shown with the text.
    pub name: Option<Arc<str>>,
    /// The colour that the sender chose for it.
    pub name_color: Option<Color>,
    /// A number of your own, by which to know it again once it is placed. Nothing here reads it.
    pub tag: u64,
}

impl Comment {
    /// A white scrolling comment, not yet measured.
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

    /// What it adds to a ×N mark.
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
    }
}

/// A comment that has been given a place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedComment {
    /// The same for as long as its display lasts, through seeks and resizes.
    pub id: u64,
    /// As it was given.
    pub comment: Comment,
    /// Where its box is and when.
    pub flight: Flight,
    /// How many comments it stands for. Above 1, it is marked ×N.
    pub repeats: u32,
    /// How many later comments have been folded into this one. One gift can add more than 1 to `repeats`.
    pub merged: u32,
    /// The part of the box's width, at its right, that is kept for that mark.
    pub mark_width: f64,
    /// How large it is shown beside its usual size. It is below 1 where it was shrunk to fit. For a positioned
    /// comment, it is the size of a pixel of its player.
    pub scale: f64,
}

impl PlacedComment {
    /// Counts a later comment in the ×N mark.
    fn fold_in(&mut self, repeat: &Comment) {
        self.repeats = self.repeats.saturating_add(repeat.count());
        self.merged = self.merged.saturating_add(1);
    }
}

/// What became of a comment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CommentOutcome {
    /// It has a place.
    Shown(Flight),
    /// It was folded into the comment with this id.
    Merged(u64),
    /// There was no room, the display was not taking comments, or it had not been measured.
    Dropped,
    /// It had a place, but lost it to the viewer's own comment, or to a change of size or settings.
    Evicted,
}

/// How many comments met each [`CommentOutcome`]. Every comment that has come due is in exactly one count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are named after the fates")]
pub struct CommentTally {
    pub shown: u64,
    pub merged: u64,
    pub dropped: u64,
    pub evicted: u64,
}

impl CommentTally {
    pub(crate) fn count(&mut self, outcome: CommentOutcome) {
        match outcome {
            CommentOutcome::Shown(_) => self.shown += 1,
            CommentOutcome::Merged(_) => self.merged += 1,
            CommentOutcome::Dropped => self.dropped += 1,
            CommentOutcome::Evicted => self.evicted += 1,
        }
    }

    pub(crate) fn evict_one(&mut self) {
        self.shown = self.shown.saturating_sub(1);
        self.evicted += 1;
    }
}
