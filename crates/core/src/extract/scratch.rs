//! Extraction's working memory, which the stage keeps from frame to frame.

use super::{
    art::DerivedArt,
    bin::Bin,
    canvas::Canvas,
    contents::Contents,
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
    pub contents: Contents,
    pub art: DerivedArt,
    /// The working memory for the sprites' mirror images in water that is seen from above.
    pub reflections: Option<Box<Scratch>>,
    /// The rearmost layer that has such water in this view, by its position from the back.
    pub water_rank: Option<usize>,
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
    /// Makes an empty bin for each canvas, ready for painting a view.
    pub fn set_up(&mut self, canvases: impl Iterator<Item = Canvas>) {
        Bin::set_up_all(&mut self.bins, canvases);
        self.orders.resize_with(self.bins.len(), LayerOrder::default);
        for (order, bin) in self.orders.iter_mut().zip(&mut self.bins) {
            let lists = order.from_threads.iter_mut().chain([&mut bin.list]);
            lists.for_each(|list| list.replace_memory(&mut self.spare));
        }
        self.contents.clear();
        self.water_rank = None;
    }

    /// The bin of a layer, or `None` if the stage lacks the layer.
    #[inline(always)]
    pub fn bin(&mut self, layer: LayerId) -> Option<&mut Bin> {
        self.bins.get_mut(layer.index()).filter(|bin| bin.canvas.layer == layer)
    }
}
