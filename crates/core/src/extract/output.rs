//! Sorts the layers that have been painted, and gives their passes and quads to the frame.

use super::{
    layer_order::QuadSlice,
    parallel,
    quad_list::{PLACEHOLDER, QuadList},
    scratch::Scratch,
};
use crate::{
    frame::{Batch, Frame, Quad},
    scene::Layers,
};

impl Scratch {
    /// Adds a pass for each layer that is not empty.
    ///
    /// A long list of quads that is already sorted becomes a batch without being copied. All other quads are copied
    /// into one shared batch.
    pub(super) fn flush(&mut self, layers: &Layers, frame: &mut Frame) {
        for (order, bin) in self.orders.iter_mut().zip(&mut self.bins) {
            order.finish_painting(bin, &mut self.cursors);
        }
        self.sort_layers();

        let first_pass = frame.passes.len();
        let shared_batch = frame.batches.len();
        frame.batches.push(Batch::Transient(Vec::new()));
        let mut end = 0;
        for (layer, _) in layers.iter() {
            end = self.orders[layer.index()].write_pass(&mut self.bins[layer.index()], frame, shared_batch, end);
        }

        let mut quads = self.copy_quads(layers);
        if quads.len() > end as usize {
            quads.retain(|quad| quad.flags != PLACEHOLDER);
        }
        frame.batches[shared_batch] = Batch::Transient(quads);
        self.merger.merge(frame, first_pass);
        for order in &mut self.orders {
            order.from_threads.iter_mut().for_each(QuadList::clear);
            order.spans.clear();
        }
    }

    /// Adds a pass for each layer that has mirror images of its sprites.
    pub(super) fn flush_reflections(&mut self, layers: &Layers, frame: &mut Frame) {
        if let Some(reflections) = self.reflections.as_mut().filter(|_| self.water_rank.is_some()) {
            std::mem::swap(&mut self.spare, &mut reflections.spare);
            reflections.flush(layers, frame);
            std::mem::swap(&mut self.spare, &mut reflections.spare);
        }
    }

    /// Sorts each layer's quads. The layers are sorted in parallel if there is enough work outside the largest layer.
    fn sort_layers(&mut self) {
        let counts = self.orders.iter().zip(&self.bins).map(|(order, bin)| order.quads_to_sort(&bin.list));
        let (total, largest) = counts.fold((0, 0), |(total, largest), count| (total + count, count.max(largest)));
        let layers = self.orders.iter_mut().zip(&mut self.bins);
        if parallel::thread_count(2 * (total - largest)) > 1 {
            parallel::for_each(layers, |(order, bin)| order.sort(&mut bin.list));
        } else {
            layers.for_each(|(order, bin)| order.sort(&mut bin.list));
        }
    }

    fn copy_quads(&mut self, layers: &Layers) -> Vec<Quad> {
        let slices = || layers.iter().flat_map(|(id, _)| self.orders[id.index()].slices(&self.bins[id.index()].list));
        let count = slices().map(QuadSlice::len).sum();
        let mut quads = self.spare.take(count);
        // Threads overwrite the last frame's quads, because initialising new memory would cost as much as the threads
        // save.
        if parallel::thread_count(slices().map(QuadSlice::work).sum()) > 1 && quads.len() >= count / 2 {
            quads.resize(count, Quad::default());
            let mut rest = &mut quads[..];
            let copies = slices().map_while(|slice| Some((slice, rest.split_off_mut(..slice.len())?)));
            parallel::for_each(copies, |(slice, place)| slice.copy_to(place));
        } else {
            quads.clear();
            slices().for_each(|slice| slice.append_to(&mut quads));
        }
        quads
    }
}
