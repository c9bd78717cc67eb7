//! Collects a sheet's animation clips: which frames each clip shows, and in what order.

use std::{collections::BTreeMap, ops::Range};

use multiplane_core::{Animation, Playback};

use super::{SheetFrame, data::Clip};
use crate::{
    aseprite::Tag,
    problem::{Fault, quoted},
};

/// The maximum total number of frames in a sheet's clips, counting every repeat.
const STEP_LIMIT: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Clips {
    by_name: BTreeMap<String, Sequence>,
    steps: usize,
}

#[derive(PartialEq)]
struct Sequence {
    /// The indices of the sheet's frames that the clip shows, in order. The list is never empty.
    order: Vec<usize>,
    playback: Playback,
}

impl Clips {
    pub fn add_loop(&mut self, name: &str, order: Vec<usize>) -> Result<(), Fault> {
        self.spend(name, order.len())?;
        self.insert(name, Sequence { order, playback: Playback::Loop })
    }

    /// Adds the clip for an Aseprite tag. The tag's frame numbers are relative to the start of `frames`.
    pub fn add_tag(&mut self, tag: &Tag, frames: Range<usize>) -> Result<(), Fault> {
        let Tag { ref name, frames: [from, to], direction, repeat } = *tag;
        if from > to || to >= frames.len() {
            let name = quoted(name);
            let count = frames.len();
            let cause = if from > to { "which is backwards".into() } else { format!("but there are {count} frames") };
            return Err(format!("the tag {name} is left out: it runs from frame {from} to {to}, {cause}").into());
        }
        // A ping-pong shows the frame at which it reverses only once, so each later pass skips its first frame.
        let skipped = usize::from(direction.turns_round && from < to);
        let later_passes = repeat.saturating_sub(1);
        self.spend(name, (to - from + 1 - skipped).saturating_mul(later_passes).saturating_add(to - from + 1))?;

        let mut pass: Vec<_> = (frames.start + from..=frames.start + to).collect();
        if direction.starts_at_end {
            pass.reverse();
        }
        let mut order = pass.clone();
        for _ in 0..later_passes {
            if direction.turns_round {
                pass.reverse();
            }
            order.extend(&pass[skipped..]);
        }
        let playback = match repeat {
            0 if direction.turns_round => Playback::PingPong,
            0 => Playback::Loop,
            _ => Playback::Once,
        };
        self.insert(name, Sequence { order, playback })
    }

    pub fn finish(self, frames: &[SheetFrame]) -> BTreeMap<String, Clip> {
        let finish = |Sequence { order, playback }| {
            let steps = order.iter().map(|&index| (frames[index].image, frames[index].duration));
            let first = &frames[order[0]];
            Clip {
                animation: Animation::timed(steps).with_playback(playback),
                image: first.image,
                anchor: first.anchor,
            }
        };
        self.by_name.into_iter().map(|(name, sequence)| (name, finish(sequence))).collect()
    }

    fn spend(&mut self, name: &str, steps: usize) -> Result<(), Fault> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > STEP_LIMIT {
            let name = quoted(name);
            return Err(Fault::Limit(format!("{name} takes the clips past {STEP_LIMIT} frames in all, with repeats")));
        }
        Ok(())
    }

    /// Adds a clip. Several files of a multipack may list the same clip, so a repeated name is an error only if the
    /// clips differ.
    fn insert(&mut self, name: &str, clip: Sequence) -> Result<(), Fault> {
        if self.by_name.get(name).is_some_and(|first| *first != clip) {
            return Err(format!("a second clip named {} is left out; rename it", quoted(name)).into());
        }
        self.by_name.insert(name.into(), clip);
        Ok(())
    }
}
