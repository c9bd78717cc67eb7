//! Extraction's working memory, which the stage keeps from frame to frame.

use super::{
    bin::Bin,
    layer_order::LayerOrder,
    merge::Merger,
    retained::{Cursors, Retained},
    spare::SpareLists,
    still::NearbyCache,
};
use crate::frame::{Key, LayerId};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The bin of each layer, by the index of the layer's id.
    pub bins: Vec<Bin>,
    /// The sorting state of each layer, with the same indices as `bins`.
    pub orders: Vec<LayerOrder>,
    pub spare: SpareLists,
    /// The working memory of the jobs that paint many moving sprites in parallel.
    #[cfg(feature = "threads")]
    pub jobs: Vec<Job>,
    pub retained: Retained,
    /// How many times `Painter::stills` has been called in this frame. Each call has caches of its own.
    pub still_calls: usize,
    /// The caches of still sprites near the view, indexed by the call of `Painter::stills` and then by layer.
    pub nearby: Vec<Vec<NearbyCache>>,
    /// The still sprites of one layer that are in view and not retained.
    pub unretained: Vec<Key>,
    pub cursors: Cursors,
    pub merger: Merger,
}

/// The working memory of one parallel painting job, and how much of the copy budget the job used.
#[cfg(feature = "threads")]
#[derive(Debug, Default)]
pub(super) struct Job {
    pub scratch: Scratch,
    /// The number of extra copies of repeating sprites that the job has painted.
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
