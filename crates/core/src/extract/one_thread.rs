//! Takes the place of `threads.rs` without that feature, and leaves all the work to the caller.

use super::{bin::Bin, output::LayerOrder};
use crate::frame::Quad;

#[derive(Debug, Default)]
pub(super) struct ThreadScratch;

impl ThreadScratch {
    pub fn recycle(&mut self, quads: &mut Vec<Quad>) {
        quads.clear();
    }

    pub fn copy_quads<I>(&mut self, _slices: impl Fn() -> I, _quads: &mut [Quad]) -> bool {
        false
    }
}

pub(super) fn sort_layers(_orders: &mut [LayerOrder], _batches: &mut [Bin]) -> bool {
    false
}

pub(super) fn count_for(_sprites: usize) -> usize {
    1
}

pub(super) fn join(_sprites: usize, first: impl FnOnce(), second: impl FnOnce()) {
    first();
    second();
}
