//! Takes the place of `threads.rs` without that feature, and leaves all the work to the caller.

use super::{Bucket, Collator};
use crate::Quad;

#[derive(Clone, Debug, Default)]
pub(crate) struct Crew;

impl Crew {
    pub fn empty(&mut self, quads: &mut Vec<Quad>) {
        quads.clear();
    }

    pub(super) fn copy_out<I>(&mut self, _parcels: impl Fn() -> I, _quads: &mut [Quad]) -> bool {
        false
    }
}

pub(super) fn sort_layers(_collators: &mut [Collator], _buckets: &mut [Bucket]) -> bool {
    false
}
