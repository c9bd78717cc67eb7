//! The space between the layers: weather, emitters, floors, water, lights, and sprites with a depth of their own.
//!
//! 1. While the host paints, `weather`, `emitter` and `lights` collect what is in view in the scratch's
//!    [`Contents`](super::contents::Contents). The painter adds the floors, the deep sprites and the reflections.
//! 2. After the layers have become passes, `planes` makes passes of those things, and sorts all passes by depth.
//! 3. `arrange` writes the passes back. Between them go the bands of each `floor`, and what `water` mirrors.

mod arrange;
mod emitter;
mod floor;
mod formula;
mod lights;
mod planes;
mod water;
mod weather;
mod writer;

pub(super) use self::arrange::Arrangement;
