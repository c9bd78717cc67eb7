//! Camera behaviours that a level's designer or a player directs: zones, sequences, split screens and dragging.

mod blend;
mod climate;
mod event;
mod hands;
mod nudge;
mod sequence;
mod split;
mod vehicle;
mod zone;
mod zoning;

pub(crate) use self::climate::*;
pub use self::{blend::*, event::*, hands::*, nudge::*, sequence::*, split::*, vehicle::*, zone::*, zoning::*};
