//! The registry of emotes: pictures that comments show in place of certain words.

use std::ops::Range;

use foldhash::HashMap;
use multiplane_core::comment::Emote;

#[derive(Default)]
pub(crate) struct Emotes {
    /// Every emote ever added. No emote is removed, because the glyph cache refers to emotes by their indices here.
    all: Vec<Emote>,
    by_name: HashMap<String, u32>,
}

impl Emotes {
    /// Registers an emote. An emote that is empty, unnamed, or whose pixels do not match its size is ignored.
    pub fn add(&mut self, emote: Emote) {
        let bytes = u64::from(emote.size[0]) * u64::from(emote.size[1]) * 4;
        let is_whole = !emote.frames.is_empty() && emote.frames.iter().all(|(pixels, _)| pixels.len() as u64 == bytes);
        if is_whole && bytes > 0 && !emote.name.is_empty() {
            self.by_name.insert(emote.name.clone(), self.all.len() as u32);
            self.all.push(emote);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn get(&self, index: u32) -> &Emote {
        &self.all[index as usize]
    }

    pub fn find_in(&self, line: &str) -> Vec<(Range<usize>, u32)> {
        if self.all.is_empty() { Vec::new() } else { Emote::find_in(line, |name| self.by_name.get(name).copied()) }
    }

    /// Returns the index of the emote's frame that shows at `time`, and the range of time during which that frame
    /// shows.
    pub fn frame_at(&self, index: u32, time: f64) -> (u32, Range<f64>) {
        let frames = &self.get(index).frames;
        let length: f64 = frames.iter().map(|(_, seconds)| seconds).sum();
        if frames.len() > 1 && length > 0.0 {
            let mut start = (time / length).floor() * length;
            for ((_, seconds), frame) in frames.iter().zip(0..) {
                if time < start + seconds {
                    return (frame, start.min(time)..start + seconds);
                }
                start += seconds;
            }
            // Rounding has put the time at the very end of the animation's loop, so the first frame is next.
            return (0, time..time.next_up());
        }
        (0, f64::NEG_INFINITY..f64::INFINITY)
    }
}
