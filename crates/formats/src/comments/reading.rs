//! Collects the records and the warnings of a comment file, and enforces the size limits.

use std::{fmt::Display, io, path::Path};

use multiplane_core::CommentKind;

use super::{CommentFile, CommentRecord};
use crate::{
    encoding,
    problem::{Problem, Result, Warnings},
};

const RECORD_LIMIT: usize = 4_000_000;
/// The maximum number of bytes of text and encoded images that are kept from one file.
const KEPT_LIMIT: usize = 1 << 30;
const WARNING_LIMIT: usize = 20;
/// Three years, in seconds. A later time is probably a Unix timestamp, not a position in a video.
const LATEST_LIKELY_TIME: f64 = 1e8;

/// The error for a file that no reader recognises. It names no kind of file, because the command tries any unknown
/// input as comments, while the npm package reads nothing else.
pub(super) const UNKNOWN_FORMAT: &str = "this file is not in a format that Multiplane reads";

/// The warning for a file whose end could not be read.
pub(super) fn cut_off(error: &io::Error) -> String {
    format!("the file is cut off or damaged ({error}), so it is read up to there")
}

pub(super) struct Reading<'a> {
    pub path: &'a Path,
    pub file: CommentFile,
    /// For a file that is read in chunks, the number of lines before the current chunk.
    pub lines_before: usize,
    warnings: Warnings,
    kept_bytes: usize,
}

impl<'a> Reading<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            file: CommentFile::default(),
            lines_before: 0,
            warnings: Warnings::with_limit(WARNING_LIMIT),
            kept_bytes: 0,
        }
    }

    pub fn decode(&mut self, bytes: &[u8]) -> String {
        encoding::decode(self.path, bytes, &mut self.file.warnings)
    }

    pub fn push(&mut self, record: CommentRecord) -> Result<()> {
        if self.file.records.len() == RECORD_LIMIT {
            return Err(Problem::new(self.path, format!("a file can have at most {RECORD_LIMIT} comments")));
        }
        let amount = if let CommentKind::Paid(amount) = &record.comment.kind { amount.len() } else { 0 };
        self.keep(record.comment.text.len() + record.sender.len() + record.name.len() + amount)?;
        self.file.records.push(record);
        Ok(())
    }

    /// Counts bytes that are kept in memory, and returns an error once the total exceeds [`KEPT_LIMIT`].
    pub fn keep(&mut self, bytes: usize) -> Result<()> {
        self.kept_bytes += bytes;
        if self.kept_bytes > KEPT_LIMIT {
            let cause = format!("its text and pictures come to more than {} MiB", KEPT_LIMIT >> 20);
            return Err(Problem::new(self.path, cause));
        }
        Ok(())
    }

    pub fn leave_out(&mut self, text: &str, offset: usize, cause: impl Display) {
        self.warn(Some((text, offset)), format!("a comment is left out: {cause}"));
    }

    /// Adds a warning. `place` is the text and a byte offset in that text, from which the line number is found.
    pub fn warn(&mut self, place: Option<(&str, usize)>, cause: impl Display) {
        self.warnings.add_with(|| {
            let Some((text, offset)) = place else { return Problem::new(self.path, cause) };
            let problem = Problem::at(self.path, text, offset, cause);
            Problem { line: problem.line.map(|line| line + self.lines_before), ..problem }
        });
    }

    pub fn finish(mut self) -> CommentFile {
        let unlisted = |count| Problem::new(self.path, format!("{count} more records have problems"));
        self.file.warnings.extend(self.warnings.into_list_ending(unlisted));
        let unsupported = self.file.records.iter().filter(|record| !record.can_be_shown()).count();
        let dated = self.file.records.iter().filter(|record| record.comment.time > LATEST_LIKELY_TIME).count();
        let notes = [
            (unsupported, "scripts (modes 8 and 9) and unreadable positioned art are not shown"),
            (dated, "a time must be the seconds from the start of the video, not a date"),
        ];
        let notes = notes.into_iter().filter(|&(count, _)| count > 0);
        self.file.warnings.extend(notes.map(|(count, what)| {
            let noun = if count == 1 { "comment" } else { "comments" };
            Problem::new(self.path, format!("{what} ({count} {noun})"))
        }));
        self.file
    }
}
