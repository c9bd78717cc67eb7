//! Lays out a whole timeline at once, as subtitles and reports need.

use super::{
    lanes::Lanes,
    stack::{Stack, Window},
    timeline::{Scheduled, count_repeats, extend},
};
use crate::comment::{Comment, CommentOutcome, CommentSettings, PlacedComment};

/// The layout of a whole timeline, from [`lay_out_comments`]. A comment's id is its index in the input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentLayout {
    /// The outcome of each comment, by its id.
    pub outcomes: Vec<CommentOutcome>,
    /// The comments that are shown, in order of time, each with its final count of repeats.
    pub placed: Vec<PlacedComment>,
}

/// Lays out a whole timeline at once. The result is exactly what a [`CommentDisplay`](crate::CommentDisplay) of this
/// size would show with these comments scheduled. A chat box's message gets the place at which it first comes to rest.
pub fn lay_out_comments(
    comments: impl IntoIterator<Item = Comment>,
    settings: &CommentSettings,
    size: [f64; 2],
) -> CommentLayout {
    let mut lanes = Lanes::new(settings.resolved(1.0), 1.0, size);
    let mut timeline = Vec::new();
    extend(&mut timeline, (0..).zip(comments), false);
    if let Some(chat_box) = &settings.chat_box {
        return lay_out_box(&timeline, &Window::new(settings, chat_box, size));
    }
    count_repeats(&mut timeline, lanes.settings.merge_window);
    let mut outcomes = vec![CommentOutcome::Dropped; timeline.len()];
    let mut placed: Vec<PlacedComment> = Vec::new();
    // For each shown comment's id, its index in `placed`.
    let mut indices = vec![0; timeline.len()];
    for scheduled in &timeline {
        let outcome = lanes.offer(scheduled.id, &scheduled.comment, scheduled.repeats);
        match outcome {
            CommentOutcome::Merged(into) => placed[indices[into as usize]].merge(&scheduled.comment),
            CommentOutcome::Shown(_) => {
                indices[scheduled.id as usize] = placed.len();
                placed.extend(lanes.placed.values().next_back().cloned());
            }
            _ => {}
        }
        outcomes[scheduled.id as usize] = outcome;
        for &id in &lanes.evicted {
            outcomes[id as usize] = CommentOutcome::Evicted;
        }
    }
    placed.retain(|placed| outcomes[placed.id as usize] != CommentOutcome::Evicted);
    CommentLayout { outcomes, placed }
}

fn lay_out_box(timeline: &[Scheduled], window: &Window) -> CommentLayout {
    let mut stack = Stack::default();
    stack.stack_up(timeline, window);
    let placed: Vec<_> = (0..timeline.len()).filter_map(|index| stack.place_at_rest(timeline, window, index)).collect();
    let mut outcomes = vec![CommentOutcome::Dropped; timeline.len()];
    for placed in &placed {
        outcomes[placed.id as usize] = CommentOutcome::Shown(placed.flight);
    }
    CommentLayout { outcomes, placed }
}
