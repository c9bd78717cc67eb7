use std::sync::Arc;

use crate::{
    math::{ROUNDER, finite_or, positive_or},
    scene::Image,
};

/// Seconds added to the elapsed time. A clock that sums steps of 1/60 s falls just short of a frame's start through
/// rounding, which would make the animation uneven.
const CLOCK_ERROR: f64 = 1e-7;

/// What an [`Animation`] does after its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// The animation starts again from its first frame.
    #[default]
    Loop,
    /// The animation stops, and keeps showing its last frame.
    Once,
    /// The animation plays backward to its first frame, then forward again.
    PingPong,
}

/// A frame-by-frame animation: images that a [`Sprite`](crate::Sprite) shows in turn.
///
/// The current frame is computed from [`Stage::time`](crate::Stage::time) when the sprite is drawn, so an animation out
/// of view costs nothing. Clones share their frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// The frames: an image, with the time at which the frame ends, in seconds from the animation's start.
    pub(super) frames: Arc<[(Image, f64)]>,
    /// The frame rate, in frames per second, or 0 if the frames differ in duration.
    rate: f64,
    /// What the animation does after its last frame.
    pub playback: Playback,
    /// The stage's time at the start of the first frame. Set `start` to the current time to restart the animation.
    pub start: f64,
}

impl Animation {
    /// Creates a looping animation with a constant frame rate.
    pub fn new(frames: impl IntoIterator<Item = Image>, frames_per_second: f64) -> Self {
        let rate = positive_or(frames_per_second, 0.0);
        Self::ending_at(frames.into_iter().zip(1u32..).map(|(image, count)| (image, f64::from(count) / rate)))
    }

    /// Creates a looping animation from pairs of an image and its duration in seconds.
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

    /// Returns the animation slightly sped up or slowed down, so that it loops a whole number of times in `seconds`. An
    /// animation that plays once is returned unchanged.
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

    /// Switches to `clip`, starting at `time` on the stage's clock, and returns whether a switch happened. A clip that
    /// is already playing is not restarted, so call this on every step with the clip that should show.
    pub fn play(&mut self, clip: &Self, time: f64) -> bool {
        let is_playing = self.playback == clip.playback && Arc::ptr_eq(&self.frames, &clip.frames);
        if !is_playing {
            *self = clip.clone().with_start(time);
        }
        !is_playing
    }

    /// Returns whether the animation plays [once](Playback::Once) and its last frame has finished by `time`.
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
        // Fast path: in a loop with a constant frame rate, the frame index is computed directly, with no search.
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

    /// Returns the seconds after which the animation repeats, including the way back for ping-pong playback.
    pub fn cycle(&self) -> f64 {
        match (self.playback, &*self.frames) {
            // Backward play skips the first and the last frame, so that neither shows twice in a row.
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

/// A faster `f64::rem_euclid`. The standard function takes longer than all the rest of drawing a sprite.
#[inline(always)]
fn remainder(elapsed: f64, period: f64) -> f64 {
    let within = elapsed - (elapsed / period - 0.5 + ROUNDER - ROUNDER) * period;
    if (0.0..period).contains(&within) { within } else { elapsed.rem_euclid(period) }
}
