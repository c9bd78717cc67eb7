//! Sorts one layer's quads, and finds where its retained spans go among them.

use std::sync::Arc;

use super::{
    bin::Bin,
    draws::PassWriter,
    order::OrderMark,
    quad_list::QuadList,
    retained::{Cursors, Span, StillOrder},
    sort::{Entry, Sorter},
};
use crate::frame::{Frame, Quad};

/// A list of fewer quads than this is copied into the view's shared batch, since a batch of its own would cost a draw.
const MIN_BATCH_LENGTH: usize = 2048;
/// How many quads can be copied in the time that painting one sprite takes: first for sorted quads, then for quads that
/// are gathered by index.
const COPIES_PER_SPRITE: [usize; 2] = [6, 2];

/// A run of quads to be copied into a frame's batch.
#[derive(Clone, Copy)]
pub(super) enum QuadSlice<'a> {
    InOrder(&'a [Quad]),
    /// Unsorted quads, with the sorted entries that give their indices in draw order.
    Indexed(&'a [Quad], &'a [Entry]),
}

impl QuadSlice<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::InOrder(quads) => quads.len(),
            Self::Indexed(_, entries) => entries.len(),
        }
    }

    /// The cost of copying the slice, in sprites that could be painted in the same time.
    pub fn work(self) -> usize {
        self.len() / COPIES_PER_SPRITE[usize::from(matches!(self, Self::Indexed(..)))]
    }

    pub fn copy_to(self, place: &mut [Quad]) {
        match self {
            Self::InOrder(quads) => place.copy_from_slice(quads),
            Self::Indexed(quads, entries) => {
                for (quad, entry) in place.iter_mut().zip(entries) {
                    *quad = quads[entry.index()];
                }
            }
        }
    }

    pub fn append_to(self, all: &mut Vec<Quad>) {
        match self {
            Self::InOrder(quads) => all.extend_from_slice(quads),
            Self::Indexed(quads, entries) => all.extend(entries.iter().map(|entry| quads[entry.index()])),
        }
    }
}

/// The sorting state of one layer. A parameter called `own` is the layer's list of quads that the calling thread has
/// painted.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerOrder {
    /// The lists that worker threads have painted, which come before the calling thread's list.
    pub from_threads: Vec<QuadList>,
    /// The spans of retained quads that are in view. The spans of still sprites are added last, when every quad that
    /// can come between them is known.
    pub spans: Vec<Span>,
    pub stills: Option<Arc<StillOrder>>,
    /// Whether the quads arrived out of order. Sorting moves all quads into the calling thread's list.
    needs_sorting: bool,
    sorter: Sorter,
    run_of_quad: Vec<u32>,
    /// For each span, the number of the layer's transient quads that are drawn before the span.
    span_places: Vec<usize>,
}

impl LayerOrder {
    /// Adds the queued sprites and the retained still sprites, and finds out whether the layer needs sorting.
    pub fn finish_painting(&mut self, bin: &mut Bin, cursors: &mut Cursors) {
        bin.flush_queue();
        if let Some(stills) = self.stills.take() {
            let from_threads = self.from_threads.iter().flat_map(|list| list.keys.iter());
            stills.paint(bin, &mut self.spans, from_threads, cursors);
        }
        let own = &mut bin.list;
        own.check_order();
        let last_if_in_order = |before: u128, list: &QuadList| {
            let [first, last] = list.sorted_range?;
            (before <= first).then_some(last)
        };
        let in_order = self.lists(own).try_fold(0, last_if_in_order).is_some();
        self.needs_sorting = !in_order;
    }

    pub fn quads_to_sort(&self, own: &QuadList) -> usize {
        if self.needs_sorting { self.lists(own).map(|list| list.quads.len()).sum() } else { 0 }
    }

    pub fn sort(&mut self, own: &mut QuadList) {
        if self.needs_sorting {
            own.append_and_sort(&mut self.from_threads, &mut self.sorter);
        }
    }

    /// The layer's lists of quads that are not empty, with the worker threads' lists first.
    fn lists<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = &'a QuadList> {
        self.from_threads.iter().chain([own]).filter(|list| !list.quads.is_empty())
    }

    /// Adds the layer's pass to the frame, unless the layer is empty. The layer's copied quads will start at index
    /// `start` of the view's shared batch. Returns the index at which those quads will end.
    pub fn write_pass(&mut self, bin: &mut Bin, frame: &mut Frame, shared_batch: usize, start: u32) -> u32 {
        let own = &mut bin.list;
        if self.lists(own).next().is_none() && self.spans.is_empty() {
            return start;
        }
        if !self.spans.is_sorted_by_key(|span| span.before) {
            self.spans.sort_by_key(|span| span.before);
        }
        let mut places = std::mem::take(&mut self.span_places);
        places.clear();
        for alike in self.spans.chunk_by(|a, b| a.before == b.before) {
            places.resize(places.len() + alike.len(), self.count_before(own, alike[0].before));
        }

        let mut writer = PassWriter::new(frame, &bin.canvas, shared_batch, start, self.spans.iter().zip(&places));
        if self.needs_sorting && own.runs.len() > 1 {
            self.run_of_quad.clear();
            for ((_, range), run) in own.runs().zip(0..) {
                self.run_of_quad.resize(range.end, run);
            }
            let style = |entry: &Entry| &own.runs[self.run_of_quad[entry.index()] as usize].0;
            for alike in self.sorter.sorted().chunk_by(|a, b| style(a) == style(b)) {
                writer.append(style(&alike[0]), alike.len());
            }
        } else {
            for list in self.from_threads.iter_mut().chain([own]) {
                if !self.needs_sorting && list.quads.len() >= MIN_BATCH_LENGTH && !list.has_slots() {
                    writer.append_as_batch(list);
                } else {
                    writer.append_list(list);
                }
            }
        }
        let end = writer.finish();
        self.span_places = places;
        end
    }

    /// Counts the layer's transient quads that come before `mark` in the draw order.
    fn count_before(&self, own: &QuadList, mark: OrderMark) -> usize {
        if self.needs_sorting {
            return self.sorter.sorted().partition_point(|entry| own.keys.mark(entry.index() as u32) < mark);
        }
        let arrived_earlier = self.from_threads.iter().map(|list| list.keys.count_before(mark.after_all_arrivals()));
        arrived_earlier.sum::<usize>() + own.keys.count_before(mark)
    }

    /// The quads that still have to be copied into the view's shared batch, in order.
    pub fn slices<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = QuadSlice<'a>> {
        /// The length of a slice of sorted quads, which is short enough for several threads to share the copying of one
        /// layer.
        const SLICE_LENGTH: usize = 1 << 14;
        let sorted = if self.needs_sorting { self.sorter.sorted() } else { &[] };
        let in_order = self.lists(own).filter(|_| !self.needs_sorting).map(|list| QuadSlice::InOrder(&list.quads));
        in_order.chain(sorted.chunks(SLICE_LENGTH).map(|entries| QuadSlice::Indexed(&own.quads, entries)))
    }
}
