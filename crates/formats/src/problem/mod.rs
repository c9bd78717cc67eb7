//! Errors and warnings about files.

mod fault;
mod warnings;

use std::{
    error::Error,
    fmt::{self, Write},
    path::{Path, PathBuf},
};

pub(crate) use self::{fault::*, warnings::*};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// An error or a warning about a file. A problem displays as `file:line: cause`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file that has the problem.
    pub file: PathBuf,
    /// The line of the problem, counted from 1, where one is known.
    pub line: Option<usize>,
    /// A message that says what is wrong and, where possible, how to fix it.
    pub cause: String,
}

impl Problem {
    pub(crate) fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, cause: cause.to_string() }
    }

    /// Creates a problem on the line of `text` that holds the byte at `offset`.
    pub(crate) fn at(file: &Path, text: &str, offset: usize, cause: impl fmt::Display) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line: Some(line), ..Self::new(file, cause) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        // The message quotes text from the file, so control characters are escaped to keep them from driving a
        // terminal.
        format!("{}{line}: {}", self.file.display(), self.cause).chars().try_for_each(|letter| {
            if letter.is_control() { write!(f, "{}", letter.escape_default()) } else { f.write_char(letter) }
        })
    }
}

impl Error for Problem {}

/// Puts a value from a file in quotes for a message, and truncates a long value.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// Builds the message for an unknown name: `unknown layer "hils"; did you mean "hills"?` A known name is suggested only
/// if at most a third of the letters differ, or if one name is the start or the end of the other.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let start = |text: &str| text.chars().take(64).collect::<String>().to_lowercase();
    let typed = start(name);
    let edits_if_close = |other: &'a str| {
        let meant = start(other);
        let (short, long) = if typed.len() < meant.len() { (&typed, &meant) } else { (&meant, &typed) };
        let is_part = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
        let edits = strsim::osa_distance(short, long);
        (is_part || edits * 3 <= long.chars().count()).then_some((edits, other))
    };
    let nearest = known.into_iter().filter_map(edits_if_close).min_by_key(|&(edits, _)| edits);
    let hint = nearest.map(|(_, other)| format!("; did you mean {}?", quoted(other))).unwrap_or_default();
    format!("unknown {what} {}{hint}", quoted(name))
}
