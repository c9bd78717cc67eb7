//! Tells JSON from plain text that starts with a bracket, and reports Markdown fences or comments before pasted JSON.

use std::path::Path;

use crate::{Problem, problem::Result};

/// Whether the text starts like a JSON object or a list of records. A chat line such as `[dog] hi` does not.
pub(crate) fn starts_like_json(text: &str) -> bool {
    let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(16).collect();
    let inside_lists = start.trim_start_matches('[');
    let is_row =
        start.starts_with("[[") && inside_lists.starts_with(|first: char| first.is_ascii_digit() || first == '"');
    inside_lists.starts_with("{\"") || is_row || start == "[]"
}

/// Returns an error if the text is JSON that is preceded by comment lines or a Markdown fence.
pub(crate) fn refuse_wrapped(path: &Path, text: &str) -> Result<()> {
    let mut rest = text.trim_start();
    let start = text.len() - rest.len();
    let what = if rest.starts_with(['`', '~']) { "a Markdown fence" } else { "a comment line" };
    let mut is_wrapped = false;
    while let Some(after) = after_comment_or_fence(rest) {
        rest = after.trim_start();
        is_wrapped = true;
    }
    if is_wrapped && starts_like_json(rest) {
        return Err(Problem::at(path, text, start, format!("there is {what} before the JSON; remove it")));
    }
    Ok(())
}

fn after_comment_or_fence(text: &str) -> Option<&str> {
    let end = match text {
        _ if text.starts_with("/*") => "*/",
        _ if ["//", "#", "```", "~~~"].iter().any(|start| text.starts_with(start)) => "\n",
        _ => return None,
    };
    Some(text.split_once(end)?.1)
}
