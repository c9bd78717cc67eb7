//! Gives comments their places. Its state depends only on what it was offered, never on when frames were drawn.

mod corners;
mod fairness;
mod flood;
mod keep_all;
mod search;

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use oorandom::Rand32;

use self::{fairness::Fairness, flood::Flood, keep_all::Crowding, search::Request};
use crate::{
    comment::{Comment, CommentKind, CommentMode, CommentSettings, Fate, Flight, Overflow, PlacedComment, Positioning},
    math::positive_or,
};

const LANE_LIMIT: f64 = 4096.0;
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
    /// The line height, or less where comments may shrink.
    lane_height: f64,
    /// For each lane, oldest first, the keys into `placed` and their flights.
    lanes: Vec<Vec<(u64, Flight)>>,
    /// For each lane, when the last card and the last gift in it end.
    corners_free_at: Vec<[f64; 2]>,
    /// In the order of placing.
    pub placed: BTreeMap<u64, PlacedComment>,
    /// The key of the latest comment that others can be merged into.
    mergeable: HashMap<MergeKey, u64>,
    next_key: u64,
    /// The earliest time at which a placed comment can be forgotten.
    next_expiry: f64,
    random: Rand32,
    fairness: Fairness,
    flood: Flood,
    crowding: Crowding,
    /// The time of the last offer.
    pub now: f64,
    /// The ids that the last offer evicted.
    pub evicted: Vec<u64>,
}

/// The text, and for a gift its sender's name.
type MergeKey = (Arc<str>, Option<Option<Arc<str>>>);

struct Place {
    lanes: Range<usize>,
    flight: Flight,
    scale: f64,
}

impl Lanes {
    /// `settings` must be resolved with the same `pace`.
    pub fn new(settings: CommentSettings, pace: f64, size: [f64; 2]) -> Self {
        let [width, height] = size.map(|side| positive_or(side, 0.0));
        let fit = (height / settings.line_height + 1e-9).floor().min(LANE_LIMIT);
        let lines = fit.min(settings.lanes.map_or(fit, f64::from)).max(1.0);
        let lane_height = if settings.overflow == Overflow::KeepAll {
            keep_all::lane_height(&settings)
        } else {
            settings.line_height
        };
        let count = (lines * (settings.line_height / lane_height) + 1e-9).min(LANE_LIMIT) as usize;
        Self {
            settings,
            pace,
            width,
            height,
            top: (height - lines * settings.line_height).max(0.0) * settings.align,
            lane_height,
            lanes: vec![Vec::new(); count],
            corners_free_at: vec![[f64::NEG_INFINITY; 2]; count],
            placed: BTreeMap::new(),
            mergeable: HashMap::new(),
            next_key: 0,
            next_expiry: f64::INFINITY,
            random: Rand32::new(if let Overflow::RandomLane(seed) = settings.overflow { seed } else { 0 }),
            fairness: Fairness::default(),
            flood: Flood::default(),
            crowding: Crowding::default(),
            now: f64::NEG_INFINITY,
            evicted: Vec::new(),
        }
    }

    /// Comments must come in order of time. `expected_repeats` says how much room to keep for a mark.
    pub fn offer(&mut self, id: u64, comment: &Comment, expected_repeats: u32) -> Fate {
        self.now = comment.time;
        self.evicted.clear();
        self.forget_finished();
        // With no size to keep clear, it would be drawn over others.
        if comment.size == [0.0; 2] {
            return Fate::Dropped;
        }
        let (merge_key, merge_window, expected_repeats) = match comment.kind {
            CommentKind::Gift(_) => {
                (Some((comment.text.clone(), Some(comment.name.clone()))), f64::INFINITY, GIFT_REPEATS)
            }
            CommentKind::Ordinary if !comment.own && self.settings.merge_window > 0.0 => {
                (Some((comment.text.clone(), None)), self.settings.merge_window, expected_repeats)
            }
            _ => (None, 0.0, 1),
        };
        if let Some(earlier) = merge_key.as_ref().and_then(|key| self.merge_target(key, merge_window)) {
            earlier.repeats = earlier.repeats.saturating_add(comment.count());
            return Fate::Merged(earlier.id);
        }
        let merge_key = merge_key.filter(|_| expected_repeats > 1);
        let mark_ems = if merge_key.is_some() { f64::from(expected_repeats.ilog10() + 2) * MARK_EMS } else { 0.0 };
        let mark_width = mark_ems * self.settings.font_size;
        let [width, height] = comment.size.map(|side| positive_or(side * self.settings.scale, 0.0));
        let Some(Place { lanes, flight, scale }) = self.find_place(comment, [width + mark_width, height]) else {
            return Fate::Dropped;
        };

        let key = self.next_key;
        self.next_key += 1;
        for lane in &mut self.lanes[lanes] {
            lane.push((key, flight));
        }
        self.next_expiry = self.next_expiry.min(self.expiry(&flight));
        self.mergeable.extend(merge_key.map(|merge_key| (merge_key, key)));
        let (repeats, mark_width) = (comment.count(), mark_width * scale);
        self.placed.insert(key, PlacedComment { id, comment: comment.clone(), flight, repeats, mark_width, scale });
        Fate::Shown(flight)
    }

