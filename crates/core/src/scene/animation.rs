use std::sync::Arc;

use crate::{
    math::{ROUNDER, finite_or, positive_or},
    scene::Image,
};

/// A clock that sums sixtieths falls a hair short of a frame's start, which would make the rhythm uneven.
const CLOCK_ERROR: f64 = 1e-7;

/// What an [`Animation`] does after its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// Starts again.
    #[default]
    Loop,
    /// Holds the last frame.
    Once,
    /// Plays backward to the first frame, then forward again.
    PingPong,
}

/// Images that a [`Sprite`](crate::Sprite) shows in turn.
///
/// The frame is worked out from [`Stage::time`](crate::Stage::time) when the sprite is drawn, so an animation out of
/// view costs nothing. Clones share their frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// Each image with the time at which it ends.
    pub(super) frames: Arc<[(Image, f64)]>,
    /// Frames a second, or 0 if their lengths differ.
    rate: f64,
    /// What follows the last frame.
    pub playback: Playback,
    /// The stage's time at the start of the first frame. Set it to the present time to restart.
    pub start: f64,
}

impl Animation {
    /// Frames of equal length, this many a second.
    pub fn new(frames: impl IntoIterator<Item = Image>, frames_per_second: f64) -> Self {
        let rate = positive_or(frames_per_second, 0.0);
        Self::ending_at(frames.into_iter().zip(1u32..).map(|(image, count)| (image, f64::from(count) / rate)))
    }

    /// Frames that each last their own number of seconds.
    pub fn timed(frames: impl IntoIterator<Item = (Image, f64)>) -> Self {
        Self::ending_at(frames.into_iter().scan(0.0, |end, (image, seconds)| {
            *end += positive_or(seconds, 0.0);
            Some((image, *end))
        }))
    }

    builders! {
        with_playback => playback: Playback,
        with_start => start: f64,
    }

    /// The seconds that one pass through the frames takes.
    pub fn duration(&self) -> f64 {
        self.frames.last().map_or(0.0, |&(_, end)| end)
    }

    /// The same, a little faster or slower, so that it goes round a whole number of times in `seconds`.
    #[must_use]
    pub fn fitted_to(&self, seconds: f64) -> Self {
        let cycle = self.cycle();
        let stretch = positive_or(seconds / ((seconds / cycle).round().max(1.0) * cycle), 1.0);
        let stretched = Self::ending_at(self.frames.iter().map(|&(image, end)| (image, end * stretch)));
        if self.playback == Playback::Once {
            self.clone()
        } else {
            Self { playback: self.playback, start: self.start, ..stretched }
        }
    }

    /// Switches to a clip, from its first frame at `time` on the stage's clock. If that clip is playing already, it plays
    /// on, so call this on every step with the clip that should show. Returns whether it switched.
    pub fn play(&mut self, clip: &Self, time: f64) -> bool {
        let is_playing = self.playback == clip.playback && Arc::ptr_eq(&self.frames, &clip.frames);
        if !is_playing {
            *self = clip.clone().with_start(time);
        }
        !is_playing
    }

    /// Whether it plays [once](Playback::Once), and its last frame has had its time.
    pub fn has_ended(&self, time: f64) -> bool {
        self.playback == Playback::Once && time - self.start + CLOCK_ERROR >= self.duration()
    }

    /// The image to show at a time on the stage's clock, or `None` if there are no frames.
    pub fn frame_at(&self, time: f64) -> Option<Image> {
        self.image_at(time).copied()
    }

    #[inline(always)]
    pub(crate) fn image_at(&self, time: f64) -> Option<&Image> {
        let elapsed = time - self.start + CLOCK_ERROR;
        // Most animations loop evenly, and then the number of frames that have passed tells which one shows.
        let passed = elapsed * self.rate;
        if self.playback == Playback::Loop && passed > 0.0 && passed < 4e9 {
            let passed = (passed - 0.5 + ROUNDER).to_bits() as u32;
            return self.frames.get(passed.checked_rem(self.frames.len() as u32)? as usize).map(|(image, _)| image);
        }
        self.search(elapsed)
    }

    fn search(&self, elapsed: f64) -> Option<&Image> {
        let duration = self.duration();
        let within = match (self.playback, &*self.frames) {
            (Playback::Once, _) => elapsed,
            (Playback::PingPong, [_, .., (_, last_starts), _]) => {
                let within = remainder(elapsed, self.cycle());
                if within < duration { within } else { last_starts - (within - duration) }
            }
            _ => remainder(elapsed, duration),
        };
        let index = self.frames.partition_point(|&(_, end)| end <= finite_or(within, 0.0));
        self.frames.get(index).or(self.frames.last()).map(|(image, _)| image)
    }

    /// The seconds after which it repeats.
    fn cycle(&self) -> f64 {
        match (self.playback, &*self.frames) {
            // The way back leaves out both end frames, so that neither shows twice in a row.
            (Playback::PingPong, [(_, first_ends), .., (_, last_starts), _]) => {
                self.duration() + last_starts - first_ends
            }
            _ => self.duration(),
        }
    }

    fn ending_at(frames: impl Iterator<Item = (Image, f64)>) -> Self {
        let frames: Arc<[(Image, f64)]> = frames.collect();
        let rate = frames.last().map_or(0.0, |&(_, end)| frames.len() as f64 / end);
        let is_even = frames.iter().zip(1u32..).all(|(&(_, end), count)| (end * rate - f64::from(count)).abs() < 1e-9);
        Self { frames, rate: if is_even { rate } else { 0.0 }, playback: Playback::Loop, start: 0.0 }
    }
}

/// As `rem_euclid`, which takes longer than all the rest of drawing a sprite.
#[inline(always)]
fn remainder(elapsed: f64, period: f64) -> f64 {
    let within = elapsed - (elapsed / period - 0.5 + ROUNDER - ROUNDER) * period;
    if (0.0..period).contains(&within) { within } else { elapsed.rem_euclid(period) }
}
