use std::{collections::HashSet, error::Error, fmt, path::Path};

use multiplane_core::CommentKind;
use regex::Regex;

use super::CommentRecord;
use crate::{Files, Problem, encoding, files::unreadable};

const BLOCK_LIST_LIMIT: usize = 65_536;

/// Which comments to leave out. By default, only the empty and the hidden.
#[derive(Clone, Debug, Default)]
pub struct CommentFilter {
    words: Vec<String>,
    patterns: Vec<Regex>,
    senders: HashSet<String>,
    /// The same, in lower case.
    names: HashSet<String>,
    modes: Vec<u32>,
    gifts: bool,
}

impl CommentFilter {
    /// Leaves out comments that contain this text, in any letter case.
    pub fn block_word(&mut self, word: &str) {
        if !word.is_empty() {
            self.words.push(word.to_lowercase());
        }
    }

    /// Leaves out comments that a regular expression matches. Matching takes linear time, whatever the pattern.
    pub fn block_pattern(&mut self, pattern: &str) -> Result<(), PatternError> {
        let cause = |error: regex::Error| {
            error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into()
        };
        self.patterns.push(Regex::new(pattern).map_err(|error| PatternError(cause(error)))?);
        Ok(())
    }

    /// Leaves out one [sender](CommentRecord::sender), or all who have this [name](CommentRecord::name) or login,
    /// in any letter case.
    pub fn block_sender(&mut self, sender: &str) {
        self.senders.insert(sender.into());
        self.names.extend((!sender.is_empty()).then(|| sender.to_lowercase()));
    }

    /// Leaves out one [mode](CommentRecord::mode).
    pub fn block_mode(&mut self, mode: u32) {
        self.modes.push(mode);
    }

    /// Leaves out gifts and memberships.
    pub fn block_gifts(&mut self) {
        self.gifts = true;
    }

    /// Leaves out what each line of a block list names: `/a pattern/`, `@a sender`, or else a word. A line that starts
    /// with `#` is a note, and one that starts with a backslash is the word after that.
    pub fn block_list(&mut self, path: impl AsRef<Path>, files: &dyn Files) -> Result<(), Problem> {
        let path = path.as_ref();
        let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
        for (line, number) in encoding::decode(path, &bytes, &mut Vec::new()).lines().map(str::trim).zip(1..) {
            let at_line = |cause: String| Problem { line: Some(number), ..Problem::new(path, cause) };
            if number > BLOCK_LIST_LIMIT {
                return Err(at_line(format!("a block list can have at most {BLOCK_LIST_LIMIT} lines")));
            }
            let pattern =
                line.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).filter(|inside| !inside.is_empty());
            match (pattern, line.strip_prefix('@')) {
                (Some(pattern), _) => self.block_pattern(pattern).map_err(|error| at_line(error.to_string()))?,
                // YouTube's names have the @ in them.
                (_, Some(sender)) => {
                    [sender, line].into_iter().filter(|name| !name.is_empty()).for_each(|name| self.block_sender(name))
                }
                _ if line.starts_with('#') => {}
                _ => self.block_word(line.strip_prefix('\\').unwrap_or(line)),
            }
        }
        Ok(())
    }

    /// Whether the record is left out.
    pub fn blocks(&self, record: &CommentRecord) -> bool {
        let (kind, own_text) = (&record.comment.kind, &*record.comment.text);
        let text = if let CommentKind::Positioned(art) = kind { &art.text } else { own_text };
        let is_blank = text.chars().all(|letter| letter.is_whitespace() || letter.is_control());
        let lower_case = if self.words.is_empty() { String::new() } else { text.to_lowercase() };
        let mut names = record.login.as_deref().into_iter().chain([&*record.name]);
        record.hidden
            || is_blank && !matches!(kind, CommentKind::Paid(_))
            || self.gifts && matches!(kind, CommentKind::Gift(_))
            || self.modes.contains(&record.mode)
            || self.senders.contains(&record.sender)
            || !self.names.is_empty() && names.any(|name| self.names.contains(&name.to_lowercase()))
            || self.words.iter().any(|word| lower_case.contains(word))
            || self.patterns.iter().any(|pattern| pattern.is_match(text))
    }
}

/// Why a pattern is not a regular expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError(String);

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it is not a regular expression: {}", self.0)
    }
}

impl Error for PatternError {}
