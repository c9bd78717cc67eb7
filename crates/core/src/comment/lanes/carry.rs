//! Moves the placed comments into new lanes after a resize or a change of settings, without restarting them.
//!
//! 1. Each flight is adjusted to the change, so that its comment continues from where it was.
//! 2. The comments claim their lanes in order of [`Precedence`].
//! 3. A showing comment whose lane is gone or taken moves up or down to the nearest free lane.
//! 4. A waiting comment, a paid card or the viewer's own comment that still has no lane is placed as if just sent.
//! 5. The remaining comments are evicted.

use std::ops::Range;

use super::{Lanes, Place, corners::Corner, track::Track};
use crate::comment::{CommentKind, CommentMode, Flight, Overflow, PlacedComment};

/// Lengths that differ by less than this many pixels differ only by rounding.
const SLACK_PIXELS: f64 = 1e-6;

/// How the new lanes differ from the old lanes, after a resize or a change of settings.
struct Change {
    /// The clock's time at the change.
    time: f64,
    /// The factor by which every length grows.
    zoom: f64,
    /// The factor by which every duration grows.
    stretch: f64,
    old_top: f64,
    /// How many pixels the total height of the lanes has grown, beyond what `zoom` accounts for.
    added_height: f64,
}

/// The order in which comments claim their lanes after a resize or a change of settings, first to last.
#[derive(Clone, Copy, PartialEq)]
enum Precedence {
    /// The viewer's own comments, and the paid cards that are on screen.
    Protected,
    Scrolling,
    /// A comment that stands still. The change has moved it sideways already, so it gives way to scrolling comments.
    Standing,
    Waiting,
}

struct Carried {
    key: u64,
    placed: PlacedComment,
    precedence: Precedence,
}

impl Change {
    fn between(old: &Lanes, new: &Lanes, time: f64) -> Self {
        let zoom = new.settings.scale / old.settings.scale;
        // A crossing time that has changed in step with the width gives the same speed.
        let slowdown = new.settings.crossing_time / old.settings.crossing_time;
        let stretch = if slowdown == 1.0 { 1.0 } else { slowdown * old.width * zoom / new.width };
        let added_height = new.tracks[0].height() - old.tracks[0].height() * zoom;
        Self { time, zoom, stretch, old_top: old.top, added_height }
    }
}

impl Lanes {
    /// Whether any comment has been placed, and both the old and the new display size are non-empty.
    pub fn can_carry_over_to(&self, [width, height]: [f64; 2]) -> bool {
        self.next_key > 0 && [self.width, self.height, width, height].iter().all(|&side| side > 0.0)
    }

    /// Fills these new lanes with the comments of `old` as they are at `time`. The ids of comments that find no room
    /// are added to `evicted`.
    pub fn carry_over(&mut self, old: Self, time: f64) {
        let change = Change::between(&old, self, time);
        self.now = old.now.max(time);
        self.next_key = old.next_key;
        self.mergeable = old.mergeable;
        self.random = old.random;
        self.recent_needs = old.recent_needs;
        self.last_full_at = old.last_full_at;

        let mut groups: [Vec<Carried>; 4] = Default::default();
        for (key, placed) in old.placed {
            if let Some(carried) = self.fit(key, placed, &change) {
                groups[carried.precedence as usize].push(carried);
            }
        }
        let [protected, scrolling, standing, waiting] = groups;
        let mut unplaced = Vec::new();
        for round in [[protected, Vec::new()], [scrolling, standing], [waiting, Vec::new()]] {
            let mut misfits = Vec::new();
            for carried in round.into_iter().flatten() {
                misfits.extend(self.keep_in_lane(carried, &change));
            }
            for carried in misfits {
                unplaced.extend(self.move_to_free_lane(carried, time));
            }
        }
        for carried in unplaced {
            self.place_again_or_evict(carried);
        }

        self.mergeable.retain(|_, key| self.placed.contains_key(key));
        // The traffic statistics are copied last, so that a comment which was placed again is not counted twice.
        self.crowding = self.crowding.with_rate_of(old.crowding, change.zoom);
        self.flood = old.flood;
    }

    /// Adjusts a comment's flight to the change, and returns the comment if it needs a lane.
    fn fit(&mut self, key: u64, mut placed: PlacedComment, change: &Change) -> Option<Carried> {
        let Flight { start, end, .. } = placed.flight;
        if let CommentKind::Positioned(art) = &placed.comment.kind {
            let place = self.place_art(art, placed.comment.size)?;
            placed.flight = Flight { start, end, ..place.flight };
            placed.scale = place.scale;
        } else if end > change.time {
            placed.flight = self.fitted_flight(&placed, change);
            placed.mark_width *= change.zoom;
            if !placed.flight.is_sound() {
                self.evicted.push(placed.id);
                return None;
            }
            if placed.flight.end > change.time {
                let is_showing = start <= change.time;
                let is_card = matches!(placed.comment.kind, CommentKind::Paid(_));
                let precedence = match is_showing {
                    _ if placed.comment.own => Precedence::Protected,
                    true if is_card => Precedence::Protected,
                    true if placed.flight.is_standing() => Precedence::Standing,
                    true => Precedence::Scrolling,
                    false => Precedence::Waiting,
                };
                return Some(Carried { key, placed, precedence });
            }
        }
        self.enter(key, placed, &(0.0..0.0));
        None
    }

