//! Gives comments their places. Its state depends only on what it was offered, never on when frames were drawn.

mod carry;
mod corners;
mod crowding;
mod fairness;
mod flood;
mod ordinary;
mod search;
mod track;

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BinaryHeap, HashMap},
    ops::Range,
};

use oorandom::Rand32;

use self::{
    crowding::Crowding,
    fairness::Fairness,
    flood::Flood,
    track::{Occupant, Track},
};
use super::merge_key::MergeKey;
use crate::{
    comment::{
        Comment, CommentKind, CommentMode, CommentOutcome, CommentSettings, Flight, Overflow, PlacedComment,
        Positioning,
    },
    math::positive_or,
};

/// Each character of a ×N mark gets this part of an em.
const MARK_EMS: f64 = 0.5;
/// A gift's mark keeps room for this count.
const GIFT_REPEATS: u32 = 999;
/// A comment's own duration is reserved within these seconds, so that its speed is never infinite or zero.
const SHORTEST_DURATION: f64 = 0.01;
const LONGEST_DURATION: f64 = 1e6;

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    pub settings: CommentSettings,
    /// Multiplies a comment's own duration, as it has the times in `settings`.
    pace: f64,
    width: f64,
    height: f64,
    top: f64,
    /// One for each size of text, largest first.
    tracks: Vec<Track>,
    /// For each full-size lane, when the last card and the last gift in it end.
    corners_free_at: Vec<[f64; 2]>,
    /// In the order of placing.
    pub placed: BTreeMap<u64, PlacedComment>,
    /// The key of the latest comment that others can be merged into.
    mergeable: HashMap<MergeKey, u64>,
    next_key: u64,
    /// The placed comments, the first to be forgotten on top.
    expiries: BinaryHeap<Expiry>,
    random: Rand32,
    fairness: Fairness,
    flood: Flood,
    crowding: Crowding,
    /// The time of the last offer.
    pub now: f64,
    /// The ids that the last offer, or carrying over, evicted.
    pub evicted: Vec<u64>,
}

struct Place {
    /// The top and the bottom of the lanes that are taken, from the top of the first lane.
    band: Range<f64>,
    flight: Flight,
    scale: f64,
}

/// When the placed comment with a key can be forgotten. The earliest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Expiry {
    time: f64,
    key: u64,
}

