//! Quads that are not in a frame's own list.

use std::sync::Arc;

use crate::frame::{Quad, unique_number};

/// Quads that a [`Frame`](crate::Frame) holds apart from its own list, if it [accepts](crate::Frame::accepts_batches) that.
#[derive(Clone, Debug)]
pub struct QuadBatch(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Retained {
        quads: Arc<[Quad]>,
        revision: u64,
    },
    /// A crowd's quads, in the memory where they were made.
    Moving(Vec<Quad>),
}

impl QuadBatch {
    /// All of them. A draw may use only some.
    #[inline]
    pub fn quads(&self) -> &[Quad] {
        match &self.0 {
            Storage::Retained { quads, .. } => quads,
            Storage::Moving(quads) => quads,
        }
    }

    /// `None` for quads that last one frame. Otherwise no other quads in the process ever have this number, so a
    /// renderer can keep them on its device, and drop them when frames have stopped listing it.
    #[inline]
    pub fn revision(&self) -> Option<u64> {
        if let Storage::Retained { revision, .. } = self.0 { Some(revision) } else { None }
    }

    pub(crate) fn retained(quads: &[Quad]) -> Self {
        Self(Storage::Retained { quads: quads.into(), revision: unique_number() })
    }

    pub(crate) fn moving(quads: Vec<Quad>) -> Self {
        Self(Storage::Moving(quads))
    }

    /// Its memory, emptied, if that can be used again.
    pub(crate) fn into_spare(self) -> Option<Vec<Quad>> {
        let Storage::Moving(mut quads) = self.0 else { return None };
        quads.clear();
        Some(quads)
    }
}