    fn fitted_flight(&self, PlacedComment { flight, comment, .. }: &PlacedComment, change: &Change) -> Flight {
        let Change { time, zoom, stretch, .. } = *change;
        let size = flight.size.map(|side| side * zoom);
        let y = self.top + (flight.y - change.old_top) * zoom;
        if flight.is_standing() {
            let corner = Corner::of(&comment.kind);
            let left = corner.map_or((self.width - size[0]) / 2.0, |corner| self.left_in_corner(corner, size[0]));
            let is_at_bottom = corner.is_some() || comment.mode == CommentMode::Bottom;
            let y = if is_at_bottom { y + change.added_height } else { y };
            let [start, end] = [flight.start, flight.end].map(|moment| time + (moment - time) * stretch);
            return Flight { start, end, x: [left; 2], y, size };
        }
        // The path is lengthened or cut to run from edge to edge, because the collision test assumes such paths.
        let left = flight.rect_at(time).min[0] * zoom;
        let velocity = flight.velocity() * zoom / stretch;
        let x = if velocity < 0.0 { [self.width, -size[0]] } else { [-size[0], self.width] };
        let [start, end] = x.map(|edge| time + (edge - left) / velocity);
        Flight { start, end, x, y, size }
    }

    /// Keeps a comment in its current lane. Returns the comment if that lane is gone or taken.
    fn keep_in_lane(&mut self, carried: Carried, change: &Change) -> Option<Carried> {
        let band = self.band_of(&carried.placed.flight);
        let has_lane = change.added_height > -SLACK_PIXELS
            || (band.start > -SLACK_PIXELS && band.end < self.tracks[0].height() + SLACK_PIXELS);
        let may_overlap = matches!(self.settings.overflow, Overflow::RandomLane(_));
        let is_free = may_overlap || self.is_clear(&carried.placed.flight, change.time);
        if !has_lane || !is_free || self.trespasses(&carried.placed.flight) || self.is_too_wide(&carried.placed) {
            return Some(carried);
        }
        self.settle(carried);
        None
    }

    /// Moves a comment up or down to the nearest free lane. Returns the comment if it is not on screen yet, is too
    /// wide, or finds no free lane.
    fn move_to_free_lane(&mut self, mut carried: Carried, time: f64) -> Option<Carried> {
        if carried.precedence == Precedence::Waiting || self.is_too_wide(&carried.placed) {
            return Some(carried);
        }
        let flight = carried.placed.flight;
        let height_taken = |track: &&Track| track.lanes_for(flight.size[1]) as f64 * track.lane_height;
        let snuggest = self.tracks.iter().min_by(|a, b| height_taken(a).total_cmp(&height_taken(b)));
        let track = snuggest.unwrap_or(&self.tracks[0]);
        let margin = ((height_taken(&track) - flight.size[1]).max(0.0) / 2.0).floor();
        let places = (track.lane_count() + 1).saturating_sub(track.lanes_for(flight.size[1]));
        let tops = (0..places).map(|lane| self.top + lane as f64 * track.lane_height + margin);
        let free_tops =
            tops.filter(|&y| self.is_clear(&Flight { y, ..flight }, time) && !self.trespasses(&Flight { y, ..flight }));
        let Some(y) = free_tops.min_by(|a, b| (a - flight.y).abs().total_cmp(&(b - flight.y).abs())) else {
            return Some(carried);
        };
        carried.placed.flight.y = y;
        self.settle(carried);
        None
    }

    fn place_again_or_evict(&mut self, Carried { key, mut placed, precedence }: Carried) {
        let mark_width = placed.mark_width / placed.scale;
        let place = match precedence {
            Precedence::Protected | Precedence::Waiting => self.find_place(&placed.comment, mark_width),
            Precedence::Scrolling | Precedence::Standing => None,
        };
        let Some(Place { band, flight, scale }) = place else {
            self.evicted.push(placed.id);
            return;
        };
        placed.flight = flight;
        placed.mark_width = mark_width * scale;
        placed.scale = scale;
        self.enter(key, placed, &band);
    }

    fn settle(&mut self, Carried { key, placed, .. }: Carried) {
        let band = self.band_of(&placed.flight);
        if let Some(corner) = Corner::of(&placed.comment.kind).filter(|_| placed.flight.is_standing()) {
            self.hold_corner(corner, self.tracks[0].lanes_across(&band), placed.flight.end);
        }
        self.enter(key, placed, &band);
    }

    /// Whether a flight overlaps no other flight from `time` on. Comments from an earlier layout need not line up with
    /// the new lanes, so their boxes are compared.
    fn is_clear(&self, flight: &Flight, time: f64) -> bool {
        let track = &self.tracks[0];
        !track.occupants(track.lanes_across(&self.band_of(flight))).any(|other| flight.meets(&other.flight, time))
    }

    /// Whether a paid card or a gift is wider than the display, and so would be cut off.
    fn is_too_wide(&self, PlacedComment { comment, flight, .. }: &PlacedComment) -> bool {
        Corner::of(&comment.kind).is_some() && flight.is_standing() && flight.size[0] > self.width
    }

    fn band_of(&self, flight: &Flight) -> Range<f64> {
        flight.y - self.top..flight.y - self.top + flight.size[1]
    }
}
