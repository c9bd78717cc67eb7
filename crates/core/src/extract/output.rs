//! Puts each layer's quads in order, and copies them into the frame.

use super::{
    bin::Bin,
    draws::DrawWriter,
    order::OrderMark,
    paint::Scratch,
    quad_list::{PLACEHOLDER, QuadList},
    sort::{Entry, Sorter},
    threads,
};
use crate::{
    frame::{Frame, Quad},
    scene::Layers,
};

/// A list of fewer quads than this is copied, since a batch of its own would cost a draw.
const LEAST_IN_BATCH: usize = 2048;

impl Scratch {
    /// Appends all that has been painted to a frame.
    pub(super) fn flush(&mut self, layers: &Layers, frame: &mut Frame) {
        let Self { bins, orders, cursors, .. } = self;
        for (order, bin) in orders.iter_mut().zip(&mut *bins) {
            bin.settle();
            if let Some(stills) = bin.stills.take() {
                stills.paint(bin, order.from_threads.iter().flat_map(|list| list.keys.iter()), cursors);
            }
            order.check(&mut bin.list);
        }
        if !threads::sort_layers(orders, bins) {
            for (order, bin) in orders.iter_mut().zip(&mut *bins) {
                order.sort(&mut bin.list);
            }
        }

        let mut end = frame.quads.len() as u32;
        for (layer, _) in layers.iter() {
            let (order, bin) = (&mut orders[layer.index()], &mut bins[layer.index()]);
            if order.lists(&bin.list).next().is_some() || !bin.spans.is_empty() {
                end = order.write_draws(bin, frame, end);
            }
        }

        self.copy_quads(layers, frame, end as usize);
        if frame.quads.len() > end as usize {
            frame.quads.retain(|quad| quad.flags != PLACEHOLDER);
        }
        self.orders.iter_mut().flat_map(|order| &mut order.from_threads).for_each(QuadList::clear);
    }

    /// `count` is how many the frame will have.
    fn copy_quads(&mut self, layers: &Layers, frame: &mut Frame, count: usize) {
        let Self { bins, orders, threads, .. } = self;
        // One list that is the whole frame needs no copying.
        let is_all = |(order, bin): &(&LayerOrder, &mut Bin)| {
            !order.needs_sorting && bin.list.quads.len() == count && !bin.list.has_slots()
        };
        if let Some((_, bin)) =
            orders.iter().zip(&mut *bins).find(is_all).filter(|_| frame.quads.is_empty() && count >= LEAST_IN_BATCH)
        {
            (frame.quads, frame.has_lent_quads) = (bin.list.lend(), true);
            return;
        }
        let slices = || layers.iter().flat_map(|(id, _)| orders[id.index()].slices(&bins[id.index()].list));
        if !threads.copy_quads(slices, &mut frame.quads) {
            slices().for_each(|slice| slice.append_to(&mut frame.quads));
        }
    }
}

/// Quads that go into the frame one after another.
#[derive(Clone, Copy)]
pub(super) enum QuadSlice<'a> {
    InOrder(&'a [Quad]),
    /// Those that the entries name.
    Indexed(&'a [Quad], &'a [Entry]),
}

impl QuadSlice<'_> {
    fn append_to(self, all: &mut Vec<Quad>) {
        match self {
            Self::InOrder(quads) => all.extend_from_slice(quads),
            Self::Indexed(quads, entries) => all.extend(entries.iter().map(|entry| quads[entry.index()])),
        }
    }
}

/// The order of one layer's quads. Its methods take the layer's `own` list, which the calling thread has painted.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerOrder {
    /// What other threads have painted. These come before the layer's own list.
    pub from_threads: Vec<QuadList>,
    /// Sorting moves all the quads into the layer's own list.
    needs_sorting: bool,
    sorter: Sorter,
    run_of_quad: Vec<u32>,
    /// For each span, how many of the layer's other quads come before it.
    span_places: Vec<usize>,
}

impl LayerOrder {
    /// Finds out whether the quads arrived in order.
    fn check(&mut self, own: &mut QuadList) {
        own.check_order();
        let last_if_in_order = |before: u128, list: &QuadList| {
            let [first, last] = list.span?;
            (before <= first).then_some(last)
        };
        let in_order = self.lists(own).try_fold(0, last_if_in_order).is_some();
        self.needs_sorting = !in_order;
    }

    #[cfg(feature = "threads")]
    pub fn quads_to_sort(&self, own: &QuadList) -> usize {
        if self.needs_sorting { self.lists(own).map(|list| list.quads.len()).sum() } else { 0 }
    }

    pub fn sort(&mut self, own: &mut QuadList) {
        if self.needs_sorting {
            own.append_and_sort(&mut self.from_threads, &mut self.sorter);
        }
    }

    /// The lists that are not empty.
    fn lists<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = &'a QuadList> {
        self.from_threads.iter().chain([own]).filter(|list| !list.quads.is_empty())
    }

    /// `end` is the number of the frame's own quads that have a draw. Returns what it is afterwards.
    fn write_draws(&mut self, Bin { list: own, spans, canvas, .. }: &mut Bin, frame: &mut Frame, end: u32) -> u32 {
        if !spans.is_sorted_by_key(|span| span.before) {
            spans.sort_by_key(|span| span.before);
        }
        let mut places = std::mem::take(&mut self.span_places);
        places.clear();
        for alike in spans.chunk_by(|a, b| a.before == b.before) {
            places.resize(places.len() + alike.len(), self.count_before(own, alike[0].before));
        }

        let accepts_batches = frame.accepts_batches;
        let mut writer = DrawWriter::new(frame, end, canvas, spans, &places);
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
                if accepts_batches && !self.needs_sorting && list.quads.len() >= LEAST_IN_BATCH && !list.has_slots() {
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

    /// How many of the layer's quads come before a mark.
    fn count_before(&self, own: &QuadList, mark: OrderMark) -> usize {
        if self.needs_sorting {
            return self.sorter.sorted().partition_point(|entry| own.keys.mark(entry.index() as u32) < mark);
        }
        let arrived_earlier = self.from_threads.iter().map(|list| list.keys.count_before(mark.after_all_arrivals()));
        arrived_earlier.sum::<usize>() + own.keys.count_before(mark)
    }

    fn slices<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = QuadSlice<'a>> {
        /// Short enough for threads to share a layer.
        const SLICE_LENGTH: usize = 1 << 14;
        let (sorted, list_count) = if self.needs_sorting { (self.sorter.sorted(), 0) } else { (&[][..], usize::MAX) };
        let in_order = self.lists(own).take(list_count).map(|list| QuadSlice::InOrder(&list.quads));
        in_order.chain(sorted.chunks(SLICE_LENGTH).map(|entries| QuadSlice::Indexed(&own.quads, entries)))
    }
}
