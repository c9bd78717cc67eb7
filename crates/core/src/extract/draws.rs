//! Groups a layer's quads into the draws of one pass, and inserts the retained spans at their places in the draw order.

use std::{iter, ops::Range, slice};

use glam::DVec2;

use super::{
    canvas::Canvas,
    quad_list::{QuadList, Style},
    retained::Span,
};
use crate::frame::{Batch, Blur, Draw, Effects, Frame, MaterialId, Pass};

/// A blur with a smaller sigma than this is skipped, because it changes no pixel by a whole 8-bit level.
const MIN_BLUR: f32 = 0.05;

/// Each retained span of a layer, with the number of transient quads that are drawn before the span.
type SpanList<'a> = iter::Zip<slice::Iter<'a, Span>, slice::Iter<'a, usize>>;

/// The pass that shows some draws on a canvas.
pub(super) fn pass_on(canvas: &Canvas, draws: Range<usize>) -> Pass {
    let view = &canvas.view;
    let blur = (view.blur() as f32).min(Blur::SIGMA_LIMIT);
    Pass {
        origin: (view.projection.center * DVec2::new(1.0, view.projection.y_sign)).as_vec2().into(),
        effects: Effects { fog: view.fog(), blur: if blur < MIN_BLUR { 0.0 } else { blur }, ..Effects::NONE },
        ..Pass::new(canvas.layer, view.projection.relative_to_screen().as_affine2().to_cols_array_2d(), draws)
    }
}

/// Appends the draws of one layer to a frame, merging neighbouring draws where possible, and then appends the layer's
/// pass.
pub(super) struct PassWriter<'a> {
    frame: &'a mut Frame,
    canvas: &'a Canvas,
    first_draw: usize,
    /// The index of the transient batch that holds the next quads.
    batch: usize,
    /// The number of quads in the current transient batch that already belong to a draw.
    end: u32,
    /// How many of the layer's transient quads have been appended.
    appended: usize,
    /// The retained spans that have not been appended yet.
    spans: iter::Peekable<SpanList<'a>>,
}

impl<'a> PassWriter<'a> {
    /// Starts a pass whose transient quads begin at index `start` of the frame's batch number `batch`.
    pub fn new(frame: &'a mut Frame, canvas: &'a Canvas, batch: usize, start: u32, spans: SpanList<'a>) -> Self {
        Self { first_draw: frame.draws.len(), frame, canvas, batch, end: start, appended: 0, spans: spans.peekable() }
    }

    /// Appends the layer's next `count` quads, which have this style.
    pub fn append(&mut self, style: &Style, mut count: usize) {
        while count > 0 {
            self.append_spans(self.appended);
            let length = self.spans.peek().map_or(count, |&(_, place)| count.min(place - self.appended));
            let start = self.end;
            self.end += if style.is_placeholder { 0 } else { length as u32 };
            self.push(Draw::solid(self.batch, start..self.end), style);
            self.appended += length;
            count -= length;
        }
    }

    pub fn append_list(&mut self, list: &QuadList) {
        list.runs().for_each(|(style, range)| self.append(style, range.len()));
    }

    /// Moves the list's quads into the frame as a batch of their own, without copying them.
    pub fn append_as_batch(&mut self, list: &mut QuadList) {
        let shared_batch = std::mem::replace(&mut self.batch, self.frame.batches.len());
        let shared_end = std::mem::take(&mut self.end);
        self.frame.batches.push(Batch::Transient(Vec::new()));
        self.append_list(list);
        self.frame.batches[self.batch] = Batch::Transient(list.take_quads());
        self.batch = shared_batch;
        self.end = shared_end;
    }

    /// Adds the pass to the frame. Returns the index in the shared batch at which the layer's quads end.
    pub fn finish(mut self) -> u32 {
        self.append_spans(usize::MAX);
        self.frame.passes.push(pass_on(self.canvas, self.first_draw..self.frame.draws.len()));
        self.end
    }

    fn append_spans(&mut self, up_to: usize) {
        while let Some((Span { block, quads, place, .. }, _)) = self.spans.next_if(|&(_, &place)| place <= up_to) {
            if self.frame.batches.last().and_then(Batch::revision) != block.batch.revision() {
                self.frame.batches.push(block.batch.clone());
            }
            let batch = self.frame.batches.len() - 1;
            let draw_of = |quads: Range<u32>| Draw {
                offset: place.offset_of(block),
                fine_offset: place.fine.as_vec2().into(),
                ..Draw::solid(batch, quads)
            };
            block.runs_in(quads.clone()).for_each(|(style, quads)| self.push(draw_of(quads), style));
        }
    }

    /// Gives the draw this style, and then appends the draw or merges it into the previous draw.
    fn push(&mut self, draw: Draw, style: &Style) {
        let Style { texture, filter, blend, material, slot, .. } = *style;
        let draw = draw.blended(blend);
        let material = if material == MaterialId::NONE { self.canvas.material } else { material };
        // A solid quad ignores the texture, so it can be merged into a draw with any texture.
        let joins = |last: &&mut Draw| {
            (last.blend, last.is_lit, last.material, last.slot, slot) == (draw.blend, draw.is_lit, material, None, None)
                && (texture.is_none() || last.texture.is_none() || (last.texture, last.filter) == (texture, filter))
                && (last.batch, last.quads.end, last.offset, last.fine_offset)
                    == (draw.batch, draw.quads.start, draw.offset, draw.fine_offset)
        };
        if let Some(last) = self.frame.draws[self.first_draw..].last_mut().filter(joins) {
            last.quads.end = draw.quads.end;
            if texture.is_some() {
                last.texture = texture;
                last.filter = filter;
            }
        } else {
            self.frame.draws.push(Draw { texture, filter, material, slot, ..draw });
        }
    }
}
