use std::{collections::HashSet, error::Error, fmt, path::Path, sync::OnceLock};

use aho_corasick::{automaton::Automaton, nfa::noncontiguous::NFA};
use multiplane_core::CommentKind;
use regex::{RegexSet, RegexSetBuilder};

use super::CommentRecord;
use crate::{Files, Problem, encoding, files::unreadable};

const BLOCK_LIST_LIMIT: usize = 65_536;
const LINE_LIMIT: usize = 4096;
/// A block list's patterns are compiled in sets of this many. A set matches all its patterns in one pass over a text.
const PATTERNS_PER_SET: usize = 512;
/// The maximum size of one regex set's DFA cache, in bytes.
const STATE_CACHE_LIMIT: usize = 16 << 20;

/// Rules for which comments to block. The default filter blocks only blank and hidden comments.
#[derive(Clone, Debug, Default)]
pub struct CommentFilter {
    /// The blocked words, in lower case.
    words: Vec<String>,
    /// An automaton that searches for all the blocked words at once, built on first use. The crate's other kinds of
    /// automaton would add to a web page's download.
    word_finder: OnceLock<NFA>,
    patterns: Vec<RegexSet>,
    senders: HashSet<String>,
    /// The blocked senders in lower case, to compare with display names and logins.
    names: HashSet<String>,
    modes: Vec<u32>,
    gifts: bool,
}

impl CommentFilter {
    /// Blocks comments that contain this text, in any letter case.
    pub fn block_word(&mut self, word: &str) {
        if !word.is_empty() {
            self.words.push(word.to_lowercase());
            self.word_finder = OnceLock::new();
        }
    }

    /// Blocks comments that a regular expression matches. Matching takes linear time, whatever the pattern.
    pub fn block_pattern(&mut self, pattern: &str) -> Result<(), PatternError> {
        self.block_patterns(&[(pattern, 0)]).map_err(|(error, _)| error)
    }

    /// Compiles patterns, each paired with its line number, into regex sets. A set that fails to compile is split in
    /// half, until the halves are small enough or the invalid pattern is found.
    fn block_patterns(&mut self, patterns: &[(&str, usize)]) -> Result<(), (PatternError, usize)> {
        if !cfg!(feature = "block-patterns") {
            return Err((PatternError("this program lacks the feature `block-patterns`".into()), patterns[0].1));
        }
        let set =
            RegexSetBuilder::new(patterns.iter().map(|(pattern, _)| pattern)).dfa_size_limit(STATE_CACHE_LIMIT).build();
        match (set, patterns) {
            (Ok(set), _) => self.patterns.push(set),
            (Err(error), &[(_, line)]) => {
                let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into();
                return Err((PatternError(cause), line));
            }
            (Err(_), _) => {
                patterns.chunks(patterns.len().div_ceil(2)).try_for_each(|half| self.block_patterns(half))?
            }
        }
        Ok(())
    }

    /// Blocks the comments of the [sender](CommentRecord::sender) with this id. The text is also compared with each
    /// sender's [name](CommentRecord::name) and login, in any letter case.
    pub fn block_sender(&mut self, sender: &str) {
        self.senders.insert(sender.into());
        self.names.extend((!sender.is_empty()).then(|| sender.to_lowercase()));
    }

    /// Blocks the comments that have this [mode](CommentRecord::mode) number.
    pub fn block_mode(&mut self, mode: u32) {
        self.modes.push(mode);
    }

    /// Blocks gifts and memberships.
    pub fn block_gifts(&mut self) {
        self.gifts = true;
    }

    /// Reads a block list file. Each line is `/a pattern/`, `@a sender`, or else a word to block. A line that starts
    /// with `#` is ignored. A leading backslash makes the rest of the line a plain word.
    pub fn block_list(&mut self, path: impl AsRef<Path>, files: &dyn Files) -> Result<(), Problem> {
        let path = path.as_ref();
        let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
        let at_line = |number: usize, cause: String| Problem { line: Some(number), ..Problem::new(path, cause) };
        let text = encoding::decode(path, &bytes, &mut Vec::new());
        let mut patterns = Vec::new();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if number > BLOCK_LIST_LIMIT {
                return Err(at_line(number, format!("a block list can have at most {BLOCK_LIST_LIMIT} lines")));
            }
            if line.len() > LINE_LIMIT {
                return Err(at_line(number, format!("a block list's line can have at most {LINE_LIMIT} bytes")));
            }
            let pattern =
                line.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).filter(|inside| !inside.is_empty());
            match (pattern, line.strip_prefix('@')) {
                (Some(pattern), _) => patterns.push((pattern, number)),
                // YouTube's names include the @, so the sender is blocked both with and without it.
                (_, Some(sender)) => {
                    [sender, line].into_iter().filter(|name| !name.is_empty()).for_each(|name| self.block_sender(name))
                }
                _ if line.starts_with('#') => {}
                _ => self.block_word(line.strip_prefix('\\').unwrap_or(line)),
            }
        }
        let compiled = patterns.chunks(PATTERNS_PER_SET).try_for_each(|set| self.block_patterns(set));
        compiled.map_err(|(error, number)| at_line(number, error.to_string()))
    }

    /// Whether the filter blocks this record.
    pub fn blocks(&self, record: &CommentRecord) -> bool {
        let kind = &record.comment.kind;
        let text: &str = if let CommentKind::Positioned(art) = kind { &art.text } else { &record.comment.text };
        let is_blank = text.chars().all(|letter| letter.is_whitespace() || letter.is_control());
        let mut names = record.login.as_deref().into_iter().chain([&*record.name]);
        record.hidden
            || is_blank && !matches!(kind, CommentKind::Paid(_))
            || self.gifts && matches!(kind, CommentKind::Gift(_))
            || self.modes.contains(&record.mode)
            || self.senders.contains(&record.sender)
            || !self.names.is_empty() && names.any(|name| self.names.contains(&name.to_lowercase()))
            || !self.words.is_empty() && self.has_blocked_word(&text.to_lowercase())
            || cfg!(feature = "block-patterns") && self.patterns.iter().any(|set| set.is_match(text))
    }

    fn has_blocked_word(&self, text: &str) -> bool {
        let build = || NFA::new(&self.words).expect("the words are far fewer than 2 GiB of text");
        matches!(self.word_finder.get_or_init(build).try_find(&text.into()), Ok(Some(_)))
    }
}

/// The error for a block pattern that is not a valid regular expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError(String);

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it is not a regular expression: {}", self.0)
    }
}

impl Error for PatternError {}
