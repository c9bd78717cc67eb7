//! Shares the lanes fairly between short and long comments when there are too many to show.
//!
//! A long comment moves faster, so it needs a longer gap, and a short comment always takes a free lane first. So while
//! comments are being dropped, a comment may use only the share of the lanes that all comments up to its own width
//! need. The other lanes fill with longer comments.

use super::{Lanes, Place, search::Request};
use crate::comment::Overflow;

/// How many recent comments are sampled to estimate the distribution of comment widths.
const SAMPLE: usize = 64;
/// Lane sharing stops this many seconds after the last comment that found no room in any lane.
const RUSH_SECONDS: f64 = 2.0;

impl Lanes {
    pub(super) fn is_fair(&self) -> bool {
        self.settings.fair && matches!(self.settings.overflow, Overflow::Drop | Overflow::Wait(0.0))
    }

    pub(super) fn fair_place(&mut self, request: &Request) -> Option<Place> {
        let width = request.flight.size[0];
        let needs = &mut self.recent_needs;
        let need = (width + self.settings.gap) / (width + self.settings.gap + self.width);
        if needs.len() == SAMPLE {
            needs.pop_front();
        }
        needs.push_back(need);

        let is_rush = self.last_full_at.is_some_and(|time| self.now - time < RUSH_SECONDS * self.pace);
        let share = match is_rush {
            true => needs.iter().filter(|&&other| other <= need).sum::<f64>() / needs.iter().sum::<f64>(),
            false => 1.0,
        };
        let mut candidates = self.allowed_candidates(request);
        let own = (candidates.len() as f64 * share) as usize + 1;
        let place = self.soonest_place(request, candidates.by_ref().take(own), 0.0);
        if place.is_none() && self.soonest_place(request, candidates, 0.0).is_none() {
            self.last_full_at = Some(self.now);
        }
        place
    }
}
