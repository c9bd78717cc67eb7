//! Finds lanes in which a new comment would collide with no other comment.

use std::ops::Range;

use super::{
    Lanes, Place,
    track::{SLACK_SECONDS, Track, delay_to_avoid},
};
use crate::comment::{CommentKind, CommentMode, Flight};

/// A comment's request for lanes, at one text size.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub mode: CommentMode,
    /// The comment's path with no delay, and with its y not yet chosen.
    pub flight: Flight,
    /// The index of the set of lanes to search, one set for each text size. Index 0 is for full-size text.
    pub track: usize,
    pub lanes_needed: usize,
    /// The factor by which the comment has been shrunk. The gap to other comments shrinks by the same factor.
    pub scale: f64,
}

impl Request {
    fn lanes_from(&self, first: usize) -> Range<usize> {
        first..first + self.lanes_needed
    }
}

impl Lanes {
    /// Builds a request for lanes for a comment whose box is `size` times `scale`.
    pub(super) fn request(
        &self,
        mode: CommentMode,
        duration: Option<f64>,
        size: [f64; 2],
        track: usize,
        scale: f64,
    ) -> Request {
        let size = size.map(|side| side * scale);
        let lanes_needed = self.tracks[track].lanes_for(size[1]);
        Request { mode, flight: self.flight(mode, size, duration), track, lanes_needed, scale }
    }

    /// Returns the top lane of each place that a request could take, from the top down, or from the bottom up for a
    /// bottom comment. There are no places if the comment is taller than all the lanes together.
    pub(super) fn candidates(&self, request: &Request) -> impl ExactSizeIterator<Item = usize> + use<> {
        let places = (self.track_of(request).lane_count() + 1).saturating_sub(request.lanes_needed);
        let is_bottom = request.mode == CommentMode::Bottom;
        (0..places).map(move |index| if is_bottom { places - 1 - index } else { index })
    }

    /// Returns the place that comes free soonest, within `max_delay` seconds. The earlier candidate wins a tie.
    pub(super) fn soonest_place(
        &self,
        request: &Request,
        candidates: impl Iterator<Item = usize>,
        max_delay: f64,
    ) -> Option<Place> {
        let mut best: Option<(usize, f64)> = None;
        for first in candidates {
            let longest = best.map_or(max_delay, |(_, delay)| delay - SLACK_SECONDS);
            if let Some(delay) = self.delay_until_free(request, first, 0.0..longest) {
                best = Some((first, delay));
                if delay == 0.0 {
                    break;
                }
            }
        }
        best.map(|(first, delay)| self.put_in_lanes(request, first, delay))
    }

    /// Returns the shortest delay in `delays`, end included, after which the lanes from index `first` are clear.
    pub(super) fn delay_until_free(&self, request: &Request, first: usize, delays: Range<f64>) -> Option<f64> {
        if !self.is_open(request, first) {
            return None;
        }
        let lanes = request.lanes_from(first);
        self.track_of(request).delay_until_free(&request.flight, self.gap_of(request), lanes, delays)
    }

    /// Returns the place at the back of the lane with the shortest queue. Queues may be long, so gaps within them are
    /// not searched.
    pub(super) fn place_behind_all(&self, request: &Request) -> Option<Place> {
        let track = self.track_of(request);
        let open = self.candidates(request).filter(|&first| self.is_open(request, first));
        let first = open.min_by(|&a, &b| track.last_start(a).total_cmp(&track.last_start(b)))?;
        let others = track.occupants(request.lanes_from(first));
        let clashes = others.map(|other| request.flight.clashing_delays(&other.flight, self.gap_of(request)));
        let delay = clashes.filter(|[from, to]| from < to).map(|[_, to]| to).fold(0.0, f64::max);
        Some(self.put_in_lanes(request, first, delay))
    }

    /// Places a comment at once, and evicts the comments in its way. The chosen lanes are those that evict the fewest
    /// paid cards and viewer's own comments, and then the fewest comments in all.
    pub(super) fn force_place(&mut self, request: &Request) -> Place {
        let track = self.track_of(request);
        let request = &Request { lanes_needed: request.lanes_needed.min(track.lane_count()), ..*request };
        let blockers = |first: usize| {
            let others = track.occupants(request.lanes_from(first)).filter(|other| other.expiry > self.now);
            let clashes = |other: &Flight| delay_to_avoid(&request.flight, other, self.gap_of(request), 0.0) > 0.0;
            others.filter(move |other| clashes(&other.flight)).map(|other| other.key)
        };
        let is_spared =
            |key: &u64| self.placed[key].comment.own || matches!(self.placed[key].comment.kind, CommentKind::Paid(_));
        let harm = |&first: &usize| {
            (!self.is_open(request, first), blockers(first).filter(is_spared).count(), blockers(first).count())
        };
        let first = self.candidates(request).min_by_key(harm).unwrap_or(0);
        let mut blockers: Vec<u64> = blockers(first).collect();
        if blockers.is_empty() && self.placed.len() >= self.settings.limit {
            // The display holds as many comments as `limit` allows, so the oldest comment is evicted.
            blockers.extend(self.placed.keys().next());
        }
        for &key in &blockers {
            let evicted = self.forget(key);
            self.evicted.extend(evicted);
        }
        self.tracks.iter_mut().for_each(|track| track.remove(&blockers));
        self.put_in_lanes(request, first, 0.0)
    }

    /// Builds the place for a request: centred vertically in the lanes from index `first`, and starting `delay` seconds
    /// late.
    pub(super) fn put_in_lanes(&self, request: &Request, first: usize, delay: f64) -> Place {
        let Request { flight, lanes_needed, scale, .. } = *request;
        let lane_height = self.track_of(request).lane_height;
        let band = first as f64 * lane_height..(first + lanes_needed) as f64 * lane_height;
        let spare = (lanes_needed as f64 * lane_height - flight.size[1]).max(0.0);
        let y = self.top + band.start + (spare / 2.0).floor();
        Place { band, flight: Flight { start: flight.start + delay, end: flight.end + delay, y, ..flight }, scale }
    }

    pub(super) fn track_of(&self, request: &Request) -> &Track {
        &self.tracks[request.track]
    }

    fn gap_of(&self, request: &Request) -> f64 {
        self.settings.gap * request.scale
    }
}
