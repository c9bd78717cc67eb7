//! The components for scrolling comments: `Comments` holds the settings, and `CommentFeed` takes the comments.

use std::collections::VecDeque;

use bevy_color::{Color, ColorToPacked};
use bevy_text::{FontSize, FontSource, TextFont};
use multiplane_core::{
    self as engine, Comment, CommentDisplay, CommentSettings, Overflow, comment::CommentTally, comment::MediaClock,
};

use crate::{bevy_prelude::*, camera::Screen};

/// Lets comments fly across a `Camera2d`'s viewport, over all else that the camera draws. Comments never overlap.
///
/// Send comments to the [`CommentFeed`] that this component requires. Lengths are in logical pixels.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CommentFeed)]
pub struct Comments {
    /// The comments' font. Bevy's default font has only ASCII.
    pub font: FontSource,
    /// The font size of a normal comment.
    pub font_size: f32,
    /// The height of one lane. A taller comment takes several lanes.
    pub line_height: f32,
    /// The least distance between two comments in a lane.
    pub gap: f32,
    /// The seconds that a comment takes to cross, whatever its width.
    pub crossing_time: f32,
    /// The seconds for which a comment stands at the top or the bottom.
    pub pinned_time: f32,
    /// Identical text is folded into a shown comment that is at most this many seconds older. 0 turns merging off.
    pub merge_window: f32,
    /// The seconds that a comment may wait for room before it is dropped.
    pub max_delay: f32,
    /// The fraction of the viewport's height that comments use, from the top.
    pub coverage: f32,
    /// The comments' opacity, from 0 to 1.
    pub opacity: f32,
}

impl Default for Comments {
    fn default() -> Self {
        let core = CommentSettings::default();
        Self {
            font: FontSource::default(),
            font_size: core.font_size as f32,
            line_height: core.line_height as f32,
            gap: core.gap as f32,
            crossing_time: core.crossing_time as f32,
            pinned_time: core.pinned_time as f32,
            merge_window: core.merge_window as f32,
            max_delay: 0.0,
            coverage: 1.0,
            opacity: 1.0,
        }
    }
}

impl Comments {
    pub(super) fn write_to(&self, display: &mut CommentDisplay) {
        display.area = engine::Rect::new([0.0; 2], [1.0, self.coverage.into()]);
        display.settings = CommentSettings::default()
            .with_font_size(self.font_size.into())
            .with_line_height(self.line_height.into())
            .with_gap(self.gap.into())
            .with_crossing_time(self.crossing_time.into())
            .with_pinned_time(self.pinned_time.into())
            .with_merge_window(self.merge_window.into())
            .with_overflow(if self.max_delay > 0.0 { Overflow::Wait(self.max_delay.into()) } else { Overflow::Drop });
    }

    /// The font for one comment. Sizes are whole and bounded, because Bevy keeps an atlas of glyphs for each size.
    pub(super) fn font_of(&self, comment: &Comment) -> TextFont {
        let size = self.font_size * comment.font_scale as f32;
        let font_size = FontSize::Px(if size.is_nan() { 25.0 } else { size.clamp(4.0, 256.0).round() });
        TextFont { font: self.font.clone(), font_size, ..TextFont::default() }
    }
}

/// Takes the comments of a camera that has [`Comments`]. Comments wait until the font has loaded.
///
/// A comment's text is shown as it is, up to 1,000 characters. Markup and boxes are not drawn.
#[derive(Component, Debug, Default)]
pub struct CommentFeed {
    pub(super) display: CommentDisplay,
    pub(super) screen: Screen,
    pub(super) live: VecDeque<Comment>,
    /// The scheduled comments, which are kept so that they can be measured again in another font.
    pub(super) timeline: Vec<Comment>,
    /// How many comments of the timeline the display has been given.
    pub(super) scheduled: usize,
    pub(super) measured_in: Option<TextFont>,
}

impl CommentFeed {
    /// Shows a comment now, if there is room.
    pub fn send(&mut self, comment: Comment) {
        if self.live.len() >= self.display.settings.limit {
            self.live.pop_front();
        }
        self.live.push_back(shortened(comment));
    }

    /// Adds comments that are due at their `time` on the [clock](Self::clock). Each frame in which you add any lays out
    /// the whole timeline again, so add many at a time.
    pub fn schedule(&mut self, comments: impl IntoIterator<Item = Comment>) {
        self.timeline.extend(comments.into_iter().map(shortened));
    }

    /// Forgets every comment.
    pub fn clear(&mut self) {
        self.display.clear();
        self.live.clear();
        self.timeline = Vec::new();
        self.scheduled = 0;
    }

    /// The comments' clock, which you can pause, seek, or tie to a video. A seek shows exactly what playing up to that
    /// time would.
    pub fn clock(&mut self) -> &mut MediaClock {
        &mut self.display.clock
    }

    /// How many comments have been shown, merged and dropped.
    pub fn tally(&self) -> CommentTally {
        self.display.tally()
    }
}

fn shortened(mut comment: Comment) -> Comment {
    const MOST_CHARACTERS: usize = 1000;
    if let Some((end, _)) = comment.text.char_indices().nth(MOST_CHARACTERS) {
        comment.text = comment.text[..end].into();
    }
    comment
}

/// Gives a [`Comment`] one of Bevy's colours.
pub trait Tinted {
    /// Sets the colour of the comment's text.
    #[must_use]
    fn tinted(self, color: impl Into<Color>) -> Self;
}

impl Tinted for Comment {
    fn tinted(self, color: impl Into<Color>) -> Self {
        let [red, green, blue, alpha] = color.into().to_srgba().to_u8_array();
        self.with_color(engine::Color::rgba(red, green, blue, alpha))
    }
}
