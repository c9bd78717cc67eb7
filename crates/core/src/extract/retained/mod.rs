//! Makes the quads of tiles and still sprites once, in blocks that a renderer can keep.
//!
//! A painter leaves [`Span`]s of blocks in a layer's bin, and `output` puts them among the layer's other quads.

mod block;
mod still_order;
mod stills;
mod tiles;

use foldhash::HashMap;

pub(super) use self::{
    block::Span,
    still_order::{Cursors, StillOrder},
    stills::StillSource,
};
use self::{stills::RetainedStills, tiles::RetainedMap};
use crate::frame::{Key, LayerId};

/// A block is dropped when this many frames in a row have not shown it. Several frames can take turns with one stage.
const FRAMES_KEPT: u64 = 8;

#[derive(Debug, Default)]
pub(super) struct Retained {
    /// Whether the frame that is being painted accepts batches.
    pub is_on: bool,
    /// Counts frames.
    clock: u64,
    /// By the host's key and the map's identity.
    maps: HashMap<(Key, u64), RetainedMap>,
    /// By the call of `Painter::stills` in a frame, and the layer.
    stills: HashMap<(usize, LayerId), RetainedStills>,
}

impl Retained {
    pub fn begin_frame(&mut self) {
        self.clock += 1;
        // Visiting every block is not worth doing in every frame.
        if self.clock.is_multiple_of(FRAMES_KEPT) {
            let since = self.clock - FRAMES_KEPT;
            self.maps.retain(|_, map| map.sweep(since));
            self.stills.retain(|_, stills| stills.sweep(since));
        }
    }
}

/// Follows what some blocks were made from. While that changes all the time, as in a fade, plain quads are cheaper.
#[derive(Debug)]
struct Watch<T> {
    value: Option<T>,
    changes_in_a_row: u32,
}

impl<T> Default for Watch<T> {
    fn default() -> Self {
        Self { value: None, changes_in_a_row: 0 }
    }
}

impl<T: PartialEq> Watch<T> {
    /// Returns whether it has changed.
    fn set(&mut self, value: T) -> bool {
        let has_changed = self.value.as_ref().is_some_and(|last| *last != value);
        self.changes_in_a_row = if has_changed { self.changes_in_a_row.saturating_add(1) } else { 0 };
        self.value = Some(value);
        has_changed
    }

    fn is_restless(&self) -> bool {
        self.changes_in_a_row > 1
    }
}
