use multiplane_core::{Comment, CommentSettings, Mosaic, PlacedComment, Stage};

use crate::{TextRun, TextStyle, Typesetter, layout::Layout, typesetter::MosaicBuilder};

/// The size of a ×N mark, as a fraction of the text's.
const MARK_SCALE: f64 = 0.75;

/// What [`Typesetter::update_comment`] keeps for one comment between frames. Start with the default.
///
/// Keep one for each [`PlacedComment::id`] of a display, and drop it when the comment has gone, so that its glyphs can be
/// evicted.
#[derive(Clone, Debug, Default)]
pub struct CommentState(Option<(Mosaic, CommentInputs)>);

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
        self.0.as_ref().map(|(mosaic, _)| mosaic)
    }
}

impl Typesetter {
    /// The comment with its size filled in, ready for a display with these settings.
    pub fn measured(&mut self, comment: Comment, settings: &CommentSettings) -> Comment {
        let size = self.measure(&comment.text, &self.comment_style(&comment, settings, 1.0));
        comment.with_size(size)
    }

    /// Typesets a comment into `state` if it is new, or if its size or its ×N mark has changed. Returns whether it did.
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
        state.0 = Some((self.typeset_comment(placed, settings, stage), self.comment_inputs(placed, stage)));
        true
    }

    /// The text of a placed comment and its ×N mark, made afresh. [`update_comment`](Self::update_comment) keeps it.
    pub fn typeset_comment(&mut self, placed: &PlacedComment, settings: &CommentSettings, stage: &mut Stage) -> Mosaic {
        let mut parts = MosaicBuilder::default();
        for (layout, style, corner) in self.comment_layouts(placed, settings) {
            self.compose(&layout, &style, corner, stage.scale_factor, &mut stage.textures, &mut parts);
        }
        parts.finish(placed.flight.size)
    }

    /// The fonts and places that [`typeset_comment`](Self::typeset_comment) would use.
    pub fn comment_runs(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Vec<TextRun> {
        let mut all = Vec::new();
        for (layout, style, [x, y]) in self.comment_layouts(placed, settings) {
            let moved = |run: TextRun| TextRun { baseline: [run.baseline[0] + x, run.baseline[1] + y], ..run };
            all.extend(layout.runs(&mut self.shaper, &style).into_iter().map(moved));
        }
        all
    }

    fn comment_style(&self, comment: &Comment, settings: &CommentSettings, scale: f64) -> TextStyle {
        let mut style = TextStyle::new(settings.font_size * comment.font_scale * scale).with_color(comment.color);
        style.line_height = settings.line_height / settings.font_size;
        style.outline = self.comment_outline;
        style.markup = comment.markup;
        style.padding[0] = if comment.boxed { 0.25 } else { 0.0 };
        style.clamped()
    }

    /// The text and, if it has one, its mark, each with its style and its top left corner.
    fn comment_layouts(
        &mut self,
        placed: &PlacedComment,
        settings: &CommentSettings,
    ) -> Vec<(Layout, TextStyle, [f64; 2])> {
        let style = self.comment_style(&placed.comment, settings, settings.scale);
        let mut layouts = vec![(Layout::new(&mut self.shaper, &placed.comment.text, &style), style, [0.0; 2])];
        if placed.repeats > 1 && placed.mark_width > 0.0 {
            let [width, height] = placed.flight.size;
            let mut style = TextStyle { padding: [0.0; 2], line_height: 1.2, ..style };
            let mark = Layout::new(&mut self.shaper, &format!("×{}", placed.repeats), &style);
            // A count that outgrows its room is set smaller, in steps, so that it does not need new glyphs each time.
            let fits = (placed.mark_width / f64::from(mark.size[0])).min(height / f64::from(mark.size[1]));
            let usual = settings.font_size * settings.scale * MARK_SCALE;
            style.size = usual * (fits / usual * 16.0).floor().clamp(1.0, 16.0) / 16.0;
            let corner = [width - placed.mark_width, (height - f64::from(mark.size[1]) * style.size) / 2.0];
            layouts.push((mark, style.clamped(), corner));
        }
        layouts
    }

    /// Whether `state` already shows this comment as it is now.
    pub(crate) fn is_comment_current(&self, placed: &PlacedComment, state: &CommentState, stage: &Stage) -> bool {
        state.0.as_ref().is_some_and(|(_, inputs)| *inputs == self.comment_inputs(placed, stage))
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
