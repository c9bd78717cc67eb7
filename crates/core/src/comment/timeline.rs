//! Comments that are known ahead of time.

use std::collections::{HashMap, VecDeque};

use super::lanes::Lanes;
use crate::{
    comment::{Comment, CommentSettings, Fate, PlacedComment},
    math::clamp,
};

/// Beyond this many seconds, f64 cannot tell frames apart.
pub(super) const TIME_LIMIT: f64 = 1e12;

#[derive(Clone, Debug)]
pub(super) struct Scheduled {
    pub id: u64,
    pub comment: Comment,
    /// Itself and the later comments that could merge into it.
    pub repeats: u32,
    /// Whether the display was accepting comments when this one came due. It is `None` until then.
    pub accepted: Option<bool>,
}

/// Adds comments, keeping the timeline in order of time and then of arrival. It returns the earliest of their times.
pub(super) fn extend(timeline: &mut Vec<Scheduled>, comments: impl IntoIterator<Item = (u64, Comment)>) -> f64 {
    let (before, mut earliest) = (timeline.len(), f64::INFINITY);
    timeline.extend(comments.into_iter().map(|(id, mut comment)| {
        comment.time = clamp(comment.time, -TIME_LIMIT, TIME_LIMIT);
        earliest = earliest.min(comment.time);
        Scheduled { id, comment, repeats: 1, accepted: None }
    }));
    let unmoved = timeline[..before].partition_point(|scheduled| scheduled.comment.time <= earliest);
    timeline[unmoved..].sort_by(|a, b| a.comment.time.total_cmp(&b.comment.time));
    earliest
}

/// Counts ahead of time how often each comment is repeated, so that only those which get a ×N mark keep room for one.
pub(super) fn count_repeats(timeline: &mut [Scheduled], window: f64) {
    if window <= 0.0 {
        return;
    }
    let mut later: HashMap<&str, VecDeque<f64>> = HashMap::new();
    for Scheduled { comment, repeats, .. } in timeline.iter_mut().rev() {
        let times = later.entry(&comment.text).or_default();
        times.push_back(comment.time);
        while times.pop_front_if(|time| *time - comment.time > window).is_some() {}
        *repeats = times.len() as u32;
    }
}

/// A whole timeline laid out at once. A comment's id is its index in what was given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentLayout {
    /// The fate of each comment.
    pub fates: Vec<Fate>,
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
    extend(&mut timeline, (0..).zip(comments));
    count_repeats(&mut timeline, lanes.settings.merge_window);
    let mut fates = vec![Fate::Dropped; timeline.len()];
    let mut repeats = vec![0u32; timeline.len()];
    let mut placed = Vec::new();
    for scheduled in &timeline {
        let fate = lanes.offer(scheduled.id, &scheduled.comment, scheduled.repeats);
        match fate {
            Fate::Merged(into) => {
                repeats[into as usize] = repeats[into as usize].saturating_add(scheduled.comment.count())
            }
            Fate::Shown(_) => placed.extend(lanes.placed.values().next_back().cloned()),
            _ => {}
        }
        fates[scheduled.id as usize] = fate;
        for &id in &lanes.evicted {
            fates[id as usize] = Fate::Evicted;
        }
    }
    placed.retain_mut(|placed| {
        placed.repeats = placed.repeats.saturating_add(repeats[placed.id as usize]);
        fates[placed.id as usize] != Fate::Evicted
    });
    CommentLayout { fates, placed }
}
