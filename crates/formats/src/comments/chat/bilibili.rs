//! The XML that BililiveRecorder and blrec write of a Bilibili live room.

use std::{
    collections::HashSet,
    io::{self, BufRead, Read},
};

use multiplane_core::Color;

use super::log::{Ending, Log};
use crate::{
    comments::{
        CommentRecord, Parsed,
        fields::number,
        xml::{self, Element, unescape},
    },
    problem::Result,
};

/// In bytes. The text is read in pieces of about the first size, each cut before a record.
const PIECE: usize = 1 << 20;
const PIECE_LIMIT: usize = 64 << 20;
const SEEDS_A_YUAN: f64 = 1000.0;
/// Bilibili's colours, each with the least yuan that get it.
const PAID_COLORS: [(f64, Color); 6] = [
    (2000.0, Color::rgb(171, 26, 50)),
    (1000.0, Color::rgb(229, 77, 77)),
    (500.0, Color::rgb(224, 148, 67)),
    (100.0, Color::rgb(226, 181, 43)),
    (50.0, Color::rgb(66, 125, 158)),
    (0.0, Color::rgb(42, 96, 178)),
];
/// A toast repeats a guard of the same viewer that is at most this many seconds from it.
const TOAST_SECONDS: i64 = 5;

pub(super) fn recognises(start: &str) -> bool {
    let has_element = |name: &str| start.contains(&format!("<{name} ts="));
    start.contains("<BililiveRecorder")
        || start.contains("<recorder>")
        || ["sc", "gift", "guard"].into_iter().any(has_element)
}

struct Recording {
    /// blrec escapes what viewers say twice.
    is_blrec: bool,
    /// How many of a price's units make a yuan, if the recorder is known.
    price_unit: Option<f64>,
    /// Each by its viewer's name and its second.
    guards: HashSet<(String, i64)>,
    toasts: Vec<CommentRecord>,
}

pub(super) fn read(source: &mut impl BufRead, start: &str, log: &mut Log<'_>) -> Result<Ending> {
    let blrec_version = start.split_once("<recorder>").and_then(|(_, rest)| rest.trim_start().strip_prefix("blrec"));
    let is_early = |version: &str| {
        ["v0.", "v1.0.", "v1.1.", "v1.2.", "v1.3."].iter().any(|early| version.trim_start().starts_with(early))
    };
    let price_unit = match blrec_version {
        Some(version) => Some(if is_early(version) { 1.0 } else { SEEDS_A_YUAN }),
        None => start.contains("<BililiveRecorder").then_some(1.0),
    };
    let mut recording =
        Recording { is_blrec: blrec_version.is_some(), price_unit, guards: HashSet::new(), toasts: Vec::new() };

    let mut bytes = Vec::new();
    let ending = loop {
        let read = source.take(PIECE as u64).read_to_end(&mut bytes);
        let is_last = !matches!(read, Ok(PIECE));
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
        if bytes.len() > PIECE_LIMIT {
            break Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                format!("it has over {} MiB with no message", PIECE_LIMIT >> 20),
            ));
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
    let starts_record =
        |&at: &usize| [&b"<d "[..], b"<gift ", b"<sc ", b"<guard "].iter().any(|tag| bytes[at..].starts_with(tag));
    (bytes.len().saturating_sub(PIECE)..bytes.len()).rev().find(starts_record).unwrap_or(0)
}

impl Recording {
    /// A toast is kept for the end, when it is known whether it repeats a guard.
    fn read(&mut self, element: &Element<'_>) -> std::result::Result<Option<CommentRecord>, String> {
        let [name, uid] = ["user", "uid"].map(|key| element.attribute(key).unwrap_or_default());
        let record = if element.name == "d" { self.comment(element, &name) } else { notice(element, self.price_unit) }?;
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

    fn comment(&self, element: &Element<'_>, name: &str) -> Parsed {
        let mut record = xml::bilibili(element, false)?;
        // Live chat has no line breaks, so `/n` is just those two characters.
        if record.is_supported() {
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

/// A paid message, a gift, a guard or a toast.
pub(crate) fn notice(element: &Element<'_>, price_unit: Option<f64>) -> Parsed {
    let value = |key: &str| element.attribute(key).and_then(|value| number(&value));
    let time = value("ts").ok_or("it has no ts")?;
    let count = value("giftcount").or(value("count")).map_or(1, |count| count as u32);
    let record = match element.name {
        "sc" => {
            // Nobody can pay this many yuan.
            const SURELY_SEEDS: f64 = 30_000.0;
            let price = value("price").unwrap_or(0.0).max(0.0);
            let yuan = price / price_unit.unwrap_or(if price >= SURELY_SEEDS { SEEDS_A_YUAN } else { 1.0 });
            let color = PAID_COLORS.iter().find(|(least, _)| yuan >= *least).map_or(Color::WHITE, |&(_, color)| color);
            CommentRecord::paid(time, &format!("¥{yuan}"), color, &element.text())
        }
        "gift" => CommentRecord::gift(time, count, &element.attribute("giftname").unwrap_or_default()),
        _ => {
            let rank =
                ["总督", "提督"].get((value("level").unwrap_or(3.0) as usize).wrapping_sub(1)).unwrap_or(&"舰长");
            CommentRecord::gift(time, count, rank)
        }
    };
    let [uid, name] = ["uid", "user"].map(|key| element.attribute(key).unwrap_or_default());
    Ok(record.sent_by(&uid, &name))
}
