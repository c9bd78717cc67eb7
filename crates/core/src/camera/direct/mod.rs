//! Direction: what a level's designer has the camera do, where and when.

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
