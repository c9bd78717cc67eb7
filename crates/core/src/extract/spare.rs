//! Reuses the memory of a frame's transient batches, so that extraction allocates nothing in a steady state.

use crate::frame::{Batch, Quad};

/// A pool of the quad lists that the last frame held, sorted by capacity. The lists keep their old quads, because safe
/// code can only let threads write to initialised memory.
#[derive(Debug, Default)]
pub(super) struct SpareLists(Vec<Vec<Quad>>);

impl SpareLists {
    /// Empties `batches`, and moves their memory into the pool. Pooled lists that the last frame did not need are
    /// freed, so that the pool cannot grow without limit.
    pub fn refill(&mut self, batches: &mut Vec<Batch>) {
        self.0.clear();
        let transient = |batch: Batch| if let Batch::Transient(quads) = batch { Some(quads) } else { None };
        self.0.extend(batches.drain(..).filter_map(transient));
        self.0.sort_unstable_by_key(Vec::capacity);
    }

    /// Takes the smallest pooled list with room for `count` quads, or allocates a new list. A pooled list still holds
    /// its old quads.
    pub fn take(&mut self, count: usize) -> Vec<Quad> {
        match self.0.partition_point(|quads| quads.capacity() < count) {
            _ if count == 0 => Vec::new(),
            index if index < self.0.len() => self.0.remove(index),
            _ => Vec::with_capacity(count.next_power_of_two()),
        }
    }

    /// Takes a list as [`take`](Self::take) does, and empties the list.
    pub fn take_empty(&mut self, count: usize) -> Vec<Quad> {
        let mut quads = self.take(count);
        quads.clear();
        quads
    }
}
