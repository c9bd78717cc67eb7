//! Comments that are known ahead of time.

use std::collections::{HashMap, VecDeque};

use super::{lanes::Lanes, merge_key::MergeKey};
use crate::{
    comment::{Comment, CommentOutcome, CommentSettings, PlacedComment},
    math::clamp,
};

/// Beyond this many seconds, f64 cannot tell frames apart.
pub(super) const TIME_LIMIT: f64 = 1e12;
/// A live comment's repeats cannot be counted ahead, so its ×N mark keeps room for two digits.
pub(super) const LIVE_REPEATS: u32 = 99;

#[derive(Clone, Debug)]
pub(super) struct Scheduled {
    pub id: u64,
    pub comment: Comment,
    /// The count that the comment's ×N mark keeps room for: itself and the later comments that could merge into it.
    pub repeats: u32,
    /// Whether the comment arrived during playback, too late for repeats to be counted ahead.
    pub is_live: bool,
    /// Whether the display was accepting comments when this one came due. It is `None` until then.
    pub accepted: Option<bool>,
    /// Whether the comment was dropped when it last came due.
    pub was_dropped: bool,
}

/// Adds comments, keeping the timeline in order of time and then of arrival. Returns the earliest of their times.
pub(super) fn extend(
    timeline: &mut Vec<Scheduled>,
    comments: impl IntoIterator<Item = (u64, Comment)>,
    is_live: bool,
) -> f64 {
    let (before, mut earliest) = (timeline.len(), f64::INFINITY);
    let repeats = if is_live { LIVE_REPEATS } else { 1 };
    timeline.extend(comments.into_iter().map(|(id, mut comment)| {
        comment.time = clamp(comment.time, -TIME_LIMIT, TIME_LIMIT);
        earliest = earliest.min(comment.time);
        Scheduled { id, comment, repeats, is_live, accepted: None, was_dropped: false }
    }));
    let unmoved = timeline[..before].partition_point(|scheduled| scheduled.comment.time <= earliest);
    timeline[unmoved..].sort_by(|a, b| a.comment.time.total_cmp(&b.comment.time));
    earliest
}

/// Counts ahead of time how often each comment is repeated, so that only those which get a ×N mark keep room for one.
///
/// `timeline` may be any ending of the whole. Returns the time of the first comment whose count has changed.
pub(super) fn count_repeats(timeline: &mut [Scheduled], window: f64) -> f64 {
    let mut first_change = f64::INFINITY;
    if window <= 0.0 {
        return first_change;
    }
    // The comments within the window after the present one, latest first, and how many of them have each key.
    let mut ahead: VecDeque<(f64, MergeKey)> = VecDeque::new();
    let mut counts: HashMap<MergeKey, u32> = HashMap::new();
    for Scheduled { comment, repeats, .. } in timeline.iter_mut().rev().filter(|scheduled| !scheduled.is_live) {
        let Some(key) = MergeKey::of(comment) else { continue };
        while let Some((_, passed)) = ahead.pop_front_if(|(time, _)| *time - comment.time > window) {
            match counts.get_mut(&passed) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(counts.remove(&passed)),
            }
        }
        ahead.push_back((comment.time, key.clone()));
        let count = *counts.entry(key).and_modify(|count| *count += 1).or_insert(1);
        if std::mem::replace(repeats, count) != count {
            first_change = comment.time;
        }
    }
    first_change
}

/// A whole timeline laid out at once. A comment's id is its index in what was given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentLayout {
    /// The fate of each comment.
    pub outcomes: Vec<CommentOutcome>,
    /// Those that are shown, in order of time, each with its final count of repeats.
    pub placed: Vec<PlacedComment>,
}

/// Just what a [`CommentDisplay`](crate::CommentDisplay) of this size would show with these comments scheduled.
pub fn lay_out_comments(
    comments: impl IntoIterator<Item = Comment>,
    settings: &CommentSettings,
    size: [f64; 2],
) -> CommentLayout {
    let mut lanes = Lanes::new(settings.resolved(1.0), 1.0, size);
    let mut timeline = Vec::new();
    extend(&mut timeline, (0..).zip(comments), false);
    count_repeats(&mut timeline, lanes.settings.merge_window);
    let mut outcomes = vec![CommentOutcome::Dropped; timeline.len()];
    let mut placed: Vec<PlacedComment> = Vec::new();
    // For each shown comment's id, its index in `placed`.
    let mut indices = vec![0; timeline.len()];
    for scheduled in &timeline {
        let outcome = lanes.offer(scheduled.id, &scheduled.comment, scheduled.repeats);
        match outcome {
            CommentOutcome::Merged(into) => placed[indices[into as usize]].fold_in(&scheduled.comment),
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
