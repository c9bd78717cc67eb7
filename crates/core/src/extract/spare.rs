//! Reuses the memory of a frame's transient batches, so that a steady frame allocates nothing.

use crate::frame::{Batch, Quad};

/// The lists that the last frame held, from the smallest to the largest. They keep their old quads, since safe code can
/// only let threads write to memory that has been initialised.
#[derive(Debug, Default)]
pub(super) struct SpareLists(Vec<Vec<Quad>>);

impl SpareLists {
    /// Empties `batches`, and keeps their memory. Lists that the last frame did not need are freed, or they would pile up.
    pub fn refill(&mut self, batches: &mut Vec<Batch>) {
        self.0.clear();
        let transient = |batch: Batch| if let Batch::Transient(quads) = batch { Some(quads) } else { None };
        self.0.extend(batches.drain(..).filter_map(transient));
        self.0.sort_unstable_by_key(Vec::capacity);
    }

    /// The smallest list with room for `count` quads, with its old quads still in it.
    pub fn take(&mut self, count: usize) -> Vec<Quad> {
        match self.0.partition_point(|quads| quads.capacity() < count) {
            _ if count == 0 => Vec::new(),
            index if index < self.0.len() => self.0.remove(index),
            _ => Vec::with_capacity(count.next_power_of_two()),
        }
    }

    /// As [`take`](Self::take), with the list emptied.
    pub fn take_empty(&mut self, count: usize) -> Vec<Quad> {
        let mut quads = self.take(count);
        quads.clear();
        quads
    }
}
