//! Measures and typesets comments.

mod card;
mod design;
mod line;
mod message;

use std::ops::Range;

use multiplane_core::{Color, Comment, CommentKind, CommentSettings, Mosaic, PlacedComment, Rect, Stage};

use self::design::Design;
pub use self::message::timestamp;
use crate::{TextRun, Typesetter, typesetter::MosaicBuilder};

/// The typeset glyphs that [`Typesetter::update_comment`] caches for one comment between frames. Start with the
/// default.
///
/// Keep one state for each [`PlacedComment::id`] of a display. Drop the state when the comment has gone, so that its
/// glyphs can be evicted from the cache.
#[derive(Clone, Debug, Default)]
pub struct CommentState(Option<Typeset>);

#[derive(Clone, Debug)]
struct Typeset {
    mosaic: Mosaic,
    inputs: CommentInputs,
    /// The range of stage time during which the mosaic shows the right frames of its animated emotes. `None` if the
    /// comment has no emotes.
    holds_for: Option<Range<f64>>,
}

/// The inputs that can change while a comment is on screen. A change to any of them means typesetting the comment
/// again.
#[derive(Clone, Copy, Debug, PartialEq)]
struct CommentInputs {
    repeats: u32,
    size: [f64; 2],
    pixels_per_unit: f64,
    /// The glyph cache's epoch, which changes when cached glyphs are lost.
    epoch: u64,
}

impl CommentState {
    /// Returns the comment's glyphs, for `Frame::paint_comments`. `None` before the first update.
    pub fn mosaic(&self) -> Option<&Mosaic> {
        self.0.as_ref().map(|typeset| &typeset.mosaic)
    }
}

impl Typesetter {
    /// Returns the comment with its size filled in, ready for a display with these settings.
    pub fn measured(&mut self, comment: Comment, settings: &CommentSettings) -> Comment {
        let size = self.design(&comment, settings, 1.0).size;
        comment.with_size(size)
    }

    /// Typesets a comment into `state` if the comment is new, or if its size, its ×N repeat count or an emote's frame
    /// has changed. Returns whether `state` changed. Call this on every frame for each placed comment.
    pub fn update_comment(
        &mut self,
        placed: &PlacedComment,
        settings: &CommentSettings,
        state: &mut CommentState,
        stage: &mut Stage,
    ) -> bool {
        self.cache.forget_missing(&stage.textures);
        if self.is_comment_current(placed, state, stage) {
            return false;
        }
        state.0 = Some(self.typeset_placed(placed, settings, stage));
        true
    }

    /// Returns a comment's text as runs, with the fonts and positions that [`update_comment`](Self::update_comment)
    /// would use. The runs are for writing subtitles.
    pub fn comment_runs(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Vec<TextRun> {
        let texts = self.design_placed(placed, settings).texts;
        texts.into_iter().flat_map(|layout| layout.runs(&mut self.shaper)).collect()
    }

    /// Returns the coloured rectangles behind a comment's text, relative to the top left of the comment's box. Only a
    /// paid card has any.
    pub fn comment_panels(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Vec<(Rect, Color)> {
        let is_card = matches!(placed.comment.kind, CommentKind::Paid(_));
        if is_card { self.design_placed(placed, settings).panels } else { Vec::new() }
    }

    fn typeset_placed(&mut self, placed: &PlacedComment, settings: &CommentSettings, stage: &mut Stage) -> Typeset {
        let Design { panels, texts, .. } = self.design_placed(placed, settings);
        let mut parts = MosaicBuilder::default();
        parts.time = stage.time;
        for (rect, color) in panels {
            parts.fill(rect, color);
        }
        for layout in texts {
            self.compose(&layout, stage.scale_factor, &mut stage.textures, &mut parts);
        }
        let holds_for = parts.holds_for.take();
        let inputs = self.comment_inputs(placed, stage);
        Typeset { mosaic: parts.finish(placed.flight.size), inputs, holds_for }
    }

    /// Whether the glyphs cached in `state` are up to date for this comment.
    pub(crate) fn is_comment_current(&self, placed: &PlacedComment, state: &CommentState, stage: &Stage) -> bool {
        state.0.as_ref().is_some_and(|Typeset { inputs, holds_for, .. }| {
            *inputs == self.comment_inputs(placed, stage)
                && holds_for.as_ref().is_none_or(|times| times.contains(&stage.time))
        })
    }

    fn comment_inputs(&self, placed: &PlacedComment, stage: &Stage) -> CommentInputs {
        let size = placed.flight.size;
        CommentInputs { repeats: placed.repeats, size, pixels_per_unit: stage.scale_factor, epoch: self.cache.epoch }
    }
}
