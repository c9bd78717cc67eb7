//! Keeps a display's lanes up to date with its clock: in order while it plays, and from a checkpoint after a seek.

use super::{CommentDisplay, LIVE_BIT, State};
use crate::{
    comment::{
        Comment, CommentOutcome, PlacedComment,
        lanes::Lanes,
        timeline::{self, LIVE_REPEATS},
    },
    math::positive_or,
    stage::Stage,
};

/// The layout state is saved after every this many comments, so that a seek need not replay from the start.
const CHECKPOINT_SPACING: usize = 2048;

impl CommentDisplay {
    pub(super) fn refresh_lanes(&mut self, stage: &Stage) {
        self.stack.placed.clear();
        let pace = if self.keep_speed { positive_or(self.clock.rate, 1.0) } else { 1.0 };
        let settings = self.settings.resolved(pace);
        let size = self.logical_size(stage);
        let time = self.clock.time();
        let wanted = Some((settings, pace, size));
        let before = std::mem::replace(&mut self.laid_out_for, wanted);
        let changed = before != wanted;
        if before.is_none_or(|(before, ..)| before.merge_window != settings.merge_window) {
            timeline::count_repeats(&mut self.timeline, settings.merge_window);
        }
        let stale_from = std::mem::replace(&mut self.stale_from, f64::INFINITY);
        let was_sought = self.clock.take_seek(self.state.lanes.now);
        let can_carry = if changed { self.state.lanes.can_carry_over_to(size) } else { self.state.is_carried };
        if self.carry_over && can_carry && !was_sought {
            self.state.is_carried = true;
            self.offer_overdue(stale_from);
            self.offer_due(time);
            if changed {
                self.carry_into(Lanes::new(settings, pace, size), time);
            }
            return;
        }

        if changed {
            self.checkpoints.clear();
        }
        let is_stale = stale_from < f64::INFINITY;
        if is_stale {
            self.checkpoints.retain(|state| state.lanes.now < stale_from);
        }
        let went_back = time < self.state.lanes.now;
        if went_back {
            self.forget_after(time);
        }
        if changed || is_stale || went_back || self.state.is_carried {
            self.replay(time, State::new(settings, pace, size));
        }
        self.offer_due(time);
    }

    /// Handles a rewind to `time`: drops later checkpoints, and forgets whether later comments were accepted, so that
    /// they are decided afresh when they come due again.
    fn forget_after(&mut self, time: f64) {
        let undone = self.due_by(time)..self.due_by(self.state.lanes.now);
        for scheduled in &mut self.timeline[undone] {
            scheduled.accepted = None;
        }
        self.checkpoints.retain(|state| state.lanes.now <= time);
    }

    /// Rebuilds the layout from the last checkpoint before `time`, or from `fresh` if there is none. Live comments that
    /// are still on screen get new places.
    fn replay(&mut self, time: f64, fresh: State) {
        let mut flying = std::mem::take(&mut self.state.lanes.placed);
        let linger = fresh.lanes.settings.linger;
        flying.retain(|_, placed| {
            placed.id & LIVE_BIT != 0 && (placed.comment.time..placed.flight.end + linger).contains(&time)
        });
        let from = flying.values().next().map_or(time, |first| first.comment.time);
        self.state = self.checkpoints.iter().rfind(|state| state.lanes.now <= from).cloned().unwrap_or(fresh);
        for PlacedComment { id, comment, repeats, merged, .. } in flying.into_values() {
            self.offer_due(comment.time);
            if !matches!(self.offer_live(id, &comment), CommentOutcome::Shown(_)) {
                self.live_tally.evict_one();
            } else if let Some(placed) = self.state.lanes.placed.values_mut().next_back() {
                placed.repeats = repeats;
                placed.merged = merged;
            }
        }
    }

    fn carry_into(&mut self, lanes: Lanes, time: f64) {
        self.checkpoints.clear();
        let old = std::mem::replace(&mut self.state.lanes, lanes);
        self.state.lanes.carry_over(old, time);
        self.count_evictions();
    }

    /// Lays out newly scheduled comments whose times, from `earliest` on, have already passed. The comments start now,
    /// so nothing on screen has to move.
    fn offer_overdue(&mut self, earliest: f64) {
        let now = self.state.lanes.now;
        if earliest > now {
            return;
        }
        let first = self.timeline.partition_point(|scheduled| scheduled.comment.time < earliest);
        self.state.next = self.due_by(now);
        for index in first..self.state.next {
            let due = &mut self.timeline[index];
            if due.accepted.is_some() {
                continue;
            }
            due.accepted = Some(self.accepting);
            let lanes = &mut self.state.lanes;
            let outcome = if self.accepting && now - due.comment.time < lanes.settings.crossing_time {
                lanes.offer(due.id, &due.comment.clone().with_time(now), due.repeats)
            } else {
                CommentOutcome::Dropped
            };
            due.was_dropped = outcome == CommentOutcome::Dropped;
            self.state.tally.count(outcome);
            self.count_evictions();
        }
    }

    fn offer_due(&mut self, time: f64) {
        while let Some(due) = self.timeline.get_mut(self.state.next).filter(|due| due.comment.time <= time) {
            let state = &mut self.state;
            let can_be_replayed = !state.has_seen_live && !state.is_carried;
            if can_be_replayed && state.next == (self.checkpoints.len() + 1) * CHECKPOINT_SPACING {
                self.checkpoints.push(state.clone());
            }
            // When a comment is replayed, it is accepted or refused just as it was the first time.
            let accepted = *due.accepted.get_or_insert(self.accepting);
            let outcome =
                if accepted { state.lanes.offer(due.id, &due.comment, due.repeats) } else { CommentOutcome::Dropped };
            due.was_dropped = outcome == CommentOutcome::Dropped;
            state.tally.count(outcome);
            state.next += 1;
            state.lanes.now = due.comment.time;
            self.count_evictions();
        }
    }

    pub(super) fn offer_live(&mut self, id: u64, comment: &Comment) -> CommentOutcome {
        self.state.has_seen_live = true;
        let outcome = self.state.lanes.offer(id, comment, LIVE_REPEATS);
        self.count_evictions();
        outcome
    }

    fn count_evictions(&mut self) {
        for id in self.state.lanes.evicted.drain(..) {
            let tally = if id & LIVE_BIT == 0 { &mut self.state.tally } else { &mut self.live_tally };
            tally.evict_one();
        }
    }
}
