//! Measures and typesets comments.

mod card;
mod design;
mod line;

use std::ops::Range;

use multiplane_core::{Color, Comment, CommentKind, CommentSettings, Mosaic, PlacedComment, Rect, Stage};

use self::design::Design;
use crate::{TextRun, Typesetter, typesetter::MosaicBuilder};

/// What [`Typesetter::update_comment`] keeps for one comment between frames. Start with the default.
///
/// Keep one for each [`PlacedComment::id`] of a display, and drop it when the comment has gone, so that its glyphs can be
/// evicted.
#[derive(Clone, Debug, Default)]
pub struct CommentState(Option<Typeset>);

#[derive(Clone, Debug)]
struct Typeset {
    mosaic: Mosaic,
    inputs: CommentInputs,
    /// The stage's times for which its animated emotes show the right frames.
    holds_for: Option<Range<f64>>,
}

/// What can change about a comment's mosaic while it is on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct CommentInputs {
    repeats: u32,
    size: [f64; 2],
    pixels_per_unit: f64,
    /// The glyph cache's.
    epoch: u64,
}

impl CommentState {
    /// The comment's glyphs, for `Frame::paint_comments`. `None` before the first update.
    pub fn mosaic(&self) -> Option<&Mosaic> {
        self.0.as_ref().map(|typeset| &typeset.mosaic)
    }
}

impl Typesetter {
    /// The comment with its size filled in, ready for a display with these settings.
    pub fn measured(&mut self, comment: Comment, settings: &CommentSettings) -> Comment {
        let size = self.design(&comment, settings, 1.0).size;
        comment.with_size(size)
    }

    /// Typesets a comment into `state` if it is new, or if its size, its ×N mark or an emote's frame has changed. Returns whether it did.
    /// Call it every frame for each placed comment.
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

    /// The fonts and places that [`update_comment`](Self::update_comment) would use.
    pub fn comment_runs(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Vec<TextRun> {
        let mut all = Vec::new();
        for (layout, style, [x, y]) in self.design_placed(placed, settings).texts {
            let moved = |run: TextRun| TextRun { baseline: [run.baseline[0] + x, run.baseline[1] + y], ..run };
            all.extend(layout.runs(&mut self.shaper, &style).into_iter().map(moved));
        }
        all
    }

    /// The rectangles that go behind those runs, from the top left of the box. Only a paid card has any.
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
        for (layout, style, corner) in texts {
            self.compose(&layout, &style, corner, stage.scale_factor, &mut stage.textures, &mut parts);
        }
        let holds_for = parts.holds_for.take();
        let inputs = self.comment_inputs(placed, stage);
        Typeset { mosaic: parts.finish(placed.flight.size), inputs, holds_for }
    }

    /// Whether `state` already shows this comment as it is now.
    pub(crate) fn is_comment_current(&self, placed: &PlacedComment, state: &CommentState, stage: &Stage) -> bool {
        state.0.as_ref().is_some_and(|Typeset { inputs, holds_for, .. }| {
            *inputs == self.comment_inputs(placed, stage)
                && holds_for.as_ref().is_none_or(|times| times.contains(&stage.time))
        })
    }

    fn comment_inputs(&self, placed: &PlacedComment, stage: &Stage) -> CommentInputs {
        CommentInputs {
            repeats: placed.repeats,
            size: placed.flight.size,
            pixels_per_unit: stage.scale_factor,
            epoch: self.cache.epoch,
        }
    }
}
