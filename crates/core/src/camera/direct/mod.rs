//! Camera behaviours that a level's designer or a player directs: zones, sequences, split screens and dragging.

mod blend;
mod event;
mod hands;
mod nudge;
mod sequence;
mod split;
mod vehicle;
mod zone;
mod zoning;

pub use self::{blend::*, event::*, hands::*, nudge::*, sequence::*, split::*, vehicle::*, zone::*, zoning::*};
