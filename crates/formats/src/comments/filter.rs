use std::{error::Error, fmt};

use regex::Regex;

use super::CommentRecord;

/// Which comments to leave out. By default, only the empty and the hidden.
#[derive(Clone, Debug, Default)]
pub struct CommentFilter {
    words: Vec<String>,
    patterns: Vec<Regex>,
    senders: Vec<String>,
    modes: Vec<u32>,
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

    /// Leaves out one [sender](CommentRecord::sender).
    pub fn block_sender(&mut self, sender: &str) {
        self.senders.push(sender.into());
    }

    /// Leaves out one [mode](CommentRecord::mode).
    pub fn block_mode(&mut self, mode: u32) {
        self.modes.push(mode);
    }

    /// Whether the record is left out.
    pub fn blocks(&self, record: &CommentRecord) -> bool {
        let text = &*record.comment.text;
        let lower_case = if self.words.is_empty() { String::new() } else { text.to_lowercase() };
        record.hidden
            || text.chars().all(|letter| letter.is_whitespace() || letter.is_control())
            || self.modes.contains(&record.mode)
            || self.senders.contains(&record.sender)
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
