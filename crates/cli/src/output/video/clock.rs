//! Finds when a video's picture ends, in seconds from the start of the file.

use std::{ffi::OsStr, ops::ControlFlow};

use anyhow::Result;
use serde_json::Value;

use super::probe::{self, number, positive};
use crate::progress;

/// ffmpeg closes the gap when timestamps go back by more than this many seconds. In a broadcast, the same goes for a
/// forward jump of more than `STEP_AHEAD`.
const STEP_BACK: f64 = 0.1;
const STEP_AHEAD: f64 = 10.0;
/// The duration assumed for a frame whose packet states none.
const USUAL_FRAME_SECONDS: f64 = 0.04;

#[derive(Clone, Copy)]
pub struct Clock {
    /// The time at which the picture ends, with timestamp jumps removed. If the scan stopped early, this is the time
    /// that the scan reached.
    pub end: f64,
    /// The number of timestamp discontinuities, such as those after a reconnection or an advert.
    pub jumps: u32,
}

impl Clock {
    /// Scans the video's packet timestamps, stopping after `horizon` seconds of video.
    pub fn scan(url: &OsStr, stream: &Value, format: &Value, is_broadcast: bool, horizon: f64) -> Result<Self> {
        let _spinner = progress::spinner("measuring the video");
        let continuous = -STEP_BACK..=if is_broadcast { STEP_AHEAD } else { f64::MAX };
        let mut clock = Self { end: start_offset(stream, format), jumps: 0 };
        let mut last_time = None;
        let mut last_duration = 0.0;
        probe::packets(url, &[], |packet| {
            let step = packet.time.zip(last_time).map(|(time, last): (f64, f64)| time - last);
            let even_step = step.filter(|step| continuous.contains(step));
            clock.jumps += u32::from(step != even_step);
            clock.end += even_step.unwrap_or(last_duration);
            last_time = packet.time;
            last_duration = packet.duration.or(even_step).unwrap_or(USUAL_FRAME_SECONDS);
            if clock.end > horizon { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        clock.end += last_duration;
        Ok(clock)
    }
}

/// The end of the picture according to the file's metadata. If only the whole file has a duration, the picture may
/// really end sooner.
pub fn stated_end(stream: &Value, format: &Value) -> Option<f64> {
    if let Some(seconds) = positive(&stream["duration"]) {
        return Some(start_offset(stream, format) + seconds);
    }
    // Matroska's DURATION tag holds the last timestamp, as H:MM:SS.
    let tag = stream["tags"]["DURATION"].as_str();
    let tagged =
        tag.and_then(|tag| tag.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?)));
    let tagged = tagged.map(|end| end - number(&format["start_time"]).unwrap_or(0.0)).filter(|end| *end > 0.0);
    let whole = positive(&format["duration"])?;
    Some(tagged.map_or(whole, |end| end.min(whole)))
}

/// The seconds between the start of the file and the start of the video stream.
fn start_offset(stream: &Value, format: &Value) -> f64 {
    number(&stream["start_time"]).zip(number(&format["start_time"])).map_or(0.0, |(own, first)| (own - first).max(0.0))
}
