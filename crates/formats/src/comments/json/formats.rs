//! Parses the records of each JSON comment format. To add a format, write its function and list that in `FORMATS`.

use multiplane_core::Color;
use serde_json::Value;

use crate::{
    comments::{
        BOTTOM, CommentRecord, Parsed, REVERSE, SCROLL, TOP, color, fields, niconico, number, parse_number, positioned,
        text,
    },
    problem::quoted,
    sniff::{has_key, values_of},
};

/// The record parsers, in the order in which they are tried. A parser returns `None` for a value of another format.
/// Multiplane's own format is last, since it accepts any object that has a `text`.
const FORMATS: [fn(&Value, &mut Context) -> Option<Parsed>; 10] = [
    dplayer, dandanplay, early_acfun, acfun, niconico_legacy, niconico_v1, bahamut, early_dplayer, artplayer,
    own_format,
];

const OWN_KEYS: [&str; 9] = ["text", "time", "mode", "color", "size", "sender", "own", "box", "markup"];

/// The facts about a record's surroundings that a parser needs, and the notes that the parser reports back.
#[derive(Default)]
pub(super) struct Context {
    /// Whether the record's list is inside another list or an object.
    pub is_nested: bool,
    /// Whether an earlier item in the same list was a record.
    pub follows_records: bool,
    pub in_artplayer_file: bool,
    pub in_owner_thread: bool,
    /// Set by the parser if the record has no time.
    pub is_untimed: bool,
    /// Set by the parser if the record has mode 1, which scrolls in Multiplane's format but means "top" in ArtPlayer's.
    pub has_mode_1: bool,
    /// The keys that the parser ignored, but that may affect the record's meaning.
    pub unknown_keys: Vec<String>,
    /// The parser's warnings about the record.
    pub warnings: Vec<String>,
}

pub(super) fn read_record(value: &Value, context: &mut Context) -> Option<Parsed> {
    FORMATS.iter().find_map(|read| read(value, context))
}

/// Whether a value is a known format's metadata, or a known format's empty list of comments.
pub(super) fn is_metadata(value: &Value) -> bool {
    const NICONICO_KEYS: [&str; 5] = ["ping", "thread", "leaf", "global_num_res", "view_counter"];
    const LISTS: [&str; 8] =
        ["", "/added", "/comments", "/danmaku", "/danmakus", "/data", "/data/danmu", "/data/threads"];
    let is_thread_count =
        value.as_object().is_some_and(|object| object.keys().all(|key| key == "id" || key == "count"));
    is_thread_count && value.get("count").is_some()
        || NICONICO_KEYS.iter().any(|&key| value[key].is_object())
        || LISTS.iter().any(|list| value.pointer(list).and_then(Value::as_array).is_some_and(Vec::is_empty))
}

/// Whether a file is in Multiplane's format or ArtPlayer's. The records look alike, but mode 1 scrolls in Multiplane's
/// format and means "top" in ArtPlayer's.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Dialect {
    #[default]
    Ours,
    ArtPlayer,
    /// The file uses mode 1, and nothing in the file shows which format is meant.
    Unclear,
}

impl Dialect {
    /// Detects the dialect from the whole file's text, since one record is seldom enough.
    pub fn of(text: &str) -> Self {
        let mut dialect = Self::Ours;
        for (_, mode) in values_of(text, "mode") {
            match mode.trim_start_matches('"').chars().next() {
                Some('0' | '2') => dialect = Self::ArtPlayer,
                Some('1') if dialect == Self::Ours => dialect = Self::Unclear,
                Some('1') => {}
                _ if mode.starts_with("null") => {}
                _ => return Self::Ours,
            }
        }
        if has_key(text, &["size", "sender", "own", "box", "markup"]) {
            Self::Ours
        } else if has_key(text, &["border", "style"]) {
            Self::ArtPlayer
        } else {
            dialect
        }
    }
}

/// Parses a DPlayer row: `[seconds, type, colour, author, text]`.
fn dplayer(value: &Value, context: &mut Context) -> Option<Parsed> {
    let row = value.as_array()?;
    let [time, kind, color, author, words, ..] = row.as_slice() else { return None };
    let mode = player_mode(kind);
    let is_flat = row.iter().all(|cell| !cell.is_object() && !cell.is_array());
    // Any table has rows, so a list is treated as DPlayer's only after one row has a valid time, type and text.
    let fits = number(time).is_some() && mode.is_some() && words.is_string();
    if !is_flat || !(fits || context.follows_records) {
        return None;
    }
    let record = record(mode.unwrap_or(SCROLL), words, css_color(color, context), author);
    Some(timed(record, seconds(time, 1.0)))
}

