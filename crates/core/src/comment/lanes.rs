//! Gives comments their places. Its state depends only on what it was offered, never on when frames were drawn.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use oorandom::Rand32;

use crate::{
    comment::{Comment, CommentMode, CommentSettings, Fate, Flight, Overflow, PlacedComment},
    math::positive_or,
};

const LANE_LIMIT: f64 = 4096.0;
/// Two comments that are exactly a gap apart do not clash, however the arithmetic rounds.
const SLACK_SECONDS: f64 = 1e-9;
/// Each character of a ×N mark gets this part of an em.
const MARK_EMS: f64 = 0.5;
/// A comment's own duration is reserved within these seconds, so that its speed is never infinite or zero.
const SHORTEST_DURATION: f64 = 0.01;
const LONGEST_DURATION: f64 = 1e6;

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    pub settings: CommentSettings,
    /// Multiplies a comment's own duration, as it has the times in `settings`.
    pace: f64,
    width: f64,
    top: f64,
    /// For each lane, oldest first, the keys into `placed` and their flights.
    lanes: Vec<Vec<(u64, Flight)>>,
    /// In the order of placing.
    pub placed: BTreeMap<u64, PlacedComment>,
    /// The key of the latest comment with each text, for merging.
    by_text: HashMap<Arc<str>, u64>,
    next_key: u64,
    /// The earliest time at which a placed comment can be forgotten.
    next_expiry: f64,
    random: Rand32,
    /// The time of the last offer.
    pub now: f64,
    /// The ids that the last offer evicted.
    pub evicted: Vec<u64>,
}

