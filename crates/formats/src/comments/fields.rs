//! Parses the `p` field of Bilibili and dandanplay, which lists a comment's time, mode, colour and more, with commas.

use multiplane_core::Color;

use super::{CommentRecord, Parsed, color, parse_number, positioned};
use crate::problem::quoted;

/// The index of each value in a comma-separated `p` field.
pub(super) struct Columns {
    time: usize,
    units_per_second: f64,
    mode: usize,
    size: Option<usize>,
    color: usize,
    sender: usize,
}

const BILIBILI: Columns = Columns { time: 0, units_per_second: 1.0, mode: 1, size: Some(2), color: 3, sender: 6 };
const DANDANPLAY: Columns = Columns { time: 0, units_per_second: 1.0, mode: 1, size: None, color: 2, sender: 3 };
pub(super) const ACFUN: Columns =
    Columns { time: 0, units_per_second: 1.0, mode: 2, size: Some(3), color: 1, sender: 4 };
pub(super) const BILIBILI_2: Columns =
    Columns { time: 2, units_per_second: 1000.0, mode: 3, size: Some(4), color: 5, sender: 8 };

impl Columns {
    /// Detects the layout of a `p` field in XML. Some servers put dandanplay's short `p` in Bilibili's XML, and some
    /// files shorten Bilibili's own `p`.
    ///
    /// The third value is Bilibili's font size or dandanplay's colour. A small number is assumed to be a size, since as
    /// a colour it would be nearly black.
    pub fn in_xml(p: &str) -> Self {
        let third_is_a_size =
            p.split(',').nth(2).and_then(parse_number).is_some_and(|value| (1.0..128.0).contains(&value));
        if third_is_a_size || p.split(',').count() > 4 { BILIBILI } else { DANDANPLAY }
    }

    /// Detects the layout of a `p` field in JSON. Some servers put Bilibili's long `p` in dandanplay's JSON.
    pub fn in_json(p: &str) -> Self {
        if p.split(',').count() >= 8 { BILIBILI } else { DANDANPLAY }
    }

    pub fn read(&self, p: &str, text: &str) -> Parsed {
        let fields: Vec<&str> = p.splitn(12, ',').collect();
        let field = |index: usize| fields.get(index).copied().unwrap_or_default();
        let (Some(time), Some(mode)) = (parse_number(field(self.time)), parse_number(field(self.mode))) else {
            return Err(format!("{} has no time and mode", quoted(p)));
        };
        let mut record = bilibili(time / self.units_per_second, mode as u32, text);
        record.set_size(self.size.and_then(|index| parse_number(field(index))));
        record.comment.color = color::parse(field(self.color)).unwrap_or(Color::WHITE);
        record.sender = field(self.sender).trim().into();
        positioned::read_bilibili(&mut record, text);
        Ok(record)
    }
}

/// Creates a record from Bilibili's text, in which `/n` is a line break.
pub(super) fn bilibili(time: f64, mode: u32, text: &str) -> CommentRecord {
    CommentRecord::new(time, mode, &text.replace("/n", "\n"))
}
