//! Shares out the lanes in a rush.
//!
//! A long comment is faster, so it needs a longer gap, and a short one always takes the lane first. So while comments
//! are being dropped, each may use only as many lanes as those up to its own width need in all. The rest fill with longer ones.

use std::collections::VecDeque;

use super::{Lanes, Place, search::Request};
use crate::comment::Overflow;

/// How many of the latest comments tell what widths there are.
const SAMPLE: usize = 64;
/// A rush is over this many seconds after the last comment that found no room at all.
const RUSH_SECONDS: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Fairness {
    /// For each, the part of a crossing for which it holds up its lane. That grows with its width.
    needs: VecDeque<f64>,
    last_drop: Option<f64>,
}

impl Lanes {
    pub(super) fn is_fair(&self) -> bool {
        self.settings.fair && matches!(self.settings.overflow, Overflow::Drop | Overflow::Wait(0.0))
    }

    pub(super) fn fair_place(&mut self, request: &Request) -> Option<Place> {
        let (width, needs) = (request.flight.size[0], &mut self.fairness.needs);
        let need = (width + self.settings.gap) / (width + self.settings.gap + self.width);
        if needs.len() == SAMPLE {
            needs.pop_front();
        }
        needs.push_back(need);

        let is_rush = self.fairness.last_drop.is_some_and(|time| self.now - time < RUSH_SECONDS * self.pace);
        let share = match is_rush {
            true => needs.iter().filter(|&&other| other <= need).sum::<f64>() / needs.iter().sum::<f64>(),
            false => 1.0,
        };
        let mut candidates = self.allowed_candidates(request);
        let own = (candidates.len() as f64 * share) as usize + 1;
        let place = self.soonest_place(request, candidates.by_ref().take(own), 0.0);
        if place.is_none() && self.soonest_place(request, candidates, 0.0).is_none() {
            self.fairness.last_drop = Some(self.now);
        }
        place
    }
}
