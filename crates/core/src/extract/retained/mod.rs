//! Caches the quads of tiles and still sprites in blocks, which a renderer can keep on the GPU.
//!
//! A painter records the [`Span`]s of the blocks that are in view, and `layer_order` places the spans among the layer's
//! other quads.

mod block;
mod change_tracker;
mod still_block;
mod still_order;
mod stills;
mod store;
mod tiles;

pub(super) use self::{
    block::Span,
    still_block::StillSource,
    still_order::{Cursors, StillOrder},
    store::Retained,
};
