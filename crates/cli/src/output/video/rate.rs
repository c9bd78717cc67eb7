//! Chooses one frame rate for a video.

use std::{ffi::OsStr, ops::ControlFlow};

use serde_json::Value;

use super::probe::{self, positive};

const FASTEST: f64 = 240.0;
const FASTEST_USUAL: f64 = 61.0;
/// Two rates within this factor of each other count as the same.
const SAME_RATE: f64 = 1.02;
/// The timestamps are sampled at this many places, for this many frames each.
const PLACES: u32 = 5;
const FRAMES_A_PLACE: u32 = 300;
/// Jitter is averaged out over this many frames, or fewer in a very short video.
const RUN: usize = 6;

/// `seekable_length` is the video's length, where seeking is cheap. Each field of interlaced video counts as a frame.
pub fn of(url: &OsStr, stream: &Value, seekable_length: Option<f64>, is_interlaced: bool) -> f64 {
    // The first is the lowest rate that has a tick for every timestamp, so with uneven timestamps it is far too high.
    let stated = ["r_frame_rate", "avg_frame_rate"].map(|key| positive(&stream[key]).filter(|rate| *rate <= FASTEST));
    let rate = match stated {
        [Some(ticks), Some(average)] if ticks <= FASTEST_USUAL && are_same(ticks, average) => ticks,
        _ => match brisk_rate(url, seekable_length) {
            Some(brisk) => {
                let matching = stated.into_iter().flatten().find(|rate| are_same(*rate, brisk));
                matching.unwrap_or(brisk.round().clamp(1.0, FASTEST))
            }
            None => stated.into_iter().flatten().reduce(f64::min).unwrap_or(60.0),
        },
    };
    // A rate above 30 already counts fields.
    if is_interlaced && rate < 30.0 * SAME_RATE { 2.0 * rate } else { rate }
}

fn are_same(a: f64, b: f64) -> bool {
    a.max(b) <= a.min(b) * SAME_RATE
}

/// The rate of the fastest tenth of the video. The average would drop frames wherever a screen recording moves.
fn brisk_rate(url: &OsStr, seekable_length: Option<f64>) -> Option<f64> {
    let later_places = seekable_length
        .into_iter()
        .flat_map(|seconds| (1..PLACES).map(move |place| seconds * f64::from(place) / f64::from(PLACES)));
    let later_intervals: String = later_places.map(|start| format!(",{start:.3}%+#{FRAMES_A_PLACE}")).collect();
    let mut times = Vec::new();
    // If a seek fails, the places before it still tell the rate.
    let _ = probe::packets(url, &["-read_intervals", &format!("%+#{FRAMES_A_PLACE}{later_intervals}")], |packet| {
        times.extend(packet.time);
        ControlFlow::Continue(())
    });
    let steps = (times.len() / 4).clamp(1, RUN);
    let runs = times.windows(steps + 1).filter(|run| run.is_sorted_by(|a, b| a < b));
    let mut rates: Vec<f64> = runs.map(|run| steps as f64 / (run[steps] - run[0])).collect();
    rates.sort_by(|a, b| b.total_cmp(a));
    rates.get(rates.len() / 10).copied()
}
