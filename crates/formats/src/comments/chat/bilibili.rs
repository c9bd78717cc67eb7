//! Reads the XML recordings of Bilibili live chat that BililiveRecorder, blrec, biliLive-tools and biliup write.

use std::{
    collections::HashSet,
    io::{self, BufRead, Read},
};

use super::log::{Ending, Log};
use crate::{
    comments::{CommentRecord, Parsed, xml},
    problem::Result,
};

/// The file is read in chunks of this many bytes. The last, incomplete record of a chunk is carried over to the next.
const CHUNK: usize = 1 << 20;
/// The maximum number of bytes that can be carried over with no record starting in them.
const CHUNK_LIMIT: usize = 64 << 20;
/// A `<toast>` is a duplicate if the same viewer has a `<guard>` (a membership purchase) within this many seconds.
const TOAST_SECONDS: i64 = 5;

pub(super) fn recognises(start: &str) -> bool {
    let headers = ["<BililiveRecorder", "<recorder>", "<video_start_time>", "recording_start_time_ms="];
    let notices = ["<s timestamp=", "<sc ts=", "<gift ts=", "<guard ts="];
    headers.iter().chain(&notices).any(|sign| start.contains(sign))
}

struct Recording {
    /// Whether blrec wrote the file. blrec XML-escapes the viewers' messages twice.
    is_blrec: bool,
    notices: xml::Notices,
    /// The viewer's name and the time in whole seconds of each `<guard>` (membership purchase).
    guards: HashSet<(String, i64)>,
    toasts: Vec<CommentRecord>,
}

pub(super) fn read(source: &mut impl BufRead, start: &str, log: &mut Log<'_>) -> Result<Ending> {
    let mut recording = Recording {
        is_blrec: xml::blrec_version(start).is_some(),
        notices: xml::Notices::of(start),
        guards: HashSet::new(),
        toasts: Vec::new(),
    };

    let mut bytes = Vec::new();
    let ending = loop {
        let read = source.take(CHUNK as u64).read_to_end(&mut bytes);
        let is_last = !matches!(read, Ok(CHUNK));
        let whole = if is_last { bytes.len() } else { before_last_record(&bytes) };
        let text = String::from_utf8_lossy(&bytes[..whole]).replace("\r\n", "\n");
        for (place, element) in xml::elements(&text) {
            match element.and_then(|element| recording.read(&element)) {
                Ok(Some(record)) => log.reading.push(record)?,
                Ok(None) => log.reading.keep(place.len().max(1024))?,
                Err(cause) => log.reading.leave_out(&text, place.start, cause),
            }
        }
        log.reading.lines_before += text.matches('\n').count();
        bytes.drain(..whole);
        if bytes.len() > CHUNK_LIMIT {
            let cause = format!("it has over {} MiB with no message", CHUNK_LIMIT >> 20);
            break Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        if is_last {
            break read.map(drop);
        }
    };
    for toast in recording.toasts {
        let second = toast.comment.time as i64;
        let mut nearby = second - TOAST_SECONDS..=second + TOAST_SECONDS;
        if !nearby.any(|second| recording.guards.contains(&(toast.name.clone(), second))) {
            log.reading.push(toast)?;
        }
    }
    Ok(ending)
}

/// The offset at which the last record starts, or 0. Only the newest chunk is searched, so that reading takes linear
/// time even in a file with no records.
fn before_last_record(bytes: &[u8]) -> usize {
    let starts_record = |&at: &usize| {
        [&b"<d "[..], b"<gift ", b"<sc ", b"<guard ", b"<s "].iter().any(|tag| bytes[at..].starts_with(tag))
    };
    (bytes.len().saturating_sub(CHUNK)..bytes.len()).rev().find(starts_record).unwrap_or(0)
}

impl Recording {
    /// Reads one element. A `<toast>` gives `None`, and is held back until all the guards that it may duplicate are
    /// known.
    fn read(&mut self, element: &xml::Element<'_>) -> Result<Option<CommentRecord>, String> {
        let name = element.attribute("user").or_else(|| element.attribute("username")).unwrap_or_default();
        let uid = element.attribute("uid").unwrap_or_default();
        let record = if element.name == "d" { self.comment(element, &name) } else { self.notices.read(element) }?;
        // Every viewer whose name is masked has the user id 0, so that id identifies nobody.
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

    fn comment(&mut self, element: &xml::Element<'_>, name: &str) -> Parsed {
        self.notices.see_comment(element);
        let mut record = xml::bilibili(element, false)?;
        // Live chat has no line breaks, so the text is taken again without turning `/n` into a line break.
        if record.goes_in_a_lane() {
            record.comment.text = element.text().into();
        }
        if self.is_blrec {
            let text = xml::unescape(&record.comment.text);
            record.comment.text =
                text.strip_prefix(name).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&text).into();
        }
        Ok(record)
    }
}
