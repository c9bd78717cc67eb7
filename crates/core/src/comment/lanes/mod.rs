//! Assigns comments to lanes, the horizontal rows of a display. The result depends only on the comments that were
//! offered, never on when frames were drawn. `offer.rs` is the entry point.

mod avoid;
mod carry;
mod corners;
mod crowding;
mod fairness;
mod flood;
mod offer;
mod ordinary;
mod search;
mod track;

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BinaryHeap, HashMap, VecDeque},
    ops::Range,
};

use oorandom::Rand32;

use self::{
    crowding::Crowding,
    flood::Flood,
    track::{Occupant, Track},
};
use super::merge_key::MergeKey;
use crate::{
    comment::{CommentKind, CommentMode, CommentSettings, Flight, Overflow, PlacedComment},
    math::positive_or,
};

/// A comment's own duration is clamped between these numbers of seconds, so that its speed is never infinite or zero.
const SHORTEST_DURATION: f64 = 0.01;
const LONGEST_DURATION: f64 = 1e6;

/// The lanes of one display, with the comments that have been placed in them.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    pub settings: CommentSettings,
    /// The factor for a comment's own duration. The times in `settings` have been multiplied by the factor already.
    pace: f64,
    width: f64,
    height: f64,
    top: f64,
    avoids_any: bool,
    /// The display's lanes, divided once for each size of text, largest first.
    tracks: Vec<Track>,
    /// For each full-size lane, the times when its last paid card and its last gift end.
    corners_free_at: Vec<[f64; 2]>,
    /// The comments that have a place, by keys that count up in the order of placing.
    pub placed: BTreeMap<u64, PlacedComment>,
    /// For each text, the key in `placed` of the latest comment that repeats can be merged into.
    mergeable: HashMap<MergeKey, u64>,
    next_key: u64,
    /// The expiry times of the placed comments, with the earliest on top.
    expiries: BinaryHeap<Expiry>,
    random: Rand32,
    /// For each recent comment, the fraction of a crossing for which it blocks its lane. Wider comments block longer.
    recent_needs: VecDeque<f64>,
    /// The last time that a comment found every lane taken, while lanes were being shared fairly.
    last_full_at: Option<f64>,
    flood: Flood,
    /// The summed area of the positioned comments in `placed`, in square pixels.
    art_area: f64,
    crowding: Crowding,
    /// The time of the last comment that was offered.
    pub now: f64,
    /// The ids of the comments that the last call to `offer` or `carry_over` evicted.
    pub evicted: Vec<u64>,
}

struct Place {
    /// The y range of the lanes that the comment takes, in pixels from the top of the first lane.
    band: Range<f64>,
    flight: Flight,
    scale: f64,
}

/// The time when the placed comment with this key can be forgotten. The ordering is reversed, so that a `BinaryHeap`
/// pops the earliest first.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Expiry {
    time: f64,
    key: u64,
}

impl Lanes {
    /// Creates empty lanes for a display of this size. `settings` must come from `CommentSettings::resolved` with the
    /// same `pace`.
    pub fn new(settings: CommentSettings, pace: f64, size: [f64; 2]) -> Self {
        let [width, height] = size.map(|side| positive_or(side, 0.0));
        let asked_height = settings.lanes.map_or(height, |lanes| f64::from(lanes) * settings.line_height);
        let full_size = Track::new(settings.line_height, height.min(asked_height));
        let used_height = full_size.height();
        Self {
            settings,
            pace,
            width,
            height,
            top: (height - used_height).max(0.0) * settings.align,
            avoids_any: settings.avoided_parts().next().is_some(),
            tracks: track::lane_heights(&settings).map(|lane_height| Track::new(lane_height, used_height)).collect(),
            corners_free_at: vec![[f64::NEG_INFINITY; 2]; full_size.lane_count()],
            placed: BTreeMap::new(),
            mergeable: HashMap::new(),
            next_key: 0,
            expiries: BinaryHeap::new(),
            random: Rand32::new(if let Overflow::RandomLane(seed) = settings.overflow { seed } else { 0 }),
            recent_needs: VecDeque::new(),
            last_full_at: None,
            flood: Flood::default(),
            art_area: 0.0,
            crowding: Crowding::new(pace, settings.crossing_time),
            now: f64::NEG_INFINITY,
            evicted: Vec::new(),
        }
    }

    /// Stores a placed comment until it expires, and registers its flight in the lanes that `band` overlaps.
    fn enter(&mut self, key: u64, placed: PlacedComment, band: &Range<f64>) {
        let flight = placed.flight;
        let expiry = flight.blocks_until(self.settings.gap).max(flight.end + self.settings.linger);
        for track in &mut self.tracks {
            track.enter(Occupant { key, flight, expiry }, band, self.now);
        }
        self.expiries.push(Expiry { time: expiry, key });
        self.art_area += art_area_of(&placed);
        self.placed.insert(key, placed);
    }

    fn flight(&self, mode: CommentMode, size: [f64; 2], duration: Option<f64>) -> Flight {
        let (x, usual_seconds) = match mode {
            CommentMode::Scroll => ([self.width, -size[0]], self.settings.crossing_time),
            CommentMode::Reverse => ([-size[0], self.width], self.settings.crossing_time),
            CommentMode::Top | CommentMode::Bottom => ([(self.width - size[0]) / 2.0; 2], self.settings.pinned_time),
        };
        let seconds = match duration {
            Some(own) if own > 0.0 => (own * self.pace).clamp(SHORTEST_DURATION, LONGEST_DURATION),
            _ => usual_seconds,
        };
        Flight { start: self.now, end: self.now + seconds, x, y: 0.0, size }
    }

    fn forget_finished(&mut self) {
        while let Some(&Expiry { key, .. }) = self.expiries.peek().filter(|next| next.time <= self.now) {
            self.expiries.pop();
            self.forget(key);
        }
    }

    /// Removes a placed comment by its key, and returns the comment's id.
    fn forget(&mut self, key: u64) -> Option<u64> {
        let placed = self.placed.remove(&key)?;
        self.art_area = (self.art_area - art_area_of(&placed)).max(0.0);
        if let Some(merge_key) = MergeKey::of(&placed.comment).filter(|_| placed.mark_width > 0.0)
            && self.mergeable.get(&merge_key) == Some(&key)
        {
            self.mergeable.remove(&merge_key);
        }
        // Evicted comments leave stale entries in the heap. Pruning them bounds memory when the viewer sends a great
        // many comments.
        if self.expiries.len() > 2 * self.placed.len() + 64 {
            self.expiries.retain(|expiry| self.placed.contains_key(&expiry.key));
        }
        Some(placed.id)
    }
}

/// The area of a positioned comment's box, or 0 for any other comment.
fn art_area_of(PlacedComment { comment, flight, .. }: &PlacedComment) -> f64 {
    if let CommentKind::Positioned(_) = comment.kind { flight.size[0] * flight.size[1] } else { 0.0 }
}

impl Eq for Expiry {}

impl Ord for Expiry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.time.total_cmp(&self.time).then(other.key.cmp(&self.key))
    }
}

impl PartialOrd for Expiry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
