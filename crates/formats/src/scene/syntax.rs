//! Parses the TOML, and explains the usual causes of a syntax error.

use toml::{
    Spanned,
    de::{DeTable, DeValue, Error},
};

use super::value::Source;
use crate::problem::{Problem, Result, quoted};

/// No-break spaces look like ordinary spaces, and come with text that is copied from a web page or a chat.
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

pub(super) fn parse(source: Source<'_>) -> Result<Spanned<DeValue<'_>>> {
    match DeTable::parse(source.text) {
        Ok(table) => Ok(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(error) => Err(Problem::at(source.path, source.text, offset_of(&error), cause(source.text, &error))),
    }
}

fn cause(text: &str, error: &Error) -> String {
    let number = line_index(text, error);
    let whole_line = text.lines().nth(number).unwrap_or_default();
    let line = whole_line.trim();
    if line.starts_with("```") || line.starts_with("~~~") {
        return format!("the Markdown fence {} is not TOML; remove the fences around the scene", quoted(line));
    }
    if let Some(space) = whole_line.chars().find(|letter| NO_BREAK_SPACES.contains(letter)) {
        // TOML strings and comments may hold no-break spaces, so blame one only if replacing them all changes the
        // error.
        let mended = text.replace(NO_BREAK_SPACES, " ");
        let is_same = |other: Error| line_index(&mended, &other) == number && other.message() == error.message();
        if !DeTable::parse(&mended).is_err_and(is_same) {
            let code = u32::from(space);
            return format!("there is a no-break space (U+{code:04X}) in {}; use a plain space", quoted(line));
        }
    }
    let hint = if line.contains('\\') { "; write a path with / or in 'single quotes'" } else { "" };
    format!("{} in {}{hint}", error.message(), quoted(line))
}

fn offset_of(error: &Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// The error's line, counted from 0.
fn line_index(text: &str, error: &Error) -> usize {
    text.bytes().take(offset_of(error)).filter(|&byte| byte == b'\n').count()
}
