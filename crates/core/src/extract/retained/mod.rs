//! Makes the quads of tiles and still sprites once, in blocks that a renderer can keep.
//!
//! A painter notes the [`Span`]s of blocks that are in view, and `layer_order` puts them among the layer's other quads.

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
