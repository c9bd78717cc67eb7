//! Takes a new comment: merges it into an earlier identical comment, or finds it a place according to its kind.

use super::{LONGEST_DURATION, Lanes, Place, SHORTEST_DURATION, art_area_of};
use crate::{
    comment::{
        Comment, CommentKind, CommentOutcome, Flight, Overflow, PlacedComment, Positioning, merge_key::MergeKey,
    },
    math::positive_or,
};

/// The width that is reserved for each character of a ×N repeat count, in ems.
const MARK_EMS: f64 = 0.5;
/// The ×N count that a gift reserves room for, since later gifts may be merged into it.
const GIFT_REPEATS: u32 = 999;
/// In a flood, positioned comments that are kept get fainter once their boxes cover this share of the display.
const FLOODED_ART_SHARE: f64 = 0.1;
const FAINTEST_ART: f64 = 0.02;
/// With [`Overflow::KeepAll`], a comment that has to shrink below this scale counts toward a flood, as a dropped one does.
const FLOODED_SCALE: f64 = 0.5;

impl Lanes {
    /// Lays out one comment. Comments must be offered in order of time. `expected_repeats` is the ×N repeat count to
    /// reserve room for.
    pub fn offer(&mut self, id: u64, comment: &Comment, expected_repeats: u32) -> CommentOutcome {
        self.now = comment.time;
        self.evicted.clear();
        self.forget_finished();
        // A comment that has not been measured would reserve no room, and so be drawn over other comments.
        if comment.size == [0.0; 2] {
            return CommentOutcome::Dropped;
        }
        let is_gift = matches!(comment.kind, CommentKind::Gift(_));
        let merge_window = if is_gift { f64::INFINITY } else { self.settings.merge_window };
        let expected_repeats = if is_gift { GIFT_REPEATS } else { expected_repeats };
        let merge_key = MergeKey::of(comment).filter(|_| merge_window > 0.0);
        if let Some(earlier) = merge_key.as_ref().and_then(|key| self.merge_target(key, merge_window)) {
            earlier.merge(comment);
            return CommentOutcome::Merged(earlier.id);
        }
        let merge_key = merge_key.filter(|_| expected_repeats > 1);
        let mark_ems = if merge_key.is_some() { f64::from(expected_repeats.ilog10() + 2) * MARK_EMS } else { 0.0 };
        let mark_width = mark_ems * self.settings.font_size;
        let Some(Place { band, flight, scale }) = self.find_place(comment, mark_width) else {
            return CommentOutcome::Dropped;
        };

        let key = self.next_key;
        self.next_key += 1;
        self.mergeable.extend(merge_key.map(|merge_key| (merge_key, key)));
        let mut placed = PlacedComment::new(id, comment, flight, scale);
        placed.mark_width = mark_width * scale;
        let area = art_area_of(&placed);
        if area > 0.0 && self.flood.is_on(self.now) {
            placed.opacity =
                (FLOODED_ART_SHARE * self.width * self.height / (self.art_area + area)).clamp(FAINTEST_ART, 1.0);
        }
        self.enter(key, placed, &band);
        CommentOutcome::Shown(flight)
    }

    /// Returns the placed comment that a new comment with this key can be merged into, if any.
    fn merge_target(&mut self, key: &MergeKey, window: f64) -> Option<&mut PlacedComment> {
        let earlier = self.placed.get_mut(self.mergeable.get(key)?)?;
        (self.now - earlier.comment.time <= window && self.now < earlier.flight.end).then_some(earlier)
    }

    /// Finds a place for a comment whose box is widened by `mark_width` pixels for its ×N repeat count.
    pub(super) fn find_place(&mut self, comment: &Comment, mark_width: f64) -> Option<Place> {
        let [width, height] = comment.size.map(|side| positive_or(side * self.settings.scale, 0.0));
        let size = [width + mark_width, height];
        let keeps_all = self.settings.overflow == Overflow::KeepAll;
        match &comment.kind {
            CommentKind::Paid(_) => self.place_card(size, comment.duration),
            CommentKind::Ordinary if comment.own => {
                Some(self.force_place(&self.request(comment.mode, comment.duration, size, 0, 1.0)))
            }
            _ if self.placed.len() >= self.settings.limit => None,
            CommentKind::Gift(_) => self.place_gift(comment, size),
            CommentKind::Positioned(_) if self.flood.is_on(self.now) && !keeps_all => None,
            CommentKind::Positioned(art) => self.place_art(art, comment.size),
            CommentKind::Ordinary => {
                let place = self.place_ordinary(comment, comment.mode, size);
                self.flood
                    .record(self.now, place.as_ref().is_none_or(|place| keeps_all && place.scale < FLOODED_SCALE));
                place
            }
        }
    }

    /// Places a positioned comment, which takes no lane. The flight stands still at the first keyframe's position.
    pub(super) fn place_art(&self, art: &Positioning, size: [f64; 2]) -> Option<Place> {
        let [across, down] = Positioning::PLAYER;
        let scale = (self.width / across).min(self.height / down);
        let [x, y] = art.keyframes.first()?.position;
        let (x, y) = ((self.width - across * scale) / 2.0 + x * scale, (self.height - down * scale) / 2.0 + y * scale);
        let end = self.now + positive_or(art.keyframes.last()?.age, 0.0).clamp(SHORTEST_DURATION, LONGEST_DURATION);
        let flight =
            Flight { start: self.now, end, x: [x; 2], y, size: size.map(|side| positive_or(side * scale, 0.0)) };
        let is_open = !self.avoids_any || !self.art_trespasses(art, &flight, scale);
        ((x + y).is_finite() && is_open).then_some(Place { band: 0.0..0.0, flight, scale })
    }
}
