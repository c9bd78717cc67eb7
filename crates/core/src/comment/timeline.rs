//! The timeline of scheduled comments, whose times are known in advance.

use std::collections::{HashMap, VecDeque};

use super::{Comment, merge_key::MergeKey};
use crate::math::clamp;

/// The largest time, in seconds. Beyond this limit, f64 is too coarse to animate from frame to frame.
pub(super) const TIME_LIMIT: f64 = 1e12;
/// The repeat count that a live comment reserves room for. Its repeats cannot be counted ahead, so two digits are
/// assumed.
pub(super) const LIVE_REPEATS: u32 = 99;

#[derive(Clone, Debug)]
pub(super) struct Scheduled {
    pub id: u64,
    pub comment: Comment,
    /// The ×N repeat count to reserve room for: this comment plus the later comments that could merge into it.
    pub repeats: u32,
    /// Whether the comment arrived during playback, too late for repeats to be counted ahead.
    pub is_live: bool,
    /// Whether the display was accepting comments when this comment came due. `None` before the comment is due.
    pub accepted: Option<bool>,
    /// Whether the comment was dropped when it last came due.
    pub was_dropped: bool,
}

impl Scheduled {
    pub fn new(id: u64, mut comment: Comment, is_live: bool) -> Self {
        comment.time = clamp(comment.time, -TIME_LIMIT, TIME_LIMIT);
        let repeats = if is_live { LIVE_REPEATS } else { 1 };
        Self { id, comment, repeats, is_live, accepted: None, was_dropped: false }
    }
}

/// Adds comments, keeping the timeline sorted by time and then by arrival. Returns the earliest time that was added.
pub(super) fn extend(
    timeline: &mut Vec<Scheduled>,
    comments: impl IntoIterator<Item = (u64, Comment)>,
    is_live: bool,
) -> f64 {
    let before = timeline.len();
    let mut earliest = f64::INFINITY;
    let added = comments.into_iter().map(|(id, comment)| Scheduled::new(id, comment, is_live));
    timeline.extend(added.inspect(|scheduled| earliest = earliest.min(scheduled.comment.time)));
    let unmoved = timeline[..before].partition_point(|scheduled| scheduled.comment.time <= earliest);
    timeline[unmoved..].sort_by(|a, b| a.comment.time.total_cmp(&b.comment.time));
    earliest
}

/// Counts in advance how often each comment is repeated, so that only repeated comments reserve room for a ×N count.
///
/// `timeline` may be any suffix of the whole timeline. Returns the time of the first comment whose count has changed.
pub(super) fn count_repeats(timeline: &mut [Scheduled], window: f64) -> f64 {
    let mut first_change = f64::INFINITY;
    if window <= 0.0 {
        return first_change;
    }
    // A sliding window: the comments up to `window` seconds after the current one, latest first, and their counts by
    // key.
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
