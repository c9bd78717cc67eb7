//! Paid cards at the bottom left, and gifts at the bottom right. They hold their lanes, so others keep clear.

use std::ops::Range;

use super::{Lanes, Place, search::Request};
use crate::comment::{Comment, CommentKind, CommentMode};

/// In seconds.
const CARD_TIME: f64 = 10.0;
const GIFT_TIME: f64 = 4.0;
const SHORTEST_TIME: f64 = 0.5;
const GIFT_WAIT: f64 = 8.0;
/// It bounds the queue in a flood.
const LONGEST_WAIT: f64 = 600.0;
/// Cards take this part of the lanes, or as many as one needs.
const CARD_SHARE: f64 = 0.4;
/// Gifts take this many lines.
const GIFT_LINES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Corner {
    Left,
    Right,
}

impl Corner {
    pub fn of(kind: &CommentKind) -> Option<Self> {
        match kind {
            CommentKind::Paid(_) => Some(Self::Left),
            CommentKind::Gift(_) => Some(Self::Right),
            CommentKind::Ordinary | CommentKind::Positioned(_) => None,
        }
    }
}

impl Lanes {
    pub(super) fn place_card(&mut self, size: [f64; 2], duration: Option<f64>) -> Option<Place> {
        let lanes = (self.tracks[0].lane_count() as f64 * CARD_SHARE) as usize;
        self.place_in_corner(Corner::Left, size, duration.unwrap_or(CARD_TIME), lanes, LONGEST_WAIT)
    }

    /// A gift that would wait too long for the corner scrolls instead.
    pub(super) fn place_gift(&mut self, gift: &Comment, size: [f64; 2]) -> Option<Place> {
        match self.place_in_corner(Corner::Right, size, GIFT_TIME, GIFT_LINES, GIFT_WAIT) {
            None if self.settings.pinned_may_scroll => self.place_ordinary(gift, CommentMode::Scroll, size),
            place => place,
        }
    }

    fn place_in_corner(
        &mut self,
        corner: Corner,
        size: [f64; 2],
        seconds: f64,
        lanes: usize,
        wait: f64,
    ) -> Option<Place> {
        let scale = (self.width * 0.5 / size[0]).min(self.tracks[0].height() / size[1]).min(1.0);
        let mut request = self.request(CommentMode::Bottom, Some(seconds), size, 0, scale);
        request.flight.x = [self.left_in_corner(corner, request.flight.size[0]); 2];

        let places = lanes.saturating_sub(request.lanes_needed) + 1;
        let soonest = |first: usize| {
            // They show in order, and none looks for a gap in the queue.
            let free_at =
                self.corners_free_at[first..first + request.lanes_needed].iter().map(|both| both[corner as usize]);
            let queued = free_at.fold(self.now, f64::max) - self.now;
            let hurried = self.hurried(&request, queued);
            let delay = (queued <= wait * self.pace)
                .then(|| self.delay_until_free(&hurried, first, queued..wait * self.pace))??;
            Some((first, self.put_in_lanes(&hurried, first, delay)))
        };
        let places = self.candidates(&request).take(places).filter_map(soonest);
        let (first, place) = places.min_by(|(_, a), (_, b)| a.flight.start.total_cmp(&b.flight.start))?;
        self.hold_corner(corner, first..first + request.lanes_needed, place.flight.end);
        Some(place)
    }

    /// The left edge of a box of this width.
    pub(super) fn left_in_corner(&self, corner: Corner, width: f64) -> f64 {
        let spare = (self.width - width).max(0.0);
        let margin = (self.settings.font_size * 0.4).min(spare).round();
        if let Corner::Left = corner { margin } else { (spare - margin).round() }
    }

    /// Makes later comments for this corner of these lanes queue until `end`.
    pub(super) fn hold_corner(&mut self, corner: Corner, lanes: Range<usize>, end: f64) {
        for both in &mut self.corners_free_at[lanes] {
            both[corner as usize] = end.max(both[corner as usize]);
        }
    }

    /// The longer it has queued, the shorter it shows, so that the queue catches up.
    fn hurried(&self, request: &Request, queued: f64) -> Request {
        let (mut hurried, usual) = (*request, request.flight.end - request.flight.start);
        let seconds = (usual * usual / (usual + queued)).max(SHORTEST_TIME * self.pace).min(usual);
        hurried.flight.end = hurried.flight.start + seconds;
        hurried
    }
}
