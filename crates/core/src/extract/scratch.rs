//! Extraction's working memory, which the stage keeps from frame to frame.

use super::{
    bin::Bin,
    layer_order::LayerOrder,
    retained::{Cursors, Retained},
    spare::SpareLists,
    still::Nearby,
};
use crate::frame::{Key, LayerId};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// One bin for each layer, by the index of the layer's id.
    pub bins: Vec<Bin>,
    /// One order for each bin.
    pub orders: Vec<LayerOrder>,
    pub spare: SpareLists,
    /// The parts of a crowd that other threads paint.
    #[cfg(feature = "threads")]
    pub jobs: Vec<Job>,
    pub retained: Retained,
    /// How many times `Painter::stills` has been called in this frame. Each call has caches of its own.
    pub still_calls: usize,
    /// The still sprites near the view, for each call of `Painter::stills` and then for each layer.
    pub nearby: Vec<Vec<Nearby>>,
    /// The still sprites of one layer that are in view and not retained.
    pub unretained: Vec<Key>,
    pub cursors: Cursors,
}

/// The working memory for one part of a crowd, and what painting that part cost.
#[cfg(feature = "threads")]
#[derive(Debug, Default)]
pub(super) struct Job {
    pub scratch: Scratch,
    /// How much of the copy budget the job has used.
    pub copies: u32,
    pub truncated: bool,
}

impl Scratch {
    /// The bin of a layer, or `None` if the stage lacks the layer.
    #[inline(always)]
    pub fn bin(&mut self, layer: LayerId) -> Option<&mut Bin> {
        self.bins.get_mut(layer.index()).filter(|bin| bin.canvas.layer == layer)
    }
}
