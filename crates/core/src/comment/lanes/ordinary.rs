//! Places a scrolling or pinned comment.
//!
//! 1. The rate at which comments are arriving gives the largest text size at which all of them would fit.
//! 2. The comment looks for room at that size, with a short wait, and then at each smaller size. At the smallest size
//!    the comment may wait as long as the settings allow.
//! 3. A pinned comment that has found no room tries again as a scrolling comment.
//! 4. [`Overflow`] says what happens to a comment that still has no place.

use super::{Lanes, Place, search::Request, track::Track};
use crate::{
    comment::{Comment, CommentMode, Overflow},
    math::positive_or,
};

/// The most seconds that a comment waits for a lane before it tries the next smaller text size.
const WAIT_BEFORE_SHRINKING: f64 = 2.0;
/// The most seconds of delay within which [`Overflow::KeepAll`] looks for a gap between other comments.
const KEEP_ALL_WAIT: f64 = 8.0;
/// The estimated fraction of the display that comments can cover. The rest is lost to the gaps that fast comments need
/// behind slow ones.
const COVERABLE: f64 = 0.6;

fn is_pinned(mode: CommentMode) -> bool {
    matches!(mode, CommentMode::Top | CommentMode::Bottom)
}

impl Lanes {
    pub(super) fn place_ordinary(&mut self, comment: &Comment, mode: CommentMode, size: [f64; 2]) -> Option<Place> {
        let smallest = self.smallest_track_for(comment);
        // A comment that is too tall ever to show must not count as traffic, or it would shrink the other comments.
        self.candidates(&self.request_on(smallest, comment, mode, size)).next()?;
        let largest = self.largest_track_for_crowd(comment, size).min(smallest);
        let mut place = self.shrink_to_fit(comment, mode, size, largest);
        if place.is_none() && is_pinned(mode) && self.settings.pinned_may_scroll {
            place = self.shrink_to_fit(comment, CommentMode::Scroll, size, largest);
        }
        place.or_else(|| self.place_overflow(comment, mode, size))
    }

    /// Adds a comment to the measured traffic, and returns the index of the largest text size at which that much
    /// traffic would fit.
    fn largest_track_for_crowd(&mut self, comment: &Comment, [width, height]: [f64; 2]) -> usize {
        // A comment that is wider than the display counts as only the display's width.
        let length = (width + self.settings.gap).min(self.width) * self.lines_of(comment, height);
        let arriving = self.crowding.count(self.now, length);
        let room_in_a_lane = COVERABLE * self.width / self.settings.crossing_time;
        let fits = |track: &Track| {
            arriving * track.lane_height / self.settings.line_height <= room_in_a_lane * track.lane_count() as f64
        };
        self.tracks.iter().position(fits).unwrap_or(self.tracks.len() - 1)
    }

    fn smallest_track_for(&self, comment: &Comment) -> usize {
        if comment.may_shrink || self.settings.overflow == Overflow::KeepAll { self.tracks.len() - 1 } else { 0 }
    }

    /// Looks for room at each text size in turn, from the track at index `largest` down to the smallest.
    fn shrink_to_fit(&mut self, comment: &Comment, mode: CommentMode, size: [f64; 2], largest: usize) -> Option<Place> {
        let smallest = self.smallest_track_for(comment);
        let max_delay = match self.settings.overflow {
            Overflow::Wait(seconds) => seconds,
            Overflow::KeepAll => KEEP_ALL_WAIT * self.pace,
            Overflow::Drop | Overflow::RandomLane(_) => 0.0,
        };
        (largest..=smallest).find_map(|track| {
            let request = self.request_on(track, comment, mode, size);
            if track == smallest && !is_pinned(mode) && self.is_fair() {
                return self.fair_place(&request);
            }
            let wait = if track == smallest { max_delay } else { max_delay.min(WAIT_BEFORE_SHRINKING * self.pace) };
            self.soonest_place(&request, self.allowed_candidates(&request), wait)
        })
    }

    fn place_overflow(&mut self, comment: &Comment, mode: CommentMode, size: [f64; 2]) -> Option<Place> {
        let smallest = self.smallest_track_for(comment);
        match self.settings.overflow {
            Overflow::KeepAll => {
                let mode = if is_pinned(mode) && self.settings.pinned_may_scroll { CommentMode::Scroll } else { mode };
                self.place_behind_all(&self.request_on(smallest, comment, mode, size))
            }
            Overflow::RandomLane(_) => {
                let request = self.request_on(smallest, comment, mode, size);
                let open: Vec<usize> =
                    self.candidates(&request).filter(|&first| self.is_open(&request, first)).collect();
                let choice = (!open.is_empty()).then(|| self.random.rand_range(0..open.len() as u32))?;
                Some(self.put_in_lanes(&request, open[choice as usize], 0.0))
            }
            Overflow::Drop | Overflow::Wait(_) => None,
        }
    }

    /// Builds a request for the lanes of one text size. Shrunk text is scaled so that each line fills one lane, so a
    /// comment in a small font shrinks less than one in a large font.
    fn request_on(&self, track: usize, comment: &Comment, mode: CommentMode, size: [f64; 2]) -> Request {
        let mut scale = match track {
            0 => 1.0,
            _ => (self.lines_of(comment, size[1]) * self.tracks[track].lane_height / size[1]).min(1.0),
        };
        if self.settings.overflow == Overflow::KeepAll && track == self.tracks.len() - 1 {
            scale = scale.min(self.tracks[track].height() / size[1]);
        }
        // A pinned comment that is made to scroll ignores its own duration, and takes the usual crossing time.
        self.request(mode, comment.duration.filter(|_| mode == comment.mode), size, track, scale)
    }

    fn lines_of(&self, comment: &Comment, height: f64) -> f64 {
        (height / (self.settings.line_height * positive_or(comment.font_scale, 1.0))).round().max(1.0)
    }

    /// Returns the lanes in which a request may start. A pinned comment keeps to its own half of the display, top or
    /// bottom. When most lanes are busy, scrolling comments avoid the outermost lanes, to leave room for pinned
    /// comments.
    pub(super) fn allowed_candidates(&self, request: &Request) -> impl ExactSizeIterator<Item = usize> + use<> {
        let track = self.track_of(request);
        let reserved = self.settings.pinned_lanes as usize;
        let candidates = self.candidates(request);
        let is_crowded = || track.busy_lanes(self.now) * 2 > track.lane_count();
        let allowed = if is_pinned(request.mode) {
            0..(track.lane_count() / 2).max(reserved).max(1)
        } else if track.lane_count() > reserved.saturating_mul(4) && is_crowded() {
            reserved..candidates.len().saturating_sub(reserved)
        } else {
            0..candidates.len()
        };
        candidates.take(allowed.end).skip(allowed.start)
    }
}
