//! Batches: the lists of quads that a frame's draws refer to.

use std::sync::Arc;

use super::outline::Outline;
use crate::frame::{Quad, unique_number};

/// A list of quads. A [`Draw`](crate::Draw) shows a range of one batch.
///
/// | What is retained | The batch is rebuilt when | The batch is transient instead if |
/// |---|---|---|
/// | A tile map, in blocks of 32 x 32, or of 128 x 8 where tiles can overlap | One of its cells, animations or images changes | The layer is y-sorted, is mirrored or repeats by an uneven period; or a block would cover over about 10,000 pixels |
/// | Still sprites, in squares about as large as the view | One of its sprites changes | The layer repeats; or the sprites are few, or so interleaved with other things that every 16 would need a draw |
///
/// Both kinds are also transient while their tint, scale or sprites change in every frame. A still sprite is always
/// transient if it is animated, is text, or is larger than about a tenth of the view. A retained batch may hold quads
/// that are out of view.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Batch {
    /// Quads that are built anew for each frame, such as those of moving sprites.
    Transient(Vec<Quad>),
    /// Quads that never change, such as a block of tiles. A renderer can upload the quads once, and free them when
    /// frames have stopped listing the batch's revision.
    #[non_exhaustive]
    Retained {
        /// All quads of the batch, including those that are out of view.
        quads: Arc<[Quad]>,
        /// A number that no other batch in the process has, which a renderer can use as a cache key.
        revision: u64,
        #[doc(hidden)]
        outline: Arc<Outline>,
    },
    /// Particles that are computed when they are drawn, as an index into [`Frame::particles`](crate::Frame::particles).
    /// A draw of this batch shows all of them.
    Particles(usize),
    /// A band of a floor, as an index into [`Frame::floors`](crate::Frame::floors).
    Floor(usize),
}

impl Batch {
    /// All quads that the batch stores. Particles and floors store none.
    #[inline]
    pub fn quads(&self) -> &[Quad] {
        match self {
            Self::Transient(quads) => quads,
            Self::Retained { quads, .. } => quads,
            Self::Particles(_) | Self::Floor(_) => &[],
        }
    }

    /// The revision of a retained batch, or `None` for any other batch.
    #[inline]
    pub fn revision(&self) -> Option<u64> {
        if let Self::Retained { revision, .. } = *self { Some(revision) } else { None }
    }

    /// Makes a retained batch. `opaque` holds those of the quads that are opaque tiles, which hide what is behind them.
    pub(crate) fn retained(quads: &[Quad], opaque: &[Quad]) -> Self {
        let outline = Arc::new(Outline::new(quads, opaque));
        Self::Retained { quads: quads.into(), revision: unique_number(), outline }
    }
}
