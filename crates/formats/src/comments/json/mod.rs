//! Reads comment files in JSON and JSON Lines.
//!
//! In every format, a record is an item of a list or has a line to itself. Items are parsed one at a time, so a
//! truncated file or a bad record does not lose the other records.

mod formats;
mod wrapper;

use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
};

use formats::{Context, Dialect};
use serde::de::IgnoredAny;
use serde_json::Value;
pub(super) use wrapper::{refuse_wrapped, starts_like_json};

use super::{CommentRecord, Reading, reading::UNKNOWN_FORMAT};
use crate::{
    Problem,
    json::{Item, Scanner, Wanted},
    problem::{Result, quoted},
    sniff::values_of,
};

/// An item that is longer than this many bytes cannot be a record, and is not parsed.
const ITEM_LENGTH_LIMIT: usize = 1 << 20;
const UNKNOWN_ITEM_LIMIT: usize = 1 << 16;
/// The maximum number of keys that a warning or an error lists.
const KEY_LIMIT: usize = 8;

pub(super) fn read(text: &str, reading: &mut Reading<'_>) -> Result<()> {
    let mut reader = JsonReader::new(text);
    reader.read(0..text.len(), reading)?;
    if !reader.has_times && !reader.unknown_keys.is_empty() {
        let keys = listed(&reader.unknown_keys);
        let cause = format!("its items have a \"text\" but no \"time\"; if their time is in {keys}, rename that key");
        return Err(Problem::new(reading.path, format!("this JSON is not a known comment format: {cause}")));
    }
    reader.finish(reading)
}

/// Parses one line of a live stream as a JSON record. Returns `None` if the line is not a valid record.
pub(super) fn read_line(line: &str) -> Option<CommentRecord> {
    let value: Value = serde_json::from_str(line).ok()?;
    let mut context = Context { in_artplayer_file: Dialect::of(line) == Dialect::ArtPlayer, ..Context::default() };
    formats::read_record(&value, &mut context)?.ok()
}

/// An item that is not a record. An item of valid JSON gets a warning only if its list turns out to hold records.
struct UnknownItem {
    item: Item,
    is_valid_json: bool,
    cause: String,
}

#[derive(Default)]
pub(super) struct JsonReader<'a> {
    text: &'a str,
    /// The time in seconds that is given to a record with no time of its own.
    pub default_time: f64,
    dialect: Dialect,
    /// The offset of each niconico thread's `fork` key, and whether that thread belongs to the video's owner.
    forks: Vec<(usize, bool)>,
    /// The offsets of the lists that hold records. `None` stands for records that are in no list.
    record_lists: HashSet<Option<usize>>,
    unknown_items: Vec<UnknownItem>,
    unknown_keys: BTreeSet<String>,
    has_times: bool,
    has_metadata: bool,
    cut_off_at: Option<usize>,
}

impl<'a> JsonReader<'a> {
    pub fn new(text: &'a str) -> Self {
        let forks = values_of(text, "fork").map(|(offset, fork)| (offset, fork.starts_with("\"owner\""))).collect();
        Self { text, dialect: Dialect::of(text), forks, ..Self::default() }
    }

    /// Reads the records in a byte range of the text.
    pub fn read(&mut self, range: Range<usize>, reading: &mut Reading<'_>) -> Result<()> {
        let mut scanner = Scanner::new(Wanted::AllItems, range.start);
        let mut bytes = &self.text.as_bytes()[range];
        while let Some(item) = scanner.next_item(&mut bytes) {
            if item.range.len() <= ITEM_LENGTH_LIMIT && self.read_item(item, reading)? {
                scanner.mark_record();
            }
        }
        self.cut_off_at = scanner.unclosed().or(self.cut_off_at);
        Ok(())
    }

    /// Adds warnings about the items that could not be read. Returns an error if the text has no known format.
    pub fn finish(mut self, reading: &mut Reading<'_>) -> Result<()> {
        if self.record_lists.is_empty() && reading.file.records.is_empty() {
            self.refuse_unless_empty(reading)?;
        }
        if !reading.file.records.is_empty() {
            // In a stream, plain lines are records too, so an unknown top-level item beside them deserves a warning.
            self.record_lists.insert(None);
        }
        for UnknownItem { item, is_valid_json, cause } in &self.unknown_items {
            if !is_valid_json || self.record_lists.contains(&item.list) {
                reading.leave_out(self.text, item.range.start, cause);
            }
        }
        if let Some(offset) = self.cut_off_at {
            reading.warn(Some((self.text, offset)), "the file is cut off");
        }
        if !self.unknown_keys.is_empty() {
            reading.warn(None, format!("unknown keys are ignored: {}", listed(&self.unknown_keys)));
        }
        Ok(())
    }

