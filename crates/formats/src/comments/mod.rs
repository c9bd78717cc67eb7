//! Comment files. `docs/comments.md` lists the formats.

mod ass;
mod color;
mod fields;
mod filter;
mod json;
mod lines;
mod niconico;
mod protobuf;
mod xml;

use std::{fmt::Display, path::Path};

pub use ass::{AssSpan, AssWriter};
pub use filter::{CommentFilter, PatternError};
use multiplane_core::{Comment, CommentMode};

use crate::{FileKind, Files, Problem, compression, encoding, files::unreadable, problem::Result};

const RECORD_LIMIT: usize = 4_000_000;
const WARNING_LIMIT: usize = 20;
/// Three years, in seconds. A time beyond it is a date, not a place in a video.
const LATEST_LIKELY_TIME: f64 = 1e8;

// Bilibili's numbers, into which every format is translated.
const SCROLL: u32 = 1;
const BOTTOM: u32 = 4;
const TOP: u32 = 5;
const REVERSE: u32 = 6;
const NORMAL_SIZE: u32 = 25;

/// A record, or the reason to leave it out.
type Parsed = std::result::Result<CommentRecord, String>;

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
    /// Whether the file says not to show it, or it is one of niconico's scripts.
    pub hidden: bool,
}

impl CommentRecord {
    /// Reads one line of a live stream: JSON with a `text`, or else plain text.
    pub fn from_line(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        let record = if line.trim_start().starts_with('{') { json::read_line(line) } else { None };
        record.unwrap_or_else(|| Self::new(0.0, SCROLL, line))
    }

    /// Whether it goes in a lane. Positioned art and scripts do not.
    pub fn is_supported(&self) -> bool {
        (1..=6).contains(&self.mode)
    }

    fn new(time: f64, mode: u32, text: &str) -> Self {
        let motion = match mode {
            BOTTOM => CommentMode::Bottom,
            TOP => CommentMode::Top,
            REVERSE => CommentMode::Reverse,
            _ => CommentMode::Scroll,
        };
        Self {
            comment: Comment::new(text).with_time(time).with_mode(motion),
            mode,
            size: NORMAL_SIZE,
            sender: String::new(),
            hidden: false,
        }
    }

    fn set_size(&mut self, size: f64) {
        self.size = if size >= 1.0 { size as u32 } else { NORMAL_SIZE };
        self.comment.font_scale = f64::from(self.size.clamp(8, 100)) / f64::from(NORMAL_SIZE);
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
    let result = read_packed_or_not(path, &bytes, read_file);
    if !matches!(result, Ok(Some(_))) && FileKind::of(path, &bytes) != FileKind::Comments {
        return Err(Problem::new(path, "this is a scene or a map, not a comment file"));
    }
    result?.ok_or_else(|| Problem::new(path, "this is not a scene, a map, or a comment file of a known format"))
}

/// Reads all that came down a pipe: a comment file, or else a comment on each line, as
/// [`CommentRecord::from_line`] takes them. Lines that have no time come 0.2 s apart. `name` is for messages.
pub fn load_comment_stream(name: impl AsRef<Path>, bytes: &[u8]) -> std::result::Result<CommentFile, Problem> {
    let name = name.as_ref();
    if let Some(file) = read_packed_or_not(name, bytes, read_file_unless_lines)? {
        return Ok(file);
    }
    let mut reading = Reading::new(name);
    let text = reading.decode(bytes);
    lines::read(&text, &mut reading)?;
    Ok(reading.finish())
}

/// Servers send comment files compressed, and many downloaders save them as they come.
///
/// Raw deflate has no signature, and can start with a bracket. So bytes are unpacked whenever they could not be read.
fn read_packed_or_not(
    path: &Path,
    bytes: &[u8],
    read: fn(&Path, &[u8]) -> Result<Option<CommentFile>>,
) -> Result<Option<CommentFile>> {
    let as_they_are = read(path, bytes);
    if matches!(as_they_are, Ok(Some(_))) {
        return as_they_are;
    }
    let Some(unpacked) = compression::unpack_download(bytes).map_err(|cause| Problem::new(path, cause))? else {
        return as_they_are;
    };
    match read_file(path, &unpacked) {
        Ok(Some(file)) => Ok(Some(file)),
        Err(problem) if unpacked.starts_with(b"<") || json::starts_like_json(&encoding::decode_start(&unpacked)) => {
            Err(problem)
        }
        // Text can happen to be valid deflate, and then unpacks to nonsense.
        _ => as_they_are,
    }
}

/// Gives `None` if the bytes are not protobuf, JSON, or XML of a known kind.
fn read_file(path: &Path, bytes: &[u8]) -> Result<Option<CommentFile>> {
    let mut reading = Reading::new(path);
    if bytes.is_empty() {
        reading.warn(None, "the file is empty");
    }
    if protobuf::recognises(bytes) {
        protobuf::read(bytes, &mut reading)?;
        return Ok(Some(reading.finish()));
    }
    let start = encoding::decode_start(bytes);
    let is_known = match start.trim_start().chars().next() {
        Some('<') => xml::read(&reading.decode(bytes), &mut reading)?,
        Some('[' | '{') => {
            json::read(&reading.decode(bytes), &mut reading)?;
            true
        }
        _ => {
            json::refuse_wrapped(path, &start)?;
            false
        }
    };
    Ok(is_known.then(|| reading.finish()))
}

fn read_file_unless_lines(path: &Path, bytes: &[u8]) -> Result<Option<CommentFile>> {
    let start = encoding::decode_start(bytes);
    let is_file = protobuf::recognises(bytes) || start.trim_start().starts_with('<') || lines::is_json_document(&start);
    if is_file { read_file(path, bytes) } else { Ok(None) }
}

/// The records and warnings of a file that is being read.
struct Reading<'a> {
    path: &'a Path,
    file: CommentFile,
    faults: usize,
}

impl<'a> Reading<'a> {
    fn new(path: &'a Path) -> Self {
        Self { path, file: CommentFile::default(), faults: 0 }
    }

    fn decode(&mut self, bytes: &[u8]) -> String {
        encoding::decode(self.path, bytes, &mut self.file.warnings)
    }

    fn push(&mut self, record: CommentRecord) -> Result<()> {
        if self.file.records.len() == RECORD_LIMIT {
            return Err(Problem::new(self.path, format!("a file can have at most {RECORD_LIMIT} comments")));
        }
        self.file.records.push(record);
        Ok(())
    }

    fn leave_out(&mut self, text: &str, offset: usize, cause: impl Display) {
        self.warn(Some((text, offset)), format!("a comment is left out: {cause}"));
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
        let dated = self.file.records.iter().filter(|record| record.comment.time > LATEST_LIKELY_TIME).count();
        let notes = [
            (self.faults.saturating_sub(WARNING_LIMIT), "more records have faults"),
            (unsupported, "positioned or script comments (modes 7 to 9) are unsupported, and are not shown"),
            (dated, "comments have a date for a time; give the seconds from the start of the video"),
        ];
        let notes = notes.into_iter().filter(|&(count, _)| count > 0);
        self.file.warnings.extend(notes.map(|(count, what)| Problem::new(self.path, format!("{count} {what}"))));
        self.file
    }
}
