//! A track: the display's height, divided into lanes for one size of text.
//!
//! Each text size has its own track, and all tracks cover the same area. A flight is registered in every lane of every
//! track that it passes through, so a search at one size reads only that size's lanes.

use std::ops::Range;

use crate::comment::{CommentSettings, Flight, Overflow};

/// A tolerance for rounding error, so that two comments that are exactly one gap apart never count as colliding.
pub(super) const SLACK_SECONDS: f64 = 1e-9;
/// A tolerance for rounding error: a y within this fraction of a lane from a lane's edge counts as on the edge.
const SLACK_LANES: f64 = 1e-6;
/// The smallest lane height that text is shrunk to, in logical pixels. Smaller text would be unreadable.
const LOWEST_LANE: f64 = 8.0;
/// Each text size is at least this fraction of the next larger size. Sizes are few, since each needs its own glyphs.
const SIZE_STEP: f64 = 0.74;
const MOST_STEPS: f64 = 7.0;

/// Returns the lane height for each size of text, largest first.
pub(super) fn lane_heights(settings: &CommentSettings) -> impl Iterator<Item = f64> {
    let full = settings.line_height;
    let lowest = match settings.overflow {
        Overflow::KeepAll => LOWEST_LANE,
        _ => settings.min_line_height.unwrap_or(full).max(LOWEST_LANE),
    };
    let steps = (lowest / full).log(SIZE_STEP).ceil().clamp(0.0, MOST_STEPS) as u32;
    (0..=steps).map(move |step| match step {
        0 => full,
        _ if step == steps => lowest,
        _ => (full * (lowest / full).powf(f64::from(step) / f64::from(steps))).round(),
    })
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub lane_height: f64,
    lanes: Vec<Lane>,
}

#[derive(Clone, Debug)]
struct Lane {
    /// The comments in the lane, by start time. Expired comments collide with nothing, so they are removed only when a
    /// new comment enters.
    occupants: Vec<Occupant>,
    /// The time when the last comment in the lane expires.
    busy_until: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occupant {
    /// The comment's key among the placed comments.
    pub key: u64,
    pub flight: Flight,
    /// The time when the comment has finished and no longer blocks its lanes.
    pub expiry: f64,
}

impl Track {
    /// Creates a track with as many lanes as fit in `height`, and at least one.
    pub fn new(lane_height: f64, height: f64) -> Self {
        const LANE_LIMIT: f64 = 4096.0;
        let count = (height / lane_height + SLACK_LANES).clamp(1.0, LANE_LIMIT) as usize;
        Self { lane_height, lanes: vec![Lane { occupants: Vec::new(), busy_until: f64::NEG_INFINITY }; count] }
    }

    pub fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    /// Returns the total height of the lanes, in pixels.
    pub fn height(&self) -> f64 {
        self.lanes.len() as f64 * self.lane_height
    }

    /// How many lanes a box of this height takes.
    pub fn lanes_for(&self, height: f64) -> usize {
        (height / self.lane_height - SLACK_LANES).ceil().max(1.0) as usize
    }

    pub fn busy_lanes(&self, now: f64) -> usize {
        self.lanes.iter().filter(|lane| lane.busy_until > now).count()
    }

    /// The start of the last flight that is queued in a lane.
    pub fn last_start(&self, lane: usize) -> f64 {
        self.lanes[lane].occupants.last().map_or(f64::NEG_INFINITY, |last| last.flight.start)
    }

    pub fn occupants(&self, lanes: Range<usize>) -> impl Iterator<Item = &Occupant> {
        self.lanes[lanes].iter().flat_map(|lane| &lane.occupants)
    }

    /// Returns the indices of the lanes that `band` overlaps. The band is a y range from the top of the first lane.
    pub fn lanes_across(&self, band: &Range<f64>) -> Range<usize> {
        let first = (band.start / self.lane_height + SLACK_LANES) as usize;
        let end = ((band.end / self.lane_height - SLACK_LANES).ceil() as usize).min(self.lanes.len());
        first.min(end)..end
    }

    /// Registers a comment in the lanes that the y range `band` overlaps.
    pub fn enter(&mut self, occupant: Occupant, band: &Range<f64>, now: f64) {
        let lanes = self.lanes_across(band);
        for lane in &mut self.lanes[lanes] {
            if lane.occupants.first().is_some_and(|oldest| oldest.expiry <= now) || lane.is_full() {
                lane.occupants.retain(|other| other.expiry > now);
            }
            let place = lane.occupants.partition_point(|other| other.flight.start <= occupant.flight.start);
            lane.occupants.insert(place, occupant);
            lane.busy_until = lane.busy_until.max(occupant.expiry);
        }
    }

    pub fn remove(&mut self, keys: &[u64]) {
        for lane in &mut self.lanes {
            lane.occupants.retain(|occupant| !keys.contains(&occupant.key));
            lane.busy_until = lane.occupants.iter().map(|occupant| occupant.expiry).fold(f64::NEG_INFINITY, f64::max);
        }
    }

    /// Returns the shortest delay in `delays`, end included, with which `flight` stays `gap` pixels away from every
    /// comment in `lanes`.
    pub fn delay_until_free(&self, flight: &Flight, gap: f64, lanes: Range<usize>, delays: Range<f64>) -> Option<f64> {
        let blocks_until = flight.blocks_until(gap);
        let mut delay = delays.start;
        loop {
            let before = delay;
            for lane in &self.lanes[lanes.clone()] {
                for other in &lane.occupants {
                    if other.flight.start >= blocks_until + delay {
                        break;
                    }
                    if other.expiry > flight.start + delay {
                        delay = delay_to_avoid(flight, &other.flight, gap, delay);
                    }
                    if delay > delays.end {
                        return None;
                    }
                }
            }
            if delay == before {
                return Some(delay);
            }
        }
    }
}

impl Lane {
    /// Whether one more occupant would reallocate the list. Expired occupants are pruned at that point.
    fn is_full(&self) -> bool {
        self.occupants.len() == self.occupants.capacity()
    }
}

/// Returns the shortest delay, of at least `delay`, with which `flight` does not collide with `other`.
#[inline]
pub(super) fn delay_to_avoid(flight: &Flight, other: &Flight, gap: f64, delay: f64) -> f64 {
    let [first, last] = flight.clashing_delays(other, gap);
    if first < delay && delay < last - SLACK_SECONDS { last } else { delay }
}
