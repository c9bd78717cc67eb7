//! Turns a niconico comment and its commands into a record, for both XML and JSON.

use multiplane_core::Color;

use super::{BOTTOM, CommentRecord, SCROLL, TOP, color, parse_number};

/// The ASCII at sign, and the full-width at sign that Japanese keyboards type.
const AT_SIGNS: [char; 2] = ['@', '＠'];

/// As [`record`], for XML and legacy JSON. `field` looks up an attribute or a key of the comment by name.
pub(super) fn legacy_record(text: &str, field: impl Fn(&str) -> String) -> CommentRecord {
    let sender = field("user_id");
    // The comments of the video's owner are in fork 1, and have no sender.
    let by_owner = field("fork").trim() == "1" || sender.is_empty();
    record(text, &field("mail"), &sender, by_owner)
}

/// Creates a record at time 0. `commands` is a space-separated list, in which the first command of each kind wins.
pub(super) fn record(text: &str, commands: &str, sender: &str, by_owner: bool) -> CommentRecord {
    let lower_case = commands.to_ascii_lowercase();
    let commands = || lower_case.split_whitespace();
    let mut record = CommentRecord::new(0.0, commands().find_map(mode).unwrap_or(SCROLL), text);
    record.set_size(commands().find_map(size));
    record.comment.color = commands().find_map(color::niconico).unwrap_or(Color::WHITE);
    record.comment.duration = commands().find_map(duration);
    record.sender = sender.into();
    // A script is a comment that tells the video player to do something, such as seek, and is not shown.
    let is_script = text.starts_with('/') || by_owner && text.starts_with(AT_SIGNS);
    record.hidden = is_script || commands().any(|command| command == "invisible");
    record
}

fn mode(command: &str) -> Option<u32> {
    match command {
        "ue" => Some(TOP),
        "naka" => Some(SCROLL),
        "shita" => Some(BOTTOM),
        _ => None,
    }
}

fn size(command: &str) -> Option<f64> {
    match command {
        "big" => Some(36.0),
        "medium" => Some(25.0),
        "small" => Some(18.0),
        _ => None,
    }
}

/// Parses a duration command, such as `@12` for twelve seconds.
fn duration(command: &str) -> Option<f64> {
    parse_number(command.strip_prefix(AT_SIGNS)?).filter(|&seconds| seconds > 0.0)
}