    /// Reads one item. Returns true if the item is a record, or is invalid JSON that may have been a record.
    fn read_item(&mut self, item: Item, reading: &mut Reading<'_>) -> Result<bool> {
        let source = &self.text[item.range.clone()];
        // Raw control characters are not allowed in JSON, but are common in comments.
        let value =
            serde_json::from_str(source).or_else(|_| serde_json::from_str(&source.replace(char::is_control, " ")));
        let value: Value = match value {
            Ok(value) => value,
            Err(error) => {
                let cause = format!("it is not valid JSON ({error})");
                self.note_unknown(UnknownItem { item, is_valid_json: false, cause });
                return Ok(true);
            }
        };
        let mut context = self.context_of(&item);
        let Some(parsed) = formats::read_record(&value, &mut context) else {
            if formats::is_metadata(&value) {
                self.has_metadata = true;
            } else {
                self.note_unknown(UnknownItem { item, is_valid_json: true, cause: describe(&value) });
            }
            return Ok(false);
        };

        match parsed {
            Ok(mut record) => {
                if context.is_untimed {
                    record.comment.time = self.default_time;
                }
                reading.push(record)?;
            }
            Err(cause) => reading.leave_out(self.text, item.range.start, cause),
        }
        for warning in context.warnings {
            reading.warn(Some((self.text, item.range.start)), warning);
        }
        if context.has_mode_1 && self.dialect == Dialect::Unclear {
            let cause = "mode 1 is read as scrolling, but ArtPlayer means the top; write \"scroll\" or \"top\"";
            reading.warn(Some((self.text, item.range.start)), cause);
            self.dialect = Dialect::Ours;
        }
        if !context.follows_records {
            self.record_lists.insert(item.list);
        }
        self.has_times |= !context.is_untimed;
        if self.unknown_keys.len() < KEY_LIMIT {
            self.unknown_keys.extend(context.unknown_keys);
        }
        Ok(true)
    }

    fn context_of(&self, item: &Item) -> Context {
        // A thread's `fork` key may come before or after its comments, but is always the first after the thread's
        // start.
        let fork = item.list_parent.and_then(|thread| {
            let next = self.forks.partition_point(|&(offset, _)| offset < thread);
            self.forks.get(next)
        });
        Context {
            is_nested: item.list_parent.is_some(),
            follows_records: self.record_lists.contains(&item.list),
            in_artplayer_file: self.dialect == Dialect::ArtPlayer,
            in_owner_thread: fork.is_some_and(|&(_, is_owner)| is_owner),
            ..Context::default()
        }
    }

    fn note_unknown(&mut self, item: UnknownItem) {
        if self.unknown_items.len() < UNKNOWN_ITEM_LIMIT {
            self.unknown_items.push(item);
        }
    }

    /// For a file with no records, returns an error unless the file is a known format with an empty list of comments.
    fn refuse_unless_empty(&self, reading: &Reading<'_>) -> Result<()> {
        if self.has_metadata && self.unknown_items.iter().all(|unknown| unknown.item.list.is_none()) {
            return Ok(());
        }
        // A chat log, subtitles and a settings file can all start with a bracket.
        if !starts_like_json(self.text) && serde_json::from_str::<IgnoredAny>(self.text).is_err() {
            let has_single_quotes = self.text.trim_start_matches(['[', ' ', '\r', '\n']).starts_with("{'");
            let cause = if has_single_quotes { "this is not JSON, which needs double quotes" } else { UNKNOWN_FORMAT };
            return Err(Problem::new(reading.path, cause));
        }
        let (offset, cause) = match (self.unknown_items.first(), self.cut_off_at) {
            (Some(UnknownItem { item, cause, .. }), _) => {
                (item.range.start, format!("its first item is not a comment: {cause}"))
            }
            (None, Some(offset)) => (offset, "it is cut off before its first comment".into()),
            (None, None) => (0, "it has no list of comments".into()),
        };
        Err(Problem::at(reading.path, self.text, offset, format!("this JSON is not a known comment format; {cause}")))
    }
}

/// Explains why a value is not a record, for a warning.
fn describe(value: &Value) -> String {
    let Some(object) = value.as_object() else {
        return "it is a list, but not of a time, a type, a colour, an author and a text".into();
    };
    if object.is_empty() {
        return "it is empty".into();
    }
    let missing = if object.contains_key("text") { "time" } else { "text" };
    format!("it has no \"{missing}\", only {}", listed(object.keys()))
}

fn listed<'a>(keys: impl IntoIterator<Item = &'a String>) -> String {
    keys.into_iter().take(KEY_LIMIT).map(|key| quoted(key)).collect::<Vec<_>>().join(", ")
}
