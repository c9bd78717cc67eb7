//! dandanplay, DPlayer, both kinds of niconico JSON, and our own lines.
//!
//! In each, a record is an item of a list. Items are found by their brackets and parsed one at a time, so a file that
//! is cut off or has a bad record still gives all the others.

use multiplane_core::Color;
use serde_json::Value;

use super::{
    CommentRecord, Reading,
    fields::{self, DANDANPLAY, Parsed},
};
use crate::problem::Result;

const DEEPEST: usize = 16;
const LONGEST_RECORD: usize = 1 << 20;
const TELLTALES: [&str; 6] = ["\"comments\"", "\"threads\"", "\"thread\"", "\"code\"", "\"ping\"", "\"vposMs\""];

struct Open {
    start: usize,
    is_list: bool,
    holds_records: bool,
}

pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<bool> {
    let (bytes, mut open, mut too_deep, mut at) = (text.as_bytes(), Vec::<Open>::new(), 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = end_of_string(bytes, at),
            b'[' | b'{' if open.len() == DEEPEST => too_deep += 1,
            b'[' | b'{' => open.push(Open { start: at, is_list: byte == b'[', holds_records: false }),
            b']' | b'}' if too_deep > 0 => too_deep -= 1,
            b']' | b'}' => {
                let item = open.pop().filter(|item| !item.holds_records && at - item.start < LONGEST_RECORD);
                if let Some(item) = item.filter(|_| open.last().is_none_or(|parent| parent.is_list))
                    && let Some(parsed) = parse(&text[item.start..=at])
                {
                    open.iter_mut().for_each(|outer| outer.holds_records = true);
                    match parsed {
                        Ok(record) => reading.push(record)?,
                        Err(cause) => reading.warn(Some((text, item.start)), format!("a comment is left out: {cause}")),
                    }
                }
            }
            _ => {}
        }
        at += 1;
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

/// `None` for an item that is not a comment.
fn parse(item: &str) -> Option<Parsed> {
    // Raw control characters are not allowed in JSON, but are common in comments.
    match serde_json::from_str(item).or_else(|_| serde_json::from_str(&item.replace(char::is_control, " "))) {
        Ok(value) => record(&value),
        Err(error) => Some(Err(format!("it is not valid JSON ({error})"))),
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
        number(time)
            .map(|time| time / per_second)
            .ok_or_else(|| format!("its time is {}", crate::problem::quoted(&text(time))))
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

fn own_format(value: &Value, words: &Value, time: f64) -> CommentRecord {
    let mode = match text(&value["mode"]).to_ascii_lowercase().as_str() {
        "bottom" => 4,
        "top" => 5,
        "reverse" => 6,
        other => other.parse().unwrap_or(1),
    };
    let mut record = plain(time, mode, words, fields::any_color(&text(&value["color"])), &value["sender"]);
    record.set_size(number(&value["size"]).unwrap_or(25.0));
    [record.comment.own, record.comment.boxed, record.comment.markup] =
        ["own", "box", "markup"].map(|key| value[key] == true);
    record
}
