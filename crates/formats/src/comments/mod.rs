//! Comment files. `docs/comments.md` lists the formats.

mod ass;
mod fields;
mod filter;
mod json;
mod protobuf;
pub(crate) mod xml;

use std::{fmt::Display, path::Path};

pub use ass::{AssSpan, AssWriter};
pub use filter::{CommentFilter, PatternError};
use multiplane_core::{Comment, CommentMode};

use crate::{FileKind, Files, Problem, compression, encoding, files::unreadable, problem::Result};

const RECORD_LIMIT: usize = 4_000_000;
const WARNING_LIMIT: usize = 20;

/// One record of a comment file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommentRecord {
    /// What to show. It has yet to be measured.
    pub comment: Comment,
    /// In Bilibili's numbers: 1 to 3 scroll, 4 is bottom, 5 top, 6 reverse, 7 positioned art, and 8 and 9 scripts.
    pub mode: u32,
    /// In Bilibili's numbers, where 25 is normal.
    pub size: u32,
    /// Whatever the file has that tells senders apart.
    pub sender: String,
    /// Whether the file says not to show it.
    pub hidden: bool,
}

impl CommentRecord {
    /// Reads one line of a live stream: JSON with a `text`, or else plain text.
    pub fn from_line(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        let structured =
            line.trim_start().starts_with('{').then(|| json::record(&serde_json::from_str(line).ok()?)?.ok());
        structured.flatten().unwrap_or_else(|| Self::new(0.0, 1, line))
    }

    /// Whether it goes in a lane. Positioned art and scripts do not.
    pub fn is_supported(&self) -> bool {
        (1..=6).contains(&self.mode)
    }

    fn new(time: f64, mode: u32, text: &str) -> Self {
        let motion = match mode {
            4 => CommentMode::Bottom,
            5 => CommentMode::Top,
            6 => CommentMode::Reverse,
            _ => CommentMode::Scroll,
        };
        Self {
            comment: Comment::new(text).with_time(time).with_mode(motion),
            mode,
            size: 25,
            sender: String::new(),
            hidden: false,
        }
    }

    fn set_size(&mut self, size: f64) {
        self.size = if size >= 1.0 { size as u32 } else { 25 };
        self.comment.font_scale = f64::from(self.size.clamp(8, 100)) / 25.0;
    }
}

/// All that a comment file holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommentFile {
    /// In the file's order, which is not that of time.
    pub records: Vec<CommentRecord>,
    /// Records that could not be read, and those that are not supported.
    pub warnings: Vec<Problem>,
}

/// Reads a comment file of any known format, which is told from its content. A bad record costs only that record.
pub fn load_comments(path: impl AsRef<Path>, files: &dyn Files) -> std::result::Result<CommentFile, Problem> {
    let path = path.as_ref();
    let bytes = files.read(path).map_err(|error| Problem::new(path, unreadable(&error)))?;
    let mut reading = Reading { path, file: CommentFile::default(), faults: 0 };
    // Servers send these compressed, and many downloaders save them as they come.
    let unpacked = || compression::unpack_download(&bytes).map_err(|cause| Problem::new(path, cause));
    let known = reading.read(&bytes)? || unpacked()?.map_or(Ok(false), |bytes| reading.read(&bytes))?;
    if !known {
        let cause = match FileKind::of(path, &bytes) {
            FileKind::Comments => {
                "this is not a scene, a map, or a comment file of Bilibili, dandanplay, DPlayer or niconico"
            }
            FileKind::Scene | FileKind::Map => "this is a scene or a map, not a comment file",
        };
        return Err(Problem::new(path, cause));
    }
    Ok(reading.finish())
}

struct Reading<'a> {
    path: &'a Path,
    file: CommentFile,
    faults: usize,
}

impl Reading<'_> {
    /// Says whether the format is known.
    fn read(&mut self, bytes: &[u8]) -> Result<bool> {
        if bytes.is_empty() {
            self.warn(None, "the file is empty");
        }
        if protobuf::recognises(bytes) {
            return protobuf::read(bytes, self).map(|()| true);
        }
        if encoding::is_binary(bytes) {
            return Ok(false);
        }
        let text = encoding::decode(self.path, bytes, &mut self.file.warnings);
        match text.trim_start().as_bytes().first() {
            Some(b'<') => xml::read(&text, self),
            Some(b'[' | b'{') => json::read(&text, self),
            _ => Ok(false),
        }
    }

    fn push(&mut self, record: CommentRecord) -> Result<()> {
        self.file.records.push(record);
        let fits = self.file.records.len() <= RECORD_LIMIT;
        fits.then_some(())
            .ok_or_else(|| Problem::new(self.path, format!("a file can have at most {RECORD_LIMIT} comments")))
    }

    /// `place` is the text and the offset in it, for formats that have lines.
    fn warn(&mut self, place: Option<(&str, usize)>, cause: impl Display) {
        self.faults += 1;
        if self.faults <= WARNING_LIMIT {
            let problem = place.map(|(text, offset)| Problem::at(self.path, text, offset, &cause));
            self.file.warnings.push(problem.unwrap_or_else(|| Problem::new(self.path, cause)));
        }
    }

    fn finish(mut self) -> CommentFile {
        let unsupported = self.file.records.iter().filter(|record| !record.is_supported()).count();
        let notes = [
            (self.faults.saturating_sub(WARNING_LIMIT), "more records have faults"),
            (unsupported, "positioned or script comments (modes 7 to 9) are unsupported, and are not shown"),
        ];
        let notes = notes.into_iter().filter(|&(count, _)| count > 0);
        self.file.warnings.extend(notes.map(|(count, what)| Problem::new(self.path, format!("{count} {what}"))));
        self.file
    }
}