fn early_dplayer(value: &Value, context: &mut Context) -> Option<Parsed> {
    let words = value.get("text")?;
    let time = value.get("time")?;
    let kind = value.get("type")?;
    // Other sites number their types differently, so a numeric `type` alone does not identify DPlayer.
    let is_named = number(kind).is_none() && player_mode(kind).is_some();
    if value.get("mode").is_some() || !(is_named || value.get("author").is_some()) {
        return None;
    }
    let mode = setting(kind, "type", |_| player_mode(kind), context).unwrap_or(SCROLL);
    let record = record(mode, words, css_color(&value["color"], context), &value["author"]);
    Some(timed(record, seconds(time, 1.0)))
}

fn dandanplay(value: &Value, _: &mut Context) -> Option<Parsed> {
    let p = value["p"].as_str()?;
    Some(fields::Columns::in_json(p).read(p, &text(value.get("m")?)))
}

fn early_acfun(value: &Value, _: &mut Context) -> Option<Parsed> {
    let columns = value["c"].as_str()?;
    let words = text(value.get("m")?);
    Some(fields::ACFUN.read(columns, &words).map(|record| finish_acfun(record, &words)))
}

fn acfun(value: &Value, context: &mut Context) -> Option<Parsed> {
    let words = value.get("body")?;
    let time = seconds(value.get("position")?, 1000.0);
    let mode = number(value.get("mode")?).map_or(SCROLL, |mode| mode as u32);
    let mut record = record(mode, words, css_color(&value["color"], context), &value["userId"]);
    record.set_size(number(&value["size"]));
    Some(timed(finish_acfun(record, &text(words)), time))
}

/// Sets an AcFun record's text, in which a carriage return is a line break, and reads any positioning script.
fn finish_acfun(mut record: CommentRecord, words: &str) -> CommentRecord {
    record.comment.text = words.replace("\r\n", "\n").replace('\r', "\n").into();
    positioned::read_acfun(&mut record, words);
    record
}

fn niconico_legacy(value: &Value, _: &mut Context) -> Option<Parsed> {
    let chat = value.get("chat").filter(|chat| chat.is_object())?;
    let record = niconico::legacy_record(&text(&chat["content"]), |key| text(&chat[key]));
    Some(timed(record, seconds(&chat["vpos"], 100.0)))
}

fn niconico_v1(value: &Value, context: &mut Context) -> Option<Parsed> {
    let time = value.get("vposMs")?;
    let [words, sender] = ["body", "userId"].map(|key| text(&value[key]));
    let commands = match &value["commands"] {
        Value::Array(commands) => commands.iter().map(text).collect::<Vec<_>>().join(" "),
        other => text(other),
    };
    let by_owner = value.get("fork").map_or(context.in_owner_thread, |fork| fork == "owner");
    Some(timed(niconico::record(&words, &commands, &sender, by_owner), seconds(time, 1000.0)))
}

fn bahamut(value: &Value, context: &mut Context) -> Option<Parsed> {
    let words = value.get("text")?;
    let tenths = value.get("time")?;
    let position = &value["position"];
    let size = &value["size"];
    let is_step = |value: &Value| number(value).is_some_and(|step| [0.0, 1.0, 2.0].contains(&step));
    let signs = [is_step(position), is_step(size), value.get("sn").is_some(), value.get("userid").is_some()];
    // Any two signs identify Bahamut, so that one bad value cannot make its tenths of a second be read as seconds.
    if signs.into_iter().filter(|&sign| sign).count() < 2 {
        return None;
    }
    let mode = setting(position, "position", |_| player_mode(position), context).unwrap_or(SCROLL);
    let size = setting(size, "size", bahamut_size, context);
    let mut record = record(mode, words, css_color(&value["color"], context), &value["userid"]);
    record.set_size(size);
    Some(timed(record, seconds(tenths, 10.0)))
}

/// Converts Bahamut's size 0, 1 or 2 (16, 24 or 28 pixels) to Bilibili's scale, on which 25 is normal.
fn bahamut_size(step: &str) -> Option<f64> {
    [17.0, 25.0, 29.0].get(whole_number(step)? as usize).copied()
}

fn artplayer(value: &Value, context: &mut Context) -> Option<Parsed> {
    if !context.in_artplayer_file {
        return None;
    }
    let words = value.get("text")?;
    let time = optional_time(value, context)?;
    note_unknown_keys(value, &["text", "time", "mode", "color", "border", "style"], context);
    let mode = setting(&value["mode"], "mode", |_| player_mode(&value["mode"]), context).unwrap_or(SCROLL);
    let mut record = record(mode, words, css_color(&value["color"], context), &Value::Null);
    record.comment.boxed = is_true(&value["border"]);
    Some(timed(record, time))
}

