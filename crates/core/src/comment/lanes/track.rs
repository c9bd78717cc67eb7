//! The display's height, cut into lanes for one size of text.
//!
//! Each size has a track of its own, and all tracks cover the same area. A flight is entered in every lane of every
//! track that it passes through, so a search at one size reads only that size's lanes.

use std::ops::Range;

use crate::comment::Flight;

/// Two comments that are exactly a gap apart do not clash, however the arithmetic rounds.
pub(super) const SLACK_SECONDS: f64 = 1e-9;
/// A length within this part of a lane of a lane's edge counts as on the edge.
const SLACK_LANES: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub lane_height: f64,
    lanes: Vec<Lane>,
}

#[derive(Clone, Debug)]
struct Lane {
    /// In order of their starts. Expired occupants stay until the next one comes, since they clash with nothing.
    occupants: Vec<Occupant>,
    /// The latest expiry of any occupant.
    busy_until: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occupant {
    /// The comment's key among the placed comments.
    pub key: u64,
    pub flight: Flight,
    /// When the comment has finished and no longer blocks its lanes.
    pub expiry: f64,
}

impl Track {
    /// As many lanes as fit in `height`, and at least one.
    pub fn new(lane_height: f64, height: f64) -> Self {
        const LANE_LIMIT: f64 = 4096.0;
        let count = (height / lane_height + SLACK_LANES).clamp(1.0, LANE_LIMIT) as usize;
        Self { lane_height, lanes: vec![Lane { occupants: Vec::new(), busy_until: f64::NEG_INFINITY }; count] }
    }

    pub fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    /// The height of all the lanes.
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

    /// The lanes that a band overlaps. The band is measured from the top of the first lane.
    pub fn lanes_across(&self, band: &Range<f64>) -> Range<usize> {
        let first = (band.start / self.lane_height + SLACK_LANES) as usize;
        let end = ((band.end / self.lane_height - SLACK_LANES).ceil() as usize).min(self.lanes.len());
        first.min(end)..end
    }

    /// Enters a flight in the lanes that `band` overlaps.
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

    /// The least of `delays`, the last included, with which `flight` stays `gap` away from all others in `lanes`.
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
    /// Whether the next occupant would make the list grow, which is the moment to look for expired ones in all of it.
    fn is_full(&self) -> bool {
        self.occupants.len() == self.occupants.capacity()
    }
}

/// The first delay from `delay` on with which `flight` does not clash with `other`.
#[inline]
pub(super) fn delay_to_avoid(flight: &Flight, other: &Flight, gap: f64, delay: f64) -> f64 {
    let [first, last] = flight.clashing_delays(other, gap);
    if first < delay && delay < last - SLACK_SECONDS { last } else { delay }
}
