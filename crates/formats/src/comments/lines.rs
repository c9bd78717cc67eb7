//! Reads text from a stream that has one comment on each line, in plain text or in JSON.

use serde::de::IgnoredAny;

use super::{
    CommentRecord, Reading, SCROLL, chat,
    json::{self, JsonReader},
};
use crate::problem::Result;

/// Lines with no time of their own are spaced this many seconds apart.
const SPACING: f64 = 0.2;

impl CommentRecord {
    /// Reads one line of a live stream: JSON with a `text`, a line of chat-downloader or yt-dlp, or else plain text.
    pub fn from_line(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        let is_object = line.trim_start().starts_with('{');
        if is_object && let Some(record) = chat::read_line(line).or_else(|| json::read_line(line)) {
            return record;
        }
        Self::new(0.0, SCROLL, line)
    }
}

/// Whether the text is JSON that runs over several lines, and so cannot be read a line at a time.
pub(super) fn is_json_document(text: &str) -> bool {
    json::starts_like_json(text) && !text.trim_start().lines().next().is_some_and(is_json_line)
}

fn is_json_line(line: &str) -> bool {
    json::starts_like_json(line) && serde_json::from_str::<IgnoredAny>(line).is_ok()
}

pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<()> {
    // A viewer's comment may start with # or //, so such a line is refused only if no line is a JSON record.
    if text.trim_start().starts_with("```") || !text.lines().any(|line| json::read_line(line).is_some()) {
        json::refuse_wrapped(reading.path, text)?;
    }
    let mut json_reader = JsonReader::new(text);
    let mut end = 0;
    let mut count = 0;
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if line.trim().is_empty() {
            continue;
        }
        let time = f64::from(count) * SPACING;
        count += 1;
        // A damaged record gets a warning, and is not shown as text.
        if is_json_line(line) || line.trim_start().starts_with("{\"") {
            json_reader.default_time = time;
            json_reader.read(start..end, reading)?;
        } else {
            reading.push(CommentRecord::new(time, SCROLL, line.trim_end_matches('\n')))?;
        }
    }
    if count == 0 { Ok(()) } else { json_reader.finish(reading) }
}
