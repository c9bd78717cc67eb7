//! The XML that BililiveRecorder, blrec, biliLive-tools and biliup write of a live room.

use std::{
    collections::HashSet,
    io::{self, BufRead, Read},
};

use super::log::{Ending, Log};
use crate::{
    comments::{
        CommentRecord, Parsed,
        xml::{
            self,
            element::{Element, elements, unescape},
            notices::{Notices, blrec_version},
        },
    },
    problem::Result,
};

/// In bytes. The text is read in pieces of about the first size, each cut before a record.
const PIECE: usize = 1 << 20;
const PIECE_LIMIT: usize = 64 << 20;
/// A toast repeats a guard of the same viewer that is at most this many seconds from it.
const TOAST_SECONDS: i64 = 5;

pub(super) fn recognises(start: &str) -> bool {
    let has_element = |name: &str| start.contains(&format!("<{name} ts="));
    start.contains("<BililiveRecorder")
        || ["<recorder>", "<video_start_time>", "recording_start_time_ms=", "<s timestamp="]
            .iter()
            .any(|sign| start.contains(sign))
        || ["sc", "gift", "guard"].into_iter().any(has_element)
}

struct Recording {
    /// blrec escapes what viewers say twice.
    is_blrec: bool,
    notices: Notices,
    /// Each by its viewer's name and its second.
    guards: HashSet<(String, i64)>,
    toasts: Vec<CommentRecord>,
}

pub(super) fn read(source: &mut impl BufRead, start: &str, log: &mut Log<'_>) -> Result<Ending> {
    let mut recording = Recording {
        is_blrec: blrec_version(start).is_some(),
        notices: Notices::of(start),
        guards: HashSet::new(),
        toasts: Vec::new(),
    };

    let mut bytes = Vec::new();
    let ending = loop {
        let read = source.take(PIECE as u64).read_to_end(&mut bytes);
        let is_last = !matches!(read, Ok(PIECE));
        let whole = if is_last { bytes.len() } else { before_last_record(&bytes) };
        let text = String::from_utf8_lossy(&bytes[..whole]).replace("\r\n", "\n");
        for (place, element) in elements(&text) {
            match element.and_then(|element| recording.read(&element)) {
                Ok(Some(record)) => log.reading.push(record)?,
                Ok(None) => log.reading.keep(place.len().max(1024))?,
                Err(cause) => log.reading.leave_out(&text, place.start, cause),
            }
        }
        log.reading.lines_before += text.matches('\n').count();
        bytes.drain(..whole);
        if bytes.len() > PIECE_LIMIT {
            let cause = format!("it has over {} MiB with no message", PIECE_LIMIT >> 20);
            break Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        if is_last {
            break read.map(drop);
        }
    };
    for toast in recording.toasts {
        let second = toast.comment.time as i64;
        if !(second - TOAST_SECONDS..=second + TOAST_SECONDS)
            .any(|second| recording.guards.contains(&(toast.name.clone(), second)))
        {
            log.reading.push(toast)?;
        }
    }
    Ok(ending)
}

/// It looks only in the newest piece, so a file with no records takes no more than linear time.
fn before_last_record(bytes: &[u8]) -> usize {
    let starts_record = |&at: &usize| {
        [&b"<d "[..], b"<gift ", b"<sc ", b"<guard ", b"<s "].iter().any(|tag| bytes[at..].starts_with(tag))
    };
    (bytes.len().saturating_sub(PIECE)..bytes.len()).rev().find(starts_record).unwrap_or(0)
}

impl Recording {
    /// A toast is kept for the end, when it is known whether it repeats a guard.
    fn read(&mut self, element: &Element<'_>) -> std::result::Result<Option<CommentRecord>, String> {
        let name = element.attribute("user").or_else(|| element.attribute("username")).unwrap_or_default();
        let uid = element.attribute("uid").unwrap_or_default();
        let record = if element.name == "d" { self.comment(element, &name) } else { self.notices.read(element) }?;
        // Every viewer whose name is masked has the number 0.
        let sender =
            [&record.sender, &uid].into_iter().find(|id| !matches!(id.as_str(), "" | "0")).cloned().unwrap_or_default();
        let record = record.sent_by(&sender, &name);
        if element.name == "guard" {
            self.guards.insert((record.name.clone(), record.comment.time as i64));
        }
        if element.name == "toast" {
            self.toasts.push(record);
            return Ok(None);
        }
        Ok(Some(record))
    }

    fn comment(&mut self, element: &Element<'_>, name: &str) -> Parsed {
        self.notices.see_comment(element);
        let mut record = xml::bilibili(element, false)?;
        // Live chat has no line breaks, so `/n` is just those two characters.
        if record.goes_in_a_lane() {
            record.comment.text = element.text().into();
        }
        if self.is_blrec {
            let text = unescape(&record.comment.text);
            record.comment.text =
                text.strip_prefix(name).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&text).into();
        }
        Ok(record)
    }
}