impl Lanes {
    /// `settings` must be resolved with the same `pace`.
    pub fn new(settings: CommentSettings, pace: f64, size: [f64; 2]) -> Self {
        let [width, height] = size.map(|side| positive_or(side, 0.0));
        let fit = (height / settings.line_height + 1e-9).floor().min(LANE_LIMIT);
        let count = fit.min(settings.lanes.map_or(fit, f64::from)).max(1.0);
        Self {
            settings,
            pace,
            width,
            top: (height - count * settings.line_height).max(0.0) * settings.align,
            lanes: vec![Vec::new(); count as usize],
            placed: BTreeMap::new(),
            by_text: HashMap::new(),
            next_key: 0,
            next_expiry: f64::INFINITY,
            random: Rand32::new(if let Overflow::RandomLane(seed) = settings.overflow { seed } else { 0 }),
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
        if let Some(earlier) = self.merge_target(comment) {
            earlier.repeats = earlier.repeats.saturating_add(1);
            return Fate::Merged(earlier.id);
        }
        let merging = self.settings.merge_window > 0.0 && expected_repeats > 1 && !comment.own;
        let mark_width =
            if merging { f64::from(expected_repeats.ilog10() + 2) * MARK_EMS * self.settings.font_size } else { 0.0 };
        let [width, height] = comment.size.map(|side| positive_or(side * self.settings.scale, 0.0));
        let Some((lanes, flight)) = self.find_place(comment, [width + mark_width, height]) else {
            return Fate::Dropped;
        };

        let key = self.next_key;
        self.next_key += 1;
        for lane in &mut self.lanes[lanes] {
            lane.push((key, flight));
        }
        self.next_expiry = self.next_expiry.min(self.expiry(&flight));
        if merging {
            self.by_text.insert(comment.text.clone(), key);
        }
        self.placed.insert(key, PlacedComment { id, comment: comment.clone(), flight, repeats: 1, mark_width });
        Fate::Shown(flight)
    }

    /// The placed comment that this one can be merged into.
    fn merge_target(&mut self, comment: &Comment) -> Option<&mut PlacedComment> {
        if comment.own {
            return None;
        }
        let earlier = self.placed.get_mut(self.by_text.get(&comment.text)?)?;
        let recent =
            comment.time - earlier.comment.time <= self.settings.merge_window && comment.time < earlier.flight.end;
        recent.then_some(earlier)
    }

    fn find_place(&mut self, comment: &Comment, size: [f64; 2]) -> Option<(Range<usize>, Flight)> {
        let lanes_needed = (size[1] / self.settings.line_height - 1e-6).ceil().max(1.0) as usize;
        let flight = self.flight(comment.mode, size, comment.duration);
        if comment.own {
            return Some(self.force_place(comment.mode, flight, lanes_needed.min(self.lanes.len())));
        }
        if lanes_needed > self.lanes.len() || self.placed.len() >= self.settings.limit {
            return None;
        }
        let max_delay = if let Overflow::Wait(seconds) = self.settings.overflow { seconds } else { 0.0 };
        let mut place = self.soonest_place(comment.mode, flight, lanes_needed, max_delay);
        if place.is_none() && self.settings.pinned_may_scroll && is_pinned(comment.mode) {
            let scrolling = self.flight(CommentMode::Scroll, size, None);
            place = self.soonest_place(CommentMode::Scroll, scrolling, lanes_needed, max_delay);
        }
        if place.is_none() && matches!(self.settings.overflow, Overflow::RandomLane(_)) {
            let first = self.random.rand_range(0..(self.lanes.len() - lanes_needed + 1) as u32) as usize;
            place = Some(self.put_in_lanes(flight, first..first + lanes_needed, 0.0));
        }
        place
    }

    /// The top lane of each place that a mode may take, best first. With `reserve_lanes`, pinned comments keep near
    /// their edge, and in a crowd scrolling ones keep out of the outermost lanes.
    fn candidates(
        &self,
        mode: CommentMode,
        lanes_needed: usize,
        reserve_lanes: bool,
    ) -> impl Iterator<Item = usize> + use<> {
        let count = self.lanes.len();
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

    fn soonest_place(
        &self,
        mode: CommentMode,
        flight: Flight,
        lanes_needed: usize,
        max_delay: f64,
    ) -> Option<(Range<usize>, Flight)> {
        let mut best: Option<(usize, f64)> = None;
        for first in self.candidates(mode, lanes_needed, true) {
            let longest = best.map_or(max_delay, |(_, delay)| delay - SLACK_SECONDS);
            if let Some(delay) = self.delay_until_free(&flight, first..first + lanes_needed, longest) {
                best = Some((first, delay));
                if delay == 0.0 {
                    break;
                }
            }
        }
        best.map(|(first, delay)| self.put_in_lanes(flight, first..first + lanes_needed, delay))
    }

    /// The least delay at which some lanes are clear, if it is no more than `longest`.
    fn delay_until_free(&self, flight: &Flight, lanes: Range<usize>, longest: f64) -> Option<f64> {
        let mut delay = 0.0;
        loop {
            let before = delay;
            // The newest is the likeliest to be in the way, which makes turning a flood away cheap.
            for (_, other) in self.lanes[lanes.clone()].iter().flat_map(|lane| lane.iter().rev()) {
                delay = self.delay_to_avoid(flight, other, delay);
                if delay > longest {
                    return None;
                }
            }
            if delay == before {
                return Some(delay);
            }
        }
    }

    /// The first delay from `delay` on at which two flights do not clash.
    fn delay_to_avoid(&self, flight: &Flight, other: &Flight, delay: f64) -> f64 {
        let [first, last] = flight.clashing_delays(other, self.settings.gap);
        if first < delay && delay < last - SLACK_SECONDS { last } else { delay }
    }

    /// Takes the place where the fewest are in the way, sparing the viewer's other comments if it can.
    fn force_place(&mut self, mode: CommentMode, flight: Flight, lanes_needed: usize) -> (Range<usize>, Flight) {
        let blockers = |first: usize| {
            let in_lanes = self.lanes[first..first + lanes_needed].iter().flatten();
            in_lanes.filter(|(_, other)| self.delay_to_avoid(&flight, other, 0.0) > 0.0).map(|&(key, _)| key)
        };
        let is_own = |key: &u64| self.placed[key].comment.own;
        let first = self
            .candidates(mode, lanes_needed, false)
            .min_by_key(|&first| (blockers(first).filter(is_own).count(), blockers(first).count()));
        let first = first.unwrap_or(0);
        let mut blockers: Vec<u64> = blockers(first).collect();
        if blockers.is_empty() && self.placed.len() >= self.settings.limit {
            // The oldest comment makes room.
            blockers.extend(self.placed.keys().next());
        }
        self.evicted.extend(blockers.iter().filter_map(|key| self.placed.remove(key)).map(|placed| placed.id));
        self.remove_stale_keys();
        self.put_in_lanes(flight, first..first + lanes_needed, 0.0)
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

    /// Centres a flight in its lanes, and delays it.
    fn put_in_lanes(&self, flight: Flight, lanes: Range<usize>, delay: f64) -> (Range<usize>, Flight) {
        let spare = (lanes.len() as f64 * self.settings.line_height - flight.size[1]).max(0.0);
        let y = self.top + lanes.start as f64 * self.settings.line_height + (spare / 2.0).floor();
        (lanes, Flight { start: flight.start + delay, end: flight.end + delay, y, ..flight })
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
        self.by_text.retain(|_, key| self.placed.contains_key(key));
    }
}

fn is_pinned(mode: CommentMode) -> bool {
    matches!(mode, CommentMode::Top | CommentMode::Bottom)
}
