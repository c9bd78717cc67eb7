//! Aseprite's tags: named ranges of frames. `aseprite_loader`'s parser is not used, since one bad tag makes that parser
//! drop all the tags.

use std::iter;

use super::{chunks::take_text, damaged};
use crate::problem::{Fault, quoted};

pub(crate) struct Tag {
    pub name: String,
    /// The tag's first frame and last frame, counted from 0.
    pub frames: [usize; 2],
    pub direction: Direction,
    /// The number of passes to play, or 0 to play for ever. Each direction of a ping-pong counts as one pass.
    pub repeat: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Direction {
    pub starts_at_end: bool,
    pub turns_round: bool,
}

impl Direction {
    /// The names of the directions in a JSON sprite sheet, indexed by their numbers in an Aseprite file.
    pub const NAMES: [&str; 4] = ["forward", "reverse", "pingpong", "pingpong_reverse"];

    pub fn from_number(number: usize) -> Option<Self> {
        (number < Self::NAMES.len()).then_some(Self { starts_at_end: number % 2 == 1, turns_round: number >= 2 })
    }
}

/// Iterates over the tags in one chunk. A truncated tag gives an error and ends the iteration.
pub(super) fn parse(chunk: &[u8]) -> impl Iterator<Item = Result<Tag, Fault>> {
    let mut left = chunk.first_chunk().map_or(1, |&count| u16::from_le_bytes(count));
    let mut rest = chunk.get(10..).unwrap_or_default();
    iter::from_fn(move || {
        left = left.checked_sub(1)?;
        Some(take_tag(&mut rest).unwrap_or_else(|| {
            left = 0;
            Err(damaged("the list of tags").into())
        }))
    })
}

fn take_tag(bytes: &mut &[u8]) -> Option<Result<Tag, Fault>> {
    let fields = bytes.split_off(..17)?;
    let name = take_text(bytes)?;
    let word = |at: usize| usize::from(u16::from_le_bytes([fields[at], fields[at + 1]]));
    Some(match Direction::from_number(fields[4].into()) {
        Some(direction) => Ok(Tag { name, frames: [word(0), word(2)], direction, repeat: word(5) }),
        None => Err(format!("the tag {} is left out: {} is not a known direction", quoted(&name), fields[4]).into()),
    })
}
