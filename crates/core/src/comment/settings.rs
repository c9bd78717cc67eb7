use super::ChatBox;
use crate::math::{Rect, clamp, positive_or};

/// What happens to a comment that finds no room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Overflow {
    /// The comment is dropped.
    #[default]
    Drop,
    /// The comment takes the first place that comes free within this many seconds, or else is dropped.
    Wait(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] f64),
    /// The comment takes a random lane, chosen from this seed. No other setting lets comments overlap.
    RandomLane(u64),
    /// The comment is never dropped for lack of room. In heavy traffic, comments shrink to lanes of 8 pixels, whatever
    /// [`CommentSettings::min_line_height`] says, and wait up to 8 seconds. Comments wait longer only where even that
    /// leaves no room.
    KeepAll,
}

/// How comments are laid out. Lengths are logical pixels, and times are seconds.
// Some config formats store the fields by position, so a new field goes last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CommentSettings {
    /// The height of one lane, which is a horizontal row of the display. A taller comment takes several lanes.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub line_height: f64,
    /// The em size of a normal comment. Layout uses the size only for margins and to reserve room for a ×N repeat
    /// count.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub font_size: f64,
    /// The least distance between two comments in a lane.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub gap: f64,
    /// Multiplies each length in these settings and every comment's size, so text can grow without being measured
    /// again.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub scale: f64,
    /// The most lanes to use, or `None` for as many as fit.
    pub lanes: Option<u32>,
    /// The vertical alignment of the lanes when they do not fill the display: 0 is the top, and 1 the bottom.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub align: f64,
    /// The seconds that a scrolling comment takes from fully outside one edge to fully outside the other, whatever its
    /// width.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub crossing_time: f64,
    /// The seconds for which a comment that is pinned to the top or the bottom shows.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub pinned_time: f64,
    /// The seconds for which a comment is kept after it has left the screen, before its entity is despawned.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub linger: f64,
    /// What happens to a comment that finds no free lane.
    pub overflow: Overflow,
    /// A comment is merged into a shown comment with identical text that is at most this many seconds older. 0 turns
    /// merging off.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub merge_window: f64,
    /// Whether a pinned comment or a gift with no room scrolls instead.
    pub pinned_may_scroll: bool,
    /// The number of lanes at the top and at the bottom that are reserved for pinned comments once most lanes are busy.
    pub pinned_lanes: u32,
    /// The most comments that can be showing or waiting at one time. The limit bounds memory use in heavy traffic.
    pub limit: usize,
    /// Whether long comments get a fair share of the lanes while comments are being dropped. Without fairness more
    /// comments are shown, but nearly all are short. Fairness applies only when `overflow` is `Drop` or a wait of 0.
    pub fair: bool,
    /// The smallest lane height to which comments shrink in heavy traffic. With `None`, comments keep their size.
    pub min_line_height: Option<f64>,
    /// Stacks the comments in a chat box, in place of lanes.
    pub chat_box: Option<ChatBox>,
    /// Parts of the display that comments in lanes keep off, such as a HUD. `scale` does not apply to them, and an
    /// empty rectangle is unused.
    ///
    /// A scrolling comment crosses the whole display, so it cannot use the lanes that pass through such a part.
    #[cfg_attr(feature = "serde", serde(with = "avoided_list"))]
    pub avoided: [Rect; CommentSettings::AVOIDED_LIMIT],
}

impl Default for CommentSettings {
    fn default() -> Self {
        Self {
            line_height: 36.0,
            min_line_height: None,
            font_size: 25.0,
            gap: 20.0,
            scale: 1.0,
            lanes: None,
            align: 0.0,
            crossing_time: 8.0,
            pinned_time: 5.0,
            linger: 0.0,
            overflow: Overflow::Drop,
            fair: false,
            merge_window: 0.0,
            pinned_may_scroll: true,
            pinned_lanes: 1,
            limit: 10_000,
            chat_box: None,
            avoided: [Rect::default(); Self::AVOIDED_LIMIT],
        }
    }
}

impl CommentSettings {
    /// The most parts of a display that can be [`avoided`](Self::avoided).
    pub const AVOIDED_LIMIT: usize = 8;

