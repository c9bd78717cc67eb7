//! Runs ffprobe on a file, and parses the results.

use std::{
    ffi::OsStr,
    io::{BufRead, BufReader},
    ops::ControlFlow,
};

use anyhow::Result;
use serde_json::Value;

use crate::output::process::{self, Process};

pub fn json(url: &OsStr, options: &[&str]) -> Result<Value> {
    let mut command = process::ffprobe();
    command.args(options).args(["-of", "json"]).arg(url);
    Ok(serde_json::from_str(&String::from_utf8_lossy(&process::output_of(command)?))?)
}

/// The timing of one packet of the video stream, in seconds.
pub struct Packet {
    /// The packet's decoding timestamp (DTS). A raw stream with no container has none.
    pub time: Option<f64>,
    pub duration: Option<f64>,
}

/// Passes the timing of each video packet to `take`, without decoding, until `take` returns `Break`.
pub fn packets(url: &OsStr, options: &[&str], mut take: impl FnMut(Packet) -> ControlFlow<()>) -> Result<()> {
    let mut command = process::ffprobe();
    command.args(["-select_streams", "V:0", "-show_entries", "packet=dts_time,duration_time", "-of", "csv"]);
    command.args(options).arg(url);
    let (mut process, lines) = Process::start_reading(command)?;
    for line in BufReader::new(lines).lines() {
        let line = line?;
        let Some(fields) = line.strip_prefix("packet,") else { continue };
        let mut numbers = fields.split(',').map(|field| field.parse().ok());
        if take(Packet { time: numbers.next().flatten(), duration: numbers.next().flatten() }).is_break() {
            return Ok(());
        }
    }
    process.wait()
}

/// Parses one of ffprobe's numbers, written like `2.5`, `30000/1001` or `4:3`.
pub fn number(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.is_finite())
}

pub fn positive(value: &Value) -> Option<f64> {
    number(value).filter(|number| *number > 0.0)
}

/// Whether `name` is a string that starts with any of `starts`.
pub fn starts_with_any(name: &Value, starts: &[&str]) -> bool {
    name.as_str().is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
}
