//! Makes room for every comment, by shrinking them in a rush.

use std::f64::consts::LN_2;

use super::{Lanes, Place, is_pinned, search::Request};
use crate::comment::{Comment, CommentMode, CommentSettings};

/// In logical pixels.
const LOWEST_BOX: f64 = 8.0;
/// Each size needs glyphs of its own, so there are at most this many.
const MOST_SIZES: f64 = 8.0;
/// The seconds that a comment waits before it tries the next smaller size, and at the smallest.
const WAIT_BEFORE_SHRINKING: f64 = 1.5;
const LONGEST_WAIT: f64 = 8.0;
/// In seconds.
const CROWDING_HALF_LIFE: f64 = 2.0;
/// About this much of the display can be covered, since lanes need gaps for fast comments behind slow ones.
const COVERABLE: f64 = 0.45;

/// The area of the comments that have come lately.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crowding {
    area: f64,
    time: f64,
}

/// Lanes are as low as the smallest text, and larger text takes several.
pub(super) fn lane_height(settings: &CommentSettings) -> f64 {
    LOWEST_BOX.max(settings.line_height / MOST_SIZES).min(settings.line_height)
}

impl Lanes {
    pub(super) fn place_shrinking(&mut self, comment: &Comment, size: [f64; 2]) -> Option<Place> {
        let whole = (self.settings.line_height / self.lane_height - 1e-6).ceil().max(1.0) as usize;
        let fitting = self.scale_for_crowd(size);
        let largest = if fitting >= 1.0 { whole } else { ((fitting * whole as f64) as usize).max(1) };
        // One pinned comment would hold a lane in which many can scroll.
        let must_scroll = |lanes: usize| is_pinned(comment.mode) && self.settings.pinned_may_scroll && lanes < whole;
        let request_at = |lanes: usize| {
            let line_height = self.settings.line_height * comment.font_scale;
            let scale = if lanes == whole { 1.0 } else { lanes as f64 * self.lane_height / line_height };
            // Rounding must not take a box below the lowest.
            let scale = scale.max(self.lane_height.min(LOWEST_BOX) / size[1]) * (1.0 + 1e-9);
            match must_scroll(lanes) {
                true => self.shrunk_request(CommentMode::Scroll, size, None, scale),
                false => self.shrunk_request(comment.mode, size, comment.duration, scale),
            }
        };
        let place_at = |lanes: usize| {
            let (request, wait) = (request_at(lanes), if lanes == 1 { LONGEST_WAIT } else { WAIT_BEFORE_SHRINKING });
            // Comments of one size keep to the same rows, which leaves no slivers between them.
            let candidates = self.candidates(&request, is_pinned(request.mode)).step_by(lanes);
            self.soonest_place(&request, candidates, wait * self.pace)
        };
        (1..=largest).rev().find_map(place_at).or_else(|| self.place_behind_all(&request_at(1)))
    }

    /// Counts a comment in, and gives the scale at which comments that keep coming at this rate would fit.
    fn scale_for_crowd(&mut self, [width, height]: [f64; 2]) -> f64 {
        let (Crowding { area, time }, half_life) = (self.crowding, CROWDING_HALF_LIFE * self.pace);
        // However long it is, it covers no more than its lanes.
        let own_area = (width + self.settings.gap).min(self.width) * height;
        let area = area * 0.5f64.powf((self.now - time).max(0.0) / half_life) + own_area;
        self.crowding = Crowding { area, time: self.now };
        let room = COVERABLE * self.width * self.lanes.len() as f64 * self.lane_height / self.settings.crossing_time;
        (room / (area * LN_2 / half_life)).sqrt()
    }

    /// The last resort. It looks for no gaps, since the queues may be long.
    fn place_behind_all(&self, request: &Request) -> Option<Place> {
        let clear_after = |first: usize| {
            let others = self.lanes[first..first + request.lanes_needed].iter().flatten();
            let clashes =
                others.map(|(_, other)| request.flight.clashing_delays(other, self.settings.gap * request.scale));
            clashes.filter(|[from, to]| from < to).map(|[_, to]| to).fold(0.0, f64::max)
        };
        let last_start = |first: &usize| self.lanes[*first].last().map_or(f64::MIN, |(_, flight)| flight.start);
        let first = self.candidates(request, false).min_by(|a, b| last_start(a).total_cmp(&last_start(b)))?;
        Some(self.put_in_lanes(request, first, clear_after(first)))
    }
}
