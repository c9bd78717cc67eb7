//! Finds the stretches of a chat that have the most comments.

use std::cmp::Reverse;

/// Chat lags behind what it reacts to, so this share of a moment comes before its middle comment.
const LEAD_IN: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub start: f64,
    pub end: f64,
    /// The number of comments from `start` until before `end`.
    pub count: usize,
}

/// The number of sorted times from `start` until before `end`.
pub fn count_between(times: &[f64], start: f64, end: f64) -> usize {
    times.partition_point(|&time| time < end) - times.partition_point(|&time| time < start)
}

/// Up to `most` moments of this length that do not overlap, busiest first. `times` must be sorted, and those before 0 do
/// not count. Each moment starts on a whole second.
pub fn busiest(times: &[f64], seconds: f64, most: usize) -> Vec<Moment> {
    let times = &times[times.partition_point(|&time| time < 0.0)..];
    let from = |start: f64| Moment { start, end: start + seconds, count: count_between(times, start, start + seconds) };
    let mut candidates: Vec<Moment> =
        times.chunk_by(|a, b| a.floor() == b.floor()).map(|same_second| from(same_second[0].floor())).collect();
    candidates.sort_by_key(|moment| Reverse(moment.count));

    let mut chosen: Vec<Moment> = Vec::new();
    for candidate in candidates.into_iter().filter(|candidate| candidate.count > 0) {
        let is_free = |own: &Moment| chosen.iter().all(|other| own.end <= other.start || other.end <= own.start);
        if !is_free(&candidate) {
            continue;
        }
        let middle = times[times.partition_point(|&time| time < candidate.start) + candidate.count / 2];
        let framed = from((middle - LEAD_IN * seconds).floor().max(0.0));
        // A rush that fills the whole moment is left where it is, since a shift would cut off its end.
        let is_better = is_free(&framed) && framed.count * 10 >= candidate.count * 9;
        chosen.push(if is_better { framed } else { candidate });
        if chosen.len() == most {
            break;
        }
    }
    chosen.sort_by_key(|moment| Reverse(moment.count));
    chosen
}
