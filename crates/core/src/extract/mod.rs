//! Turns sprites into a [`Frame`](crate::Frame): culled, copied where layers repeat, sorted and batched.
//!
//! Everything that is drawn takes one route:
//!
//! 1. `paint` starts a view, and sets up a `bin` for each layer.
//! 2. `painter` makes a rectangle for each copy of a sprite or a tile. The layer's bin culls the rectangle and makes
//!    its quads. Most sprites wait in a `queue`, which does the same arithmetic with SIMD.
//! 3. Tiles and still sprites skip step 2 while they do not change, because `retained` caches their quads.
//! 4. `layer_order` sorts each layer, `draws` groups the layer into a pass, and `output` gives the quads to the frame.
//! 5. `merge` joins draws whose order cannot show.
//! 6. If anything lies between the layers, `space` sorts it in among their passes.

mod art;
mod bin;
mod canvas;
mod comments;
mod contents;
#[cfg(feature = "threads")]
mod crowd;
mod draws;
mod layer_order;
mod light;
mod merge;
mod order;
mod output;
mod overdraw;
mod paint;
mod painter;
mod parallel;
mod parent;
mod placed_map;
mod quad_list;
mod quad_shape;
mod queue;
mod reflect;
mod retained;
mod scratch;
mod setting;
mod solid;
mod sort;
mod space;
mod spare;
mod sprite_ref;
mod still;
mod tiles;
mod transition;

#[cfg(feature = "threads")]
pub(crate) use self::crowd::job_size;
pub use self::{painter::Painter, parent::ParentPose, sprite_ref::SpriteRef, still::StillIndex};
