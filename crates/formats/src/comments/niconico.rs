//! What a niconico comment and its commands mean, in XML and JSON alike.

use multiplane_core::Color;

use super::{BOTTOM, CommentRecord, NORMAL_SIZE, SCROLL, TOP, color, value::parse_number};

/// Japanese keyboards type the second.
const AT_SIGNS: [char; 2] = ['@', '＠'];

pub(super) struct Chat<'a> {
    pub time: f64,
    pub text: &'a str,
    /// With spaces between.
    pub commands: &'a str,
    pub sender: &'a str,
    /// Whether the video's owner wrote it.
    pub by_owner: bool,
}

/// In XML and legacy JSON, the owner's chats are in fork 1, and have no sender.
pub(super) fn is_owner(fork: &str, sender: &str) -> bool {
    fork.trim() == "1" || sender.is_empty()
}

impl Chat<'_> {
    /// Of two commands of one kind, the first counts.
    pub fn into_record(self) -> CommentRecord {
        let lower_case = self.commands.to_ascii_lowercase();
        let commands = || lower_case.split_whitespace();
        let mut record = CommentRecord::new(self.time, commands().find_map(mode).unwrap_or(SCROLL), self.text);
        record.set_size(commands().find_map(size).unwrap_or(NORMAL_SIZE.into()));
        record.comment.color = commands().find_map(color::niconico).unwrap_or(Color::WHITE);
        record.comment.duration = commands().find_map(duration);
        record.sender = self.sender.into();
        record.hidden = self.is_script() || commands().any(|command| command == "invisible");
        record
    }

    /// A script tells the player to do something, such as jump or clear the screen, and is not shown.
    fn is_script(&self) -> bool {
        self.text.starts_with('/') || self.by_owner && self.text.starts_with(AT_SIGNS)
    }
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

/// `@12` is twelve seconds.
fn duration(command: &str) -> Option<f64> {
    parse_number(command.strip_prefix(AT_SIGNS)?).filter(|&seconds| seconds > 0.0)
}
