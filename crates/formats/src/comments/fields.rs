//! The fields that several formats share.

use multiplane_core::Color;

use super::CommentRecord;
use crate::problem::quoted;

/// The error says why the record was left out.
pub(super) type Parsed = Result<CommentRecord, String>;

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15)
}

/// Real files hold values such as 4294967295 and "undefined", which players show white.
pub(super) fn decimal_color(value: Option<f64>) -> Color {
    let Some(value) = value.filter(|value| (0.0..16_777_216.0).contains(value)) else { return Color::WHITE };
    let [_, r, g, b] = (value as u32).to_be_bytes();
    Color::rgb(r, g, b)
}

pub(super) fn any_color(text: &str) -> Color {
    known_color(text).unwrap_or(Color::WHITE)
}

pub(super) fn known_color(text: &str) -> Option<Color> {
    text.parse().ok().or_else(|| Some(decimal_color(Some(number(text)?)))).or_else(|| named_color(text))
}

/// In niconico's shades.
fn named_color(name: &str) -> Option<Color> {
    const COLORS: [(&str, u32); 10] = [
        ("white", 0xffffff),
        ("red", 0xff0000),
        ("pink", 0xff8080),
        ("orange", 0xffc000),
        ("yellow", 0xffff00),
        ("green", 0x00ff00),
        ("cyan", 0x00ffff),
        ("blue", 0x0000ff),
        ("purple", 0xc000ff),
        ("black", 0x000000),
    ];
    COLORS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
        .map(|&(_, value)| decimal_color(Some(value.into())))
}

/// Where each value is in a `p` field, and how many of its time units make a second.
pub(super) struct Columns {
    time: (usize, f64),
    mode: usize,
    size: Option<usize>,
    color: usize,
    sender: usize,
}

pub(super) const BILIBILI: Columns = Columns { time: (0, 1.0), mode: 1, size: Some(2), color: 3, sender: 6 };
pub(super) const BILIBILI_2: Columns = Columns { time: (2, 1000.0), mode: 3, size: Some(4), color: 5, sender: 8 };
pub(super) const DANDANPLAY: Columns = Columns { time: (0, 1.0), mode: 1, size: None, color: 2, sender: 3 };

impl Columns {
    pub fn read(&self, p: &str, text: &str) -> Parsed {
        let fields: Vec<&str> = p.splitn(12, ',').collect();
        let field = |index: usize| fields.get(index).copied().unwrap_or_default();
        let (time, mode) = number(field(self.time.0))
            .zip(number(field(self.mode)))
            .ok_or_else(|| format!("{} has no time and mode", quoted(p)))?;
        let mut record = bilibili(time / self.time.1, mode as u32, text);
        record.set_size(self.size.and_then(|index| number(field(index))).unwrap_or(25.0));
        (record.comment.color, record.sender) = (any_color(field(self.color)), field(self.sender).trim().into());
        Ok(record)
    }
}

pub(super) fn bilibili(time: f64, mode: u32, text: &str) -> CommentRecord {
    CommentRecord::new(time, mode, &text.replace("/n", "\n"))
}

pub(super) fn niconico<'a>(
    time: f64,
    commands: impl Iterator<Item = &'a str>,
    text: &str,
    sender: &str,
) -> CommentRecord {
    let (mut mode, mut size, mut color, mut hidden) = (1, 25.0, Color::WHITE, false);
    for command in commands.map(str::to_ascii_lowercase) {
        match command.as_str() {
            "ue" => mode = 5,
            "shita" => mode = 4,
            "naka" => mode = 1,
            "big" => size = 36.0,
            "small" => size = 18.0,
            "invisible" => hidden = true,
            other => {
                // Paying members have a second shade of each colour, such as red2, which is shown as the first.
                color = named_color(other.trim_end_matches('2')).or(other.parse().ok()).unwrap_or(color);
            }
        }
    }
    let mut record = CommentRecord { sender: sender.into(), hidden, ..CommentRecord::new(time, mode, text) };
    record.set_size(size);
    record.comment.color = color;
    record
}