    /// Returns settings for a real chat or comment file, chosen to drop as few comments as possible.
    ///
    /// Repeats within 8 seconds are merged, a comment waits up to 4 seconds for room, and in heavy traffic the lanes
    /// shrink from 36 pixels to 20. A host that draws comments itself must apply [`PlacedComment::scale`] and show
    /// [`PlacedComment::repeats`].
    ///
    /// [`PlacedComment::scale`]: crate::PlacedComment::scale
    /// [`PlacedComment::repeats`]: crate::PlacedComment::repeats
    pub fn for_chat() -> Self {
        Self { min_line_height: Some(20.0), overflow: Overflow::Wait(4.0), merge_window: 8.0, ..Self::default() }
    }

    /// Sets [`lanes`](Self::lanes).
    #[must_use]
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    /// Sets [`avoided`](Self::avoided) to the first [`AVOIDED_LIMIT`](Self::AVOIDED_LIMIT) of these parts.
    #[must_use]
    pub fn with_avoided(self, parts: impl IntoIterator<Item = Rect>) -> Self {
        let mut parts = parts.into_iter();
        Self { avoided: std::array::from_fn(|_| parts.next().unwrap_or_default()), ..self }
    }

    builders! {
        with_chat_box => chat_box: ChatBox as Some,
        with_line_height => line_height: f64,
        with_min_line_height => min_line_height: Option<f64>,
        with_font_size => font_size: f64,
        with_gap => gap: f64,
        with_scale => scale: f64,
        with_align => align: f64,
        with_crossing_time => crossing_time: f64,
        with_pinned_time => pinned_time: f64,
        with_linger => linger: f64,
        with_overflow => overflow: Overflow,
        with_fair => fair: bool,
        with_merge_window => merge_window: f64,
        with_pinned_may_scroll => pinned_may_scroll: bool,
        with_pinned_lanes => pinned_lanes: u32,
        with_limit => limit: usize,
    }

    pub(crate) fn avoided_parts(&self) -> impl Iterator<Item = &Rect> {
        self.avoided.iter().filter(|part| part.size().iter().all(|&side| side > 0.0))
    }

    /// Returns the settings with lengths multiplied by `scale`, the crossing and pinned times multiplied by `pace`, and
    /// invalid values replaced.
    pub(crate) fn resolved(&self, pace: f64) -> Self {
        let default = Self::default();
        let scale = positive_or(self.scale, 1.0);
        let pace = positive_or(pace, 1.0);
        Self {
            line_height: positive_or(self.line_height * scale, default.line_height),
            min_line_height: self.min_line_height.map(|height| height * scale).filter(|&height| height > 0.0),
            font_size: positive_or(self.font_size * scale, default.font_size),
            gap: positive_or(self.gap * scale, 0.0),
            scale,
            align: clamp(self.align, 0.0, 1.0),
            crossing_time: positive_or(self.crossing_time * pace, default.crossing_time),
            pinned_time: positive_or(self.pinned_time * pace, default.pinned_time),
            linger: positive_or(self.linger, 0.0),
            overflow: match self.overflow {
                Overflow::Wait(seconds) => Overflow::Wait(positive_or(seconds, 0.0)),
                other => other,
            },
            merge_window: positive_or(self.merge_window, 0.0),
            ..*self
        }
    }
}

/// Stores the avoided parts as a list of those that are in use.
#[cfg(feature = "serde")]
mod avoided_list {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::{CommentSettings, Rect};

    type Parts = [Rect; CommentSettings::AVOIDED_LIMIT];

    pub fn serialize<S: Serializer>(parts: &Parts, serializer: S) -> Result<S::Ok, S::Error> {
        let used = parts.iter().rposition(|part| *part != Rect::default()).map_or(0, |last| last + 1);
        parts[..used].serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Parts, D::Error> {
        let mut list = Vec::<Rect>::deserialize(deserializer)?;
        list.resize(list.len().max(CommentSettings::AVOIDED_LIMIT), Rect::default());
        list.try_into().map_err(|list: Vec<Rect>| D::Error::invalid_length(list.len(), &"at most 8 rectangles"))
    }
}
