//! Places paid cards at the bottom left and gifts at the bottom right. Both occupy lanes, so other comments avoid them.

use std::ops::Range;

use super::{Lanes, Place, search::Request};
use crate::comment::{Comment, CommentKind, CommentMode, Flight};

/// The seconds for which a paid card shows by default.
const CARD_TIME: f64 = 10.0;
/// The seconds for which a gift shows.
const GIFT_TIME: f64 = 4.0;
/// The fewest seconds for which a card or a gift shows when a long queue shortens its time.
const SHORTEST_TIME: f64 = 0.5;
/// The most seconds that a gift waits for its corner.
const GIFT_WAIT: f64 = 8.0;
/// The most seconds that a paid card waits for its corner. The limit bounds the length of the queue.
const LONGEST_WAIT: f64 = 600.0;
/// The fraction of the lanes that paid cards may use. A single card that is taller takes as many lanes as it needs.
const CARD_SHARE: f64 = 0.4;
/// The number of lanes at the bottom that gifts may use.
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
    /// Places a gift in the bottom right corner. A gift that would wait too long for the corner scrolls instead.
    pub(super) fn place_gift(&mut self, gift: &Comment, size: [f64; 2]) -> Option<Place> {
        match self.place_in_corner(Corner::Right, size, GIFT_TIME) {
            None if self.settings.pinned_may_scroll => self.place_ordinary(gift, CommentMode::Scroll, size),
            place => place,
        }
    }

    pub(super) fn place_card(&mut self, size: [f64; 2], duration: Option<f64>) -> Option<Place> {
        self.place_in_corner(Corner::Left, size, duration.unwrap_or(CARD_TIME))
    }

    fn place_in_corner(&mut self, corner: Corner, size: [f64; 2], seconds: f64) -> Option<Place> {
        let (lanes, wait) = match corner {
            Corner::Left => ((self.tracks[0].lane_count() as f64 * CARD_SHARE) as usize, LONGEST_WAIT),
            Corner::Right => (GIFT_LINES, GIFT_WAIT),
        };
        let scale = (self.width * 0.5 / size[0]).min(self.tracks[0].height() / size[1]).min(1.0);
        let mut request = self.request(CommentMode::Bottom, Some(seconds), size, 0, scale);
        // If an avoided part fills the whole of that side, the box stands at another.
        let width = request.flight.size[0];
        let [own, left, right] = [corner, Corner::Left, Corner::Right].map(|side| self.left_in_corner(side, width));
        [own, left, right, ((left + right) / 2.0).round()].into_iter().find(|&x| {
            request.flight.x = [x; 2];
            self.candidates(&request).any(|first| self.is_open(&request, first))
        })?;

        let places = lanes.saturating_sub(request.lanes_needed) + 1;
        let soonest = |first: usize| {
            // Cards and gifts show in order of arrival, so the search starts at the end of these lanes' queue.
            let free_at =
                self.corners_free_at[first..first + request.lanes_needed].iter().map(|both| both[corner as usize]);
            let queued = free_at.fold(self.now, f64::max) - self.now;
            let hurried = self.hurried(&request, queued);
            let delay = (queued <= wait * self.pace)
                .then(|| self.delay_until_free(&hurried, first, queued..wait * self.pace))??;
            Some((first, self.put_in_lanes(&hurried, first, delay)))
        };
        let open = self.candidates(&request).filter(|&first| self.is_open(&request, first));
        let places = open.take(places).filter_map(soonest);
        let (first, place) = places.min_by(|(_, a), (_, b)| a.flight.start.total_cmp(&b.flight.start))?;
        self.hold_corner(corner, first..first + request.lanes_needed, place.flight.end);
        Some(place)
    }

    /// Returns the x of the left edge of a box of this width that stands in a corner.
    pub(super) fn left_in_corner(&self, corner: Corner, width: f64) -> f64 {
        let spare = (self.width - width).max(0.0);
        let margin = (self.settings.font_size * 0.4).min(spare).round();
        if let Corner::Left = corner { margin } else { (spare - margin).round() }
    }

    /// Reserves a corner of these lanes until `end`, so that later cards or gifts queue until then.
    pub(super) fn hold_corner(&mut self, corner: Corner, lanes: Range<usize>, end: f64) {
        for both in &mut self.corners_free_at[lanes] {
            both[corner as usize] = end.max(both[corner as usize]);
        }
    }

    /// Returns the request with a shorter display time, the longer it has `queued`, so that the queue catches up.
    fn hurried(&self, request: &Request, queued: f64) -> Request {
        let usual = request.flight.end - request.flight.start;
        let seconds = (usual * usual / (usual + queued)).max(SHORTEST_TIME * self.pace).min(usual);
        Request { flight: Flight { end: request.flight.start + seconds, ..request.flight }, ..*request }
    }
}
