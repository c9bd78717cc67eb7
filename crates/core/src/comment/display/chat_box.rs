//! What a display does in place of filling lanes, while it is a chat box.

use super::{CommentDisplay, LIVE_BIT, State};
use crate::{
    comment::{
        Comment, CommentOutcome,
        stack::{Window, height_of},
        timeline::Scheduled,
    },
    stage::Stage,
};

/// Live messages that have scrolled out are forgotten each time that this many more have been sent.
const SENDS_PER_SWEEP: u64 = 256;

impl CommentDisplay {
    /// The display's chat box, or `None` if the display has lanes.
    pub(super) fn window(&self, stage: &Stage) -> Option<Window> {
        Some(Window::new(&self.settings, self.settings.chat_box.as_ref()?, self.logical_size(stage)))
    }

    pub(super) fn refresh_box(&mut self, window: &Window) {
        if self.laid_out_for.take().is_some() {
            self.checkpoints.clear();
            self.state = State::new(self.state.lanes.settings, 1.0, [0.0; 2]);
        }
        self.stack.stack_up(&self.timeline, window);
        self.stack.show(&self.timeline, window, self.clock.time());
    }

    /// Puts a live message on the timeline, where it stays until it has scrolled out.
    pub(super) fn send_to_box(&mut self, comment: Comment, window: &Window) -> CommentOutcome {
        if height_of(&comment) == 0.0 {
            return CommentOutcome::Dropped;
        }
        self.live_in_box += 1;
        if self.live_tally.shown.is_multiple_of(SENDS_PER_SWEEP) {
            self.sweep();
        }
        let index = self.due_by(comment.time);
        self.timeline.insert(index, Scheduled::new(LIVE_BIT | self.next_id, comment, true));
        self.stack.forget_from(index);
        self.refresh_box(window);
        let placed = self.stack.place_at_rest(&self.timeline, window, index);
        placed.map_or(CommentOutcome::Dropped, |placed| CommentOutcome::Shown(placed.flight))
    }

    /// Forgets the live messages that have scrolled out, and the oldest of those that exceed the limit.
    fn sweep(&mut self) {
        let is_kept = |(index, scheduled): (usize, &Scheduled)| {
            let is_spare = index < self.stack.first_in_view || self.live_in_box > self.settings.limit;
            let is_forgotten = scheduled.id & LIVE_BIT != 0 && is_spare;
            self.live_in_box -= usize::from(is_forgotten);
            !is_forgotten
        };
        let kept: Vec<bool> = self.timeline.iter().enumerate().map(is_kept).collect();
        let mut verdicts = kept.iter();
        self.timeline.retain(|_| verdicts.next() == Some(&true));
        self.stack.retain(&kept);
    }
}
