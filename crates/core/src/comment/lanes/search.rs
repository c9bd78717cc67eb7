//! Finds the lanes in which a flight clashes with no other.

use std::ops::Range;

use super::{Lanes, Place, is_pinned};
use crate::comment::{CommentKind, CommentMode, Flight};

/// Two comments that are exactly a gap apart do not clash, however the arithmetic rounds.
const SLACK_SECONDS: f64 = 1e-9;

/// A comment that is looking for lanes.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub mode: CommentMode,
    /// As it would be with no delay, in no lane yet.
    pub flight: Flight,
    pub lanes_needed: usize,
    /// How much it has been shrunk. The gap that it keeps shrinks with it.
    pub scale: f64,
}

impl Lanes {
    pub(super) fn request(&self, mode: CommentMode, size: [f64; 2], duration: Option<f64>) -> Request {
        let lanes_needed = (size[1] / self.lane_height - 1e-6).ceil().max(1.0) as usize;
        Request { mode, flight: self.flight(mode, size, duration), lanes_needed, scale: 1.0 }
    }

    /// As [`request`](Self::request), shrunk to `scale`, or further if it is taller than all the lanes.
    pub(super) fn shrunk_request(
        &self,
        mode: CommentMode,
        size: [f64; 2],
        duration: Option<f64>,
        scale: f64,
    ) -> Request {
        let scale = scale.min(self.lanes.len() as f64 * self.lane_height / size[1]).min(1.0);
        let request = self.request(mode, size.map(|side| side * scale), duration);
        Request { scale, lanes_needed: request.lanes_needed.min(self.lanes.len()), ..request }
    }

    /// The top lane of each place that a mode may take, best first. With `reserve_lanes`, pinned comments keep near
    /// their edge, and in a crowd scrolling ones keep out of the outermost lanes.
    pub(super) fn candidates(
        &self,
        request: &Request,
        reserve_lanes: bool,
    ) -> impl ExactSizeIterator<Item = usize> + use<> {
        let (count, Request { mode, lanes_needed, .. }) = (self.lanes.len(), *request);
        let reserved = self.settings.pinned_lanes as usize;
        let places = count + 1 - lanes_needed;
        let range = if !reserve_lanes {
            0..places
        } else if is_pinned(mode) {
            // A pinned comment blocks a whole lane, so those of each edge stay within a third of them.
            0..count.div_ceil(3).max(reserved).min(places)
        } else {
            let crowded = self.lanes.iter().filter(|lane| !lane.is_empty()).count() * 2 > count;
            if crowded && count > reserved.saturating_mul(4) {
                reserved..places.saturating_sub(reserved)
            } else {
                0..places
            }
        };
        range.map(move |index| if mode == CommentMode::Bottom { places - 1 - index } else { index })
    }

    /// Of places that come free together, it takes the first.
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

    /// The least of some delays, the last included, at which the lanes from `first` are clear.
    pub(super) fn delay_until_free(&self, request: &Request, first: usize, delays: Range<f64>) -> Option<f64> {
        let mut delay = delays.start;
        loop {
            let before = delay;
            // The newest is the likeliest to be in the way, which makes turning a flood away cheap.
            for (_, other) in self.lanes[first..first + request.lanes_needed].iter().flat_map(|lane| lane.iter().rev())
            {
                delay = self.delay_to_avoid(request, other, delay);
                if delay > delays.end {
                    return None;
                }
            }
            if delay == before {
                return Some(delay);
            }
        }
    }

    /// The first delay from `delay` on at which two flights do not clash.
    fn delay_to_avoid(&self, request: &Request, other: &Flight, delay: f64) -> f64 {
        // A queue of cards can be long, and this passes over those that are gone by then with little arithmetic.
        if other.x[0] == other.x[1] && other.end <= request.flight.start + delay {
            return delay;
        }
        let [first, last] = request.flight.clashing_delays(other, self.settings.gap * request.scale);
        if first < delay && delay < last - SLACK_SECONDS { last } else { delay }
    }

    /// Takes the place where the fewest are in the way, sparing the viewer's other comments if it can.
    pub(super) fn force_place(&mut self, request: &Request) -> Place {
        let request = &Request { lanes_needed: request.lanes_needed.min(self.lanes.len()), ..*request };
        let blockers = |first: usize| {
            let in_lanes = self.lanes[first..first + request.lanes_needed].iter().flatten();
            in_lanes.filter(|(_, other)| self.delay_to_avoid(request, other, 0.0) > 0.0).map(|&(key, _)| key)
        };
        let is_spared =
            |key: &u64| self.placed[key].comment.own || matches!(self.placed[key].comment.kind, CommentKind::Paid(_));
        let first = self
            .candidates(request, false)
            .min_by_key(|&first| (blockers(first).filter(is_spared).count(), blockers(first).count()));
        let first = first.unwrap_or(0);
        let mut blockers: Vec<u64> = blockers(first).collect();
        if blockers.is_empty() && self.placed.len() >= self.settings.limit {
            // The oldest comment makes room.
            blockers.extend(self.placed.keys().next());
        }
        self.evicted.extend(blockers.iter().filter_map(|key| self.placed.remove(key)).map(|placed| placed.id));
        self.remove_stale_keys();
        self.put_in_lanes(request, first, 0.0)
    }

    /// Centres a flight in its lanes, and delays it.
    pub(super) fn put_in_lanes(
        &self,
        &Request { flight, lanes_needed, scale, .. }: &Request,
        first: usize,
        delay: f64,
    ) -> Place {
        let spare = (lanes_needed as f64 * self.lane_height - flight.size[1]).max(0.0);
        let y = self.top + first as f64 * self.lane_height + (spare / 2.0).floor();
        let flight = Flight { start: flight.start + delay, end: flight.end + delay, y, ..flight };
        Place { lanes: first..first + lanes_needed, flight, scale }
    }
}
