//! Cuts a frame into parts, for a host that draws its own content between them with another renderer.

use std::ops::Range;

use crate::frame::{Batch, Color, Draw, Effects, Frame, FrameView, LayerId, Pass, Quad, TextureId, Viewport};

/// The host's picture so far, which a [part](Frame::parts) of a frame is drawn over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Underlay {
    /// The texture that holds the picture.
    pub texture: TextureId,
    /// The texel that lies under the frame's top left pixel.
    pub origin: [u16; 2],
}

impl Frame {
    /// Cuts the frame before each of these [`passes`](Self::passes), and returns one more frame than there are cuts.
    /// The cuts must be in ascending order.
    ///
    /// Draw a part, add your own content, and put the result in the underlay's texture before you draw the next part.
    /// The blend modes and materials of the later parts then act on your content too, and so does a grading of the pass
    /// before the cut. The first part shows the underlay only if the background is not opaque.
    pub fn parts<'a>(&'a self, cuts: &'a [usize], underlay: Underlay) -> impl Iterator<Item = Self> + 'a {
        (0..=cuts.len()).map(move |index| {
            let start = index.checked_sub(1).map(|last| cuts[last]);
            let mut part = Self { views: Vec::new(), passes: Vec::new(), ..self.clone() };
            let beneath = (start.is_some() || self.background.a < u8::MAX).then(|| {
                let wash = std::mem::take(&mut part.background);
                part.add_underlay(underlay, if start.is_none() { wash } else { Color::TRANSPARENT })
            });
            part.take_passes_from(self, start, cuts.get(index).copied(), beneath);
            part
        })
    }

    /// Adds the draws that show an underlay with a colour over it, and returns their pass.
    fn add_underlay(&mut self, Underlay { texture, origin: [x, y] }: Underlay, wash: Color) -> Pass {
        let [width, height] = self.size.map(|side| side as u16);
        let rect = [0, 0, width, height].map(f32::from);
        let source = [x, y, x.saturating_add(width), y.saturating_add(height)];
        let batch = self.batches.len();
        self.batches.push(Batch::Transient(vec![
            Quad { rect, source, color: [255; 4], ..Quad::default() },
            Quad { rect, color: wash.premultiplied(), flags: Quad::SOLID, ..Quad::default() },
        ]));
        let first = self.draws.len();
        self.draws.push(Draw { texture: Some(texture), ..Draw::solid(batch, 0..1) });
        self.draws.extend((wash.a > 0).then(|| Draw::solid(batch, 1..2)));
        Pass::new(LayerId::MAP, [[1.0, 0.0], [0.0, 1.0], [0.0; 2]], first..self.draws.len())
    }

    /// Fills a part with the views and passes that `whole` has between two cuts, over the pass `beneath`.
    fn take_passes_from(&mut self, whole: &Self, start: Option<usize>, end: Option<usize>, beneath: Option<Pass>) {
        let graded_at_start = start.and_then(|cut| whole.grading_across(cut));
        let graded_at_end = end.and_then(|cut| whole.grading_across(cut));
        let everywhere = FrameView::new(Viewport { origin: [0; 2], size: self.size }, 0..0);
        // A graded view shows the underlay itself. That is enough if the view fills the frame.
        let fills_frame = |view: &FrameView| FrameView { passes: 0..0, ..view.clone() } == everywhere;
        if graded_at_start.is_none_or(|(view, _)| !fills_frame(&whole.views[view])) {
            self.add_view(&everywhere, beneath.clone());
        }
        for (index, view) in whole.views.iter().enumerate() {
            let range = match view.target {
                Some(_) => view.passes.clone(),
                None => view.passes.start.max(start.unwrap_or(0))..view.passes.end.min(end.unwrap_or(usize::MAX)),
            };
            let grading = graded_at_start.filter(|&(view, _)| view == index).map(|(_, grading)| grading);
            let effects = Effects { grading, ..Effects::NONE };
            let graded = beneath.clone().filter(|_| grading.is_some()).map(|pass| Pass { effects, ..pass });
            let own = whole.passes.get(range).unwrap_or_default().iter().cloned();
            let added = self.add_view(view, graded.into_iter().chain(own));
            // The next part applies the grading that reaches across the cut.
            for pass in &mut self.passes[added] {
                pass.effects.grading.take_if(|grading| graded_at_end == Some((index, *grading)));
            }
        }
    }

    /// The index of the view that a cut lies in, with the grading that applies at that cut.
    fn grading_across(&self, cut: usize) -> Option<(usize, usize)> {
        let holds_cut =
            |view: &FrameView| view.target.is_none() && (view.passes.start..=view.passes.end).contains(&cut);
        let view = self.views.iter().position(holds_cut)?;
        let before = cut.saturating_sub(1).max(self.views[view].passes.start);
        Some((view, self.passes.get(before)?.effects.grading?))
    }

    /// Adds a view like `model` unless it would be empty, and returns the range of its passes.
    fn add_view(&mut self, model: &FrameView, passes: impl IntoIterator<Item = Pass>) -> Range<usize> {
        let start = self.passes.len();
        self.passes.extend(passes);
        let passes = start..self.passes.len();
        self.views.extend((!passes.is_empty()).then(|| FrameView { passes: passes.clone(), ..model.clone() }));
        passes
    }
}