impl Lanes {
    /// `settings` must be resolved with the same `pace`.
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
            tracks: ordinary::lane_heights(&settings).map(|lane_height| Track::new(lane_height, used_height)).collect(),
            corners_free_at: vec![[f64::NEG_INFINITY; 2]; full_size.lane_count()],
            placed: BTreeMap::new(),
            mergeable: HashMap::new(),
            next_key: 0,
            expiries: BinaryHeap::new(),
            random: Rand32::new(if let Overflow::RandomLane(seed) = settings.overflow { seed } else { 0 }),
            fairness: Fairness::default(),
            flood: Flood::default(),
            crowding: Crowding::new(pace, settings.crossing_time),
            now: f64::NEG_INFINITY,
            evicted: Vec::new(),
        }
    }

    /// Comments must come in order of time. `expected_repeats` says how much room to keep for a mark.
    pub fn offer(&mut self, id: u64, comment: &Comment, expected_repeats: u32) -> CommentOutcome {
        self.now = comment.time;
        self.evicted.clear();
        self.forget_finished();
        // With no size to keep clear, the comment would be drawn over others.
        if comment.size == [0.0; 2] {
            return CommentOutcome::Dropped;
        }
        let (merge_window, expected_repeats) = match comment.kind {
            CommentKind::Gift(_) => (f64::INFINITY, GIFT_REPEATS),
            _ => (self.settings.merge_window, expected_repeats),
        };
        let merge_key = MergeKey::of(comment).filter(|_| merge_window > 0.0);
        if let Some(earlier) = merge_key.as_ref().and_then(|key| self.merge_target(key, merge_window)) {
            earlier.fold_in(comment);
            return CommentOutcome::Merged(earlier.id);
        }
        let merge_key = merge_key.filter(|_| expected_repeats > 1);
        let mark_ems = if merge_key.is_some() { f64::from(expected_repeats.ilog10() + 2) * MARK_EMS } else { 0.0 };
        let mark_width = mark_ems * self.settings.font_size;
        let Some(Place { band, flight, scale }) = self.find_place(comment, self.full_size(comment, mark_width)) else {
            return CommentOutcome::Dropped;
        };

        let key = self.next_key;
        self.next_key += 1;
        self.mergeable.extend(merge_key.map(|merge_key| (merge_key, key)));
        let placed = PlacedComment {
            id,
            comment: comment.clone(),
            flight,
            repeats: comment.count(),
            merged: 0,
            mark_width: mark_width * scale,
            scale,
        };
        self.enter(key, placed, &band);
        CommentOutcome::Shown(flight)
    }

    /// The size of a comment's box, with its mark, before any shrinking.
    fn full_size(&self, comment: &Comment, mark_width: f64) -> [f64; 2] {
        let [width, height] = comment.size.map(|side| positive_or(side * self.settings.scale, 0.0));
        [width + mark_width, height]
    }

    /// Keeps a comment until it expires, and enters its flight in the lanes that `band` overlaps.
    fn enter(&mut self, key: u64, placed: PlacedComment, band: &Range<f64>) {
        let flight = placed.flight;
        let expiry = flight.blocks_until(self.settings.gap).max(flight.end + self.settings.linger);
        for track in &mut self.tracks {
            track.enter(Occupant { key, flight, expiry }, band, self.now);
        }
        self.expiries.push(Expiry { time: expiry, key });
        self.placed.insert(key, placed);
    }

    /// The placed comment that one which comes now can be merged into.
    fn merge_target(&mut self, key: &MergeKey, window: f64) -> Option<&mut PlacedComment> {
        let earlier = self.placed.get_mut(self.mergeable.get(key)?)?;
        (self.now - earlier.comment.time <= window && self.now < earlier.flight.end).then_some(earlier)
    }

    fn find_place(&mut self, comment: &Comment, size: [f64; 2]) -> Option<Place> {
        match &comment.kind {
            CommentKind::Paid(_) => self.place_card(size, comment.duration),
            CommentKind::Ordinary if comment.own => {
                Some(self.force_place(&self.request(comment.mode, comment.duration, size, 0, 1.0)))
            }
            _ if self.placed.len() >= self.settings.limit => None,
            CommentKind::Gift(_) => self.place_gift(comment, size),
            CommentKind::Positioned(_) if self.flood.is_on(self.now) => None,
            CommentKind::Positioned(art) => self.place_art(art, comment.size),
            CommentKind::Ordinary => {
                let place = self.place_ordinary(comment, comment.mode, size);
                self.flood.record(self.now, place.is_none());
                place
            }
        }
    }

    /// Its flight stands where it starts, and takes no lane.
    fn place_art(&self, art: &Positioning, size: [f64; 2]) -> Option<Place> {
        let [across, down] = Positioning::PLAYER;
        let (scale, [x, y]) = ((self.width / across).min(self.height / down), art.keyframes.first()?.position);
        let (x, y) = ((self.width - across * scale) / 2.0 + x * scale, (self.height - down * scale) / 2.0 + y * scale);
        let end = self.now + positive_or(art.keyframes.last()?.age, 0.0).clamp(SHORTEST_DURATION, LONGEST_DURATION);
        let flight =
            Flight { start: self.now, end, x: [x; 2], y, size: size.map(|side| positive_or(side * scale, 0.0)) };
        (x + y).is_finite().then_some(Place { band: 0.0..0.0, flight, scale })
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

    /// Takes a comment from among the placed ones, and returns its id.
    fn forget(&mut self, key: u64) -> Option<u64> {
        let placed = self.placed.remove(&key)?;
        if let Some(merge_key) = MergeKey::of(&placed.comment).filter(|_| placed.mark_width > 0.0)
            && self.mergeable.get(&merge_key) == Some(&key)
        {
            self.mergeable.remove(&merge_key);
        }
        // Evicted comments leave their expiries behind, and a flood of the viewer's own must not fill the memory.
        if self.expiries.len() > 2 * self.placed.len() + 64 {
            self.expiries.retain(|expiry| self.placed.contains_key(&expiry.key));
        }
        Some(placed.id)
    }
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

fn is_pinned(mode: CommentMode) -> bool {
    matches!(mode, CommentMode::Top | CommentMode::Bottom)
}
