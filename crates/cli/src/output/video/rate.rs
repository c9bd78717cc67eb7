//! Chooses a constant frame rate for a video, whose own rate may be variable.

use std::{ffi::OsStr, ops::ControlFlow};

use serde_json::Value;

use super::probe::{self, positive};

const MAX_FPS: f64 = 240.0;
const MAX_COMMON_FPS: f64 = 61.0;
/// Two rates within this factor of each other count as the same.
const SAME_RATE: f64 = 1.02;
/// Timestamps are sampled at this many places in the video, for `FRAMES_A_PLACE` frames at each place.
const PLACES: u32 = 5;
const FRAMES_A_PLACE: u32 = 300;
/// The number of frames over which timestamp jitter is averaged. A very short video uses fewer.
const RUN: usize = 6;

/// Chooses the frame rate for a video stream, counting each field of interlaced video as a frame. `seekable_length` is
/// the video's length in seconds, given only if seeking is cheap.
pub fn of(url: &OsStr, stream: &Value, seekable_length: Option<f64>, is_interlaced: bool) -> f64 {
    // `r_frame_rate` is the lowest rate that has a tick for every timestamp, so it is far too high when timestamps are
    // uneven.
    let stated = ["r_frame_rate", "avg_frame_rate"].map(|key| positive(&stream[key]).filter(|rate| *rate <= MAX_FPS));
    let rate = match stated {
        [Some(ticks), Some(average)] if ticks <= MAX_COMMON_FPS && are_same(ticks, average) => ticks,
        _ => match peak_rate(url, seekable_length) {
            Some(peak) => {
                let matching = stated.into_iter().flatten().find(|rate| are_same(*rate, peak));
                matching.unwrap_or(peak.round().clamp(1.0, MAX_FPS))
            }
            None => stated.into_iter().flatten().reduce(f64::min).unwrap_or(60.0),
        },
    };
    // An interlaced video's rate is doubled to its field rate, unless the rate is above 30 and so already counts
    // fields.
    if is_interlaced && rate < 30.0 * SAME_RATE { 2.0 * rate } else { rate }
}

fn are_same(a: f64, b: f64) -> bool {
    a.max(b) <= a.min(b) * SAME_RATE
}

/// The 90th percentile of the video's frame rate. Using the average rate would drop frames wherever a screen recording
/// has motion.
fn peak_rate(url: &OsStr, seekable_length: Option<f64>) -> Option<f64> {
    let later_places = seekable_length
        .into_iter()
        .flat_map(|seconds| (1..PLACES).map(move |place| seconds * f64::from(place) / f64::from(PLACES)));
    let later_intervals: String = later_places.map(|start| format!(",{start:.3}%+#{FRAMES_A_PLACE}")).collect();
    let mut times = Vec::new();
    // Errors are ignored: if a seek fails, the timestamps that were already sampled still give a rate.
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
