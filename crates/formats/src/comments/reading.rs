//! Collects the records and the warnings of a file, within the limits.

use std::{fmt::Display, io, path::Path};

use multiplane_core::CommentKind;

use super::{CommentFile, CommentRecord};
use crate::{Problem, encoding, problem::Result};

const RECORD_LIMIT: usize = 4_000_000;
/// In bytes: all the text and the packed pictures that are kept.
const KEPT_LIMIT: usize = 1 << 30;
const WARNING_LIMIT: usize = 20;
/// Three years, in seconds. A time beyond it is a date, not a place in a video.
const LATEST_LIKELY_TIME: f64 = 1e8;

/// The warning for a file whose end could not be read.
pub(super) fn cut_off(error: &io::Error) -> String {
    format!("the file is cut off or damaged ({error}), so it is read up to there")
}

pub(super) struct Reading<'a> {
    pub path: &'a Path,
    pub file: CommentFile,
    /// The lines before the text that places are given in, where a file is read in pieces.
    pub lines_before: usize,
    faults: usize,
    kept: usize,
}

impl<'a> Reading<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, file: CommentFile::default(), lines_before: 0, faults: 0, kept: 0 }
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

    pub fn keep(&mut self, bytes: usize) -> Result<()> {
        self.kept += bytes;
        if self.kept > KEPT_LIMIT {
            return Err(Problem::new(
                self.path,
                format!("its text and pictures come to more than {} MiB", KEPT_LIMIT >> 20),
            ));
        }
        Ok(())
    }

    pub fn leave_out(&mut self, text: &str, offset: usize, cause: impl Display) {
        self.warn(Some((text, offset)), format!("a comment is left out: {cause}"));
    }

    /// `place` is the text and the offset in it, for formats that have lines.
    pub fn warn(&mut self, place: Option<(&str, usize)>, cause: impl Display) {
        self.faults += 1;
        if self.faults <= WARNING_LIMIT {
            let problem = place.map(|(text, offset)| Problem::at(self.path, text, offset, &cause));
            let problem = problem.unwrap_or_else(|| Problem::new(self.path, cause));
            self.file.warnings.push(Problem { line: problem.line.map(|line| line + self.lines_before), ..problem });
        }
    }

    pub fn finish(mut self) -> CommentFile {
        let unsupported = self.file.records.iter().filter(|record| !record.can_be_shown()).count();
        let dated = self.file.records.iter().filter(|record| record.comment.time > LATEST_LIKELY_TIME).count();
        let notes = [
            (self.faults.saturating_sub(WARNING_LIMIT), "more records have faults"),
            (unsupported, "comments are scripts (modes 8 and 9) or unreadable positioned art, and are not shown"),
            (dated, "comments have a date for a time; give the seconds from the start of the video"),
        ];
        let notes = notes.into_iter().filter(|&(count, _)| count > 0);
        self.file.warnings.extend(notes.map(|(count, what)| Problem::new(self.path, format!("{count} {what}"))));
        self.file
    }
}
