//! dandanplay, DPlayer, both kinds of niconico JSON, and our own lines.
//!
//! In each, a record is an item of a list. Items are found by their brackets and parsed one at a time, so a file that
//! is cut off or has a bad record still gives all the others.

use std::ops::Range;

use multiplane_core::Color;
use serde_json::Value;

use super::{
    CommentRecord, Reading,
    fields::{self, DANDANPLAY, Parsed},
};
use crate::problem::{Result, quoted};

const DEEPEST: usize = 16;
const LONGEST_RECORD: usize = 1 << 20;
const MOST_STRAYS: usize = 1 << 16;
const TELLTALES: [&str; 6] = ["\"comments\"", "\"threads\"", "\"thread\"", "\"code\"", "\"ping\"", "\"vposMs\""];

struct Open {
    start: usize,
    is_list: bool,
    holds_records: bool,
}

pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<bool> {
    let (bytes, mut open, mut too_deep, mut at) = (text.as_bytes(), Vec::<Open>::new(), 0usize, 0);
    let mut items = Items { text, own_depth: None, strays: Vec::new() };
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = end_of_string(bytes, at),
            b'[' | b'{' if open.len() == DEEPEST => too_deep += 1,
            b'[' | b'{' => open.push(Open { start: at, is_list: byte == b'[', holds_records: false }),
            b']' | b'}' if too_deep > 0 => too_deep -= 1,
            b']' | b'}' => {
                let item = open.pop().filter(|item| !item.holds_records && at - item.start < LONGEST_RECORD);
                if let Some(item) = item.filter(|_| open.last().is_none_or(|parent| parent.is_list))
                    && items.take(item.start..at + 1, open.len(), reading)?
                {
                    open.iter_mut().for_each(|outer| outer.holds_records = true);
                }
            }
            _ => {}
        }
        at += 1;
    }
    for (start, _) in items.strays.into_iter().filter(|&(_, depth)| Some(depth) == items.own_depth) {
        reading.warn(Some((text, start)), "a comment is left out: it has no \"text\"");
    }
    if let Some(unclosed) = open.last() {
        reading.warn(Some((text, unclosed.start)), "the file is cut off");
    }
    let is_empty_list = text.split_whitespace().flat_map(str::chars).eq("[]".chars());
    Ok(!reading.file.records.is_empty() || is_empty_list || TELLTALES.iter().any(|key| text.contains(key)))
}

/// A quote ends a string only where the syntax can go on, so a stray one does not turn the rest inside out.
fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += 1;
        match bytes.get(at) {
            None => return at,
            Some(b'\\') => at += 1,
            Some(b'"') if bytes[at + 1..].trim_ascii_start().first().is_none_or(|next| b",:]}".contains(next)) => {
                return at;
            }
            Some(_) => {}
        }
    }
}

/// The things in a file's lists.
struct Items<'a> {
    text: &'a str,
    /// How deep the records of our own format lie. Only beside those is an item that is no comment a fault.
    own_depth: Option<usize>,
    /// Where such items start, and how deep they lie.
    strays: Vec<(usize, usize)>,
}

impl Items<'_> {
    /// Says whether it was a comment, sound or not.
    fn take(&mut self, range: Range<usize>, depth: usize, reading: &mut Reading<'_>) -> Result<bool> {
        let (place, item) = (Some((self.text, range.start)), &self.text[range.clone()]);
        // Raw control characters are not allowed in JSON, but are common in comments.
        let value = serde_json::from_str(item).or_else(|_| serde_json::from_str(&item.replace(char::is_control, " ")));
        match value.as_ref().map_or_else(|error| Some(Err(format!("it is not valid JSON ({error})"))), record) {
            Some(Ok(record)) => reading.push(record)?,
            Some(Err(cause)) => reading.warn(place, format!("a comment is left out: {cause}")),
            None => {
                self.strays.extend((self.strays.len() < MOST_STRAYS).then_some((range.start, depth)));
                return Ok(false);
            }
        }
        if let Some(own) = value.ok().filter(|value| value.get("text").is_some()) {
            self.own_depth = Some(depth);
            let [mode, color] = ["mode", "color"].map(|key| text(&own[key]));
            for (key, word, known) in
                [("mode", &mode, own_mode(&mode).is_some()), ("color", &color, fields::known_color(&color).is_some())]
            {
                if !known && !word.is_empty() {
                    reading.warn(place, format!("the {key} {} is unknown, and is ignored", quoted(word)));
                }
            }
        }
        Ok(true)
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| number.abs() < 1e15).or_else(|| fields::number(value.as_str()?))
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}

pub(super) fn record(value: &Value) -> Option<Parsed> {
    let timed = |time: &Value, per_second: f64| {
        number(time).map(|time| time / per_second).ok_or_else(|| format!("its time is {}", quoted(&text(time))))
    };
    Some(
        if let Some([time, kind, color, sender, words, ..]) = value
            .as_array()
            .map(Vec::as_slice)
            .filter(|items| items.iter().all(|item| !item.is_object() && !item.is_array()))
        {
            let mode = match text(kind).as_str() {
                "1" | "top" => 5,
                "2" | "bottom" => 4,
                _ => 1,
            };
            timed(time, 1.0).map(|time| plain(time, mode, words, fields::any_color(&text(color)), sender))
        } else if let Some(p) = value.get("p") {
            DANDANPLAY.read(&text(p), &text(&value["m"]))
        } else if let Some(chat) = value.get("chat") {
            let mail = text(&chat["mail"]);
            timed(&chat["vpos"], 100.0).map(|time| {
                fields::niconico(time, mail.split_whitespace(), &text(&chat["content"]), &text(&chat["user_id"]))
            })
        } else if let Some(time) = value.get("vposMs") {
            let commands = value["commands"].as_array().into_iter().flatten().filter_map(Value::as_str);
            timed(time, 1000.0)
                .map(|time| fields::niconico(time, commands, &text(&value["body"]), &text(&value["userId"])))
        } else {
            let (words, time) = (value.get("text")?, value.get("time").map_or(Ok(0.0), |time| timed(time, 1.0)));
            time.map(|time| own_format(value, words, time))
        },
    )
}

fn plain(time: f64, mode: u32, words: &Value, color: Color, sender: &Value) -> CommentRecord {
    let mut record = CommentRecord { sender: text(sender), ..CommentRecord::new(time, mode, &text(words)) };
    record.comment.color = color;
    record
}

fn own_mode(word: &str) -> Option<u32> {
    match word.trim().to_ascii_lowercase().as_str() {
        "scroll" => Some(1),
        "bottom" => Some(4),
        "top" => Some(5),
        "reverse" => Some(6),
        other => other.parse().ok(),
    }
}

fn own_format(value: &Value, words: &Value, time: f64) -> CommentRecord {
    let mode = own_mode(&text(&value["mode"])).unwrap_or(1);
    let mut record = plain(time, mode, words, fields::any_color(&text(&value["color"])), &value["sender"]);
    record.set_size(number(&value["size"]).unwrap_or(25.0));
    [record.comment.own, record.comment.boxed, record.comment.markup] =
        ["own", "box", "markup"].map(|key| value[key] == true);
    record
}