fn own_format(value: &Value, context: &mut Context) -> Option<Parsed> {
    let words = value.get("text")?;
    let time = optional_time(value, context)?;
    note_unknown_keys(value, &OWN_KEYS, context);
    let mode = setting(&value["mode"], "mode", own_mode, context).unwrap_or(SCROLL);
    context.has_mode_1 = number(&value["mode"]) == Some(1.0);
    let color = setting(&value["color"], "color", color::parse, context).unwrap_or(Color::WHITE);
    let mut record = record(mode, words, color, &value["sender"]);
    record.set_size(setting(&value["size"], "size", parse_number, context));
    record.name.clone_from(&record.sender);
    record.comment.own = is_true(&value["own"]);
    record.comment.boxed = is_true(&value["box"]);
    record.comment.markup = is_true(&value["markup"]);
    Some(timed(record, time))
}

fn own_mode(word: &str) -> Option<u32> {
    match word.trim().to_ascii_lowercase().as_str() {
        "scroll" => Some(SCROLL),
        "bottom" => Some(BOTTOM),
        "top" => Some(TOP),
        "reverse" => Some(REVERSE),
        other => whole_number(other).filter(|mode| (1..=9).contains(mode)),
    }
}

/// Converts a mode of DPlayer, ArtPlayer or Bahamut, which share their numbers, to Bilibili's mode number.
fn player_mode(value: &Value) -> Option<u32> {
    let word = text(value).trim().to_ascii_lowercase();
    match (whole_number(&word), word.as_str()) {
        (Some(0), _) | (_, "right") => Some(SCROLL),
        (Some(1), _) | (_, "top") => Some(TOP),
        (Some(2), _) | (_, "bottom") => Some(BOTTOM),
        _ => None,
    }
}

/// A record's time, or 0 if the record has no time. Returns `None` for an untimed object in a nested list that has no
/// records so far, since chat logs store the fragments of a message in that shape.
fn optional_time(value: &Value, context: &mut Context) -> Option<Result<f64, String>> {
    match value.get("time") {
        Some(time) => Some(seconds(time, 1.0)),
        None if context.is_nested && !context.follows_records => None,
        None => {
            context.is_untimed = true;
            Some(Ok(0.0))
        }
    }
}

fn seconds(time: &Value, units_per_second: f64) -> Result<f64, String> {
    match number(time) {
        Some(time) => Ok(time / units_per_second),
        None if time.is_null() => Err("it has no time".into()),
        None => Err(format!("its time is {}, which is not a number", quoted(&text(time)))),
    }
}

/// Notes the unknown keys that deserve a warning: keys that hold more comments, or a number that may be a time or mode.
fn note_unknown_keys(value: &Value, known: &[&str], context: &mut Context) {
    let is_numeric =
        |value: &Value| text(value).trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-');
    let has_time = value.get("time").is_some();
    for (key, value) in value.as_object().into_iter().flatten() {
        let matters = match value {
            Value::Array(items) => items.iter().any(|item| is_numeric(item) || item.get("text").is_some()),
            Value::Object(members) => members.values().any(is_numeric),
            other => is_numeric(other),
        };
        let may_be_a_mode = key == "type" || key == "position";
        if (matters || may_be_a_mode && has_time) && !known.contains(&key.as_str()) {
            context.unknown_keys.push(key.clone());
        }
    }
}

/// Parses an optional value. A value that is present but invalid gives a warning and `None`.
fn setting<T>(value: &Value, name: &str, parse: impl Fn(&str) -> Option<T>, context: &mut Context) -> Option<T> {
    let word = text(value);
    let parsed = parse(&word);
    if parsed.is_none() && !word.is_empty() {
        context.warnings.push(format!("the {name} {} is unknown, and is ignored", quoted(&word)));
    }
    parsed
}

fn css_color(value: &Value, context: &mut Context) -> Color {
    setting(value, "color", color::css, context).unwrap_or(Color::WHITE)
}

/// Sets a record's time, or returns the reason that the time is invalid.
fn timed(mut record: CommentRecord, time: Result<f64, String>) -> Parsed {
    record.comment.time = time?;
    Ok(record)
}

fn record(mode: u32, words: &Value, color: Color, sender: &Value) -> CommentRecord {
    let mut record = CommentRecord::new(0.0, mode, &text(words));
    record.comment.color = color;
    record.sender = text(sender);
    record
}

fn whole_number(word: &str) -> Option<u32> {
    parse_number(word).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u32)
}

fn is_true(value: &Value) -> bool {
    matches!(text(value).trim().to_ascii_lowercase().as_str(), "true" | "1")
}