    /// The placed comment that one which comes now can be merged into.
    fn merge_target(&mut self, key: &MergeKey, window: f64) -> Option<&mut PlacedComment> {
        let earlier = self.placed.get_mut(self.mergeable.get(key)?)?;
        (self.now - earlier.comment.time <= window && self.now < earlier.flight.end).then_some(earlier)
    }

    fn find_place(&mut self, comment: &Comment, size: [f64; 2]) -> Option<Place> {
        let request = self.request(comment.mode, size, comment.duration);
        match &comment.kind {
            CommentKind::Paid(_) => self.place_card(size, comment.duration),
            CommentKind::Ordinary if comment.own => Some(self.force_place(&request)),
            _ if self.placed.len() >= self.settings.limit => None,
            CommentKind::Gift(_) => self.place_gift(comment, size),
            CommentKind::Positioned(_) if self.flood.is_on(self.now) => None,
            CommentKind::Positioned(art) => self.place_art(art, comment.size),
            CommentKind::Ordinary if self.settings.overflow == Overflow::KeepAll => self.place_shrinking(comment, size),
            CommentKind::Ordinary => {
                let place = self.place_whole(&request);
                self.flood.record(self.now, place.is_none());
                place
            }
        }
    }

    fn place_whole(&mut self, request: &Request) -> Option<Place> {
        if request.lanes_needed > self.lanes.len() {
            return None;
        }
        let max_delay = if let Overflow::Wait(seconds) = self.settings.overflow { seconds } else { 0.0 };
        let find = |lanes: &mut Self, request: &Request| match request.mode {
            CommentMode::Scroll | CommentMode::Reverse if lanes.is_fair() => lanes.fair_place(request),
            _ => lanes.soonest_place(request, lanes.candidates(request, true), max_delay),
        };
        let mut place = find(self, request);
        if place.is_none() && self.settings.pinned_may_scroll && is_pinned(request.mode) {
            place = find(self, &self.request(CommentMode::Scroll, request.flight.size, None));
        }
        if place.is_none() && matches!(self.settings.overflow, Overflow::RandomLane(_)) {
            let first = self.random.rand_range(0..(self.lanes.len() - request.lanes_needed + 1) as u32) as usize;
            place = Some(self.put_in_lanes(request, first, 0.0));
        }
        place
    }

    /// Its flight stands where it starts, and takes no lane.
    fn place_art(&self, art: &Positioning, size: [f64; 2]) -> Option<Place> {
        let [across, down] = Positioning::PLAYER;
        let (scale, [x, y]) = ((self.width / across).min(self.height / down), art.keyframes.first()?.position);
        let (x, y) = ((self.width - across * scale) / 2.0 + x * scale, (self.height - down * scale) / 2.0 + y * scale);
        let end = self.now + positive_or(art.keyframes.last()?.age, 0.0).clamp(SHORTEST_DURATION, LONGEST_DURATION);
        let flight =
            Flight { start: self.now, end, x: [x; 2], y, size: size.map(|side| positive_or(side * scale, 0.0)) };
        (x + y).is_finite().then_some(Place { lanes: 0..0, flight, scale })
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

    fn expiry(&self, flight: &Flight) -> f64 {
        flight.blocks_until(self.settings.gap).max(flight.end + self.settings.linger)
    }

    fn forget_finished(&mut self) {
        if self.now < self.next_expiry {
            return;
        }
        let mut placed = std::mem::take(&mut self.placed);
        placed.retain(|_, placed| self.expiry(&placed.flight) > self.now);
        self.next_expiry = placed.values().map(|placed| self.expiry(&placed.flight)).fold(f64::INFINITY, f64::min);
        self.placed = placed;
        self.remove_stale_keys();
    }

    /// Removes the keys of comments that are no longer placed.
    fn remove_stale_keys(&mut self) {
        for lane in &mut self.lanes {
            lane.retain(|(key, _)| self.placed.contains_key(key));
        }
        self.mergeable.retain(|_, key| self.placed.contains_key(key));
    }
}

fn is_pinned(mode: CommentMode) -> bool {
    matches!(mode, CommentMode::Top | CommentMode::Bottom)
}
