//! Comment files. `docs/comments.md` lists the formats.

mod ass;
mod chat;
mod color;
mod emotes;
mod fields;
mod filter;
mod intake;
mod json;
mod lines;
mod niconico;
mod notices;
mod positioned;
mod protobuf;
mod reading;
mod record;
mod xml;

use std::path::Path;

pub use ass::{AssSpan, AssWriter};
pub use emotes::EmoteFolder;
pub use filter::{CommentFilter, PatternError};
pub use intake::CommentIntake;
use multiplane_core::Emote;
use reading::Reading;
pub use record::CommentRecord;

use crate::{
    FileKind, Files, Problem,
    compression::{self, Download},
    encoding,
    files::unreadable,
    problem::Result,
};

// Bilibili's numbers, into which every format is translated.
const SCROLL: u32 = 1;
const BOTTOM: u32 = 4;
const TOP: u32 = 5;
const REVERSE: u32 = 6;
const POSITIONED: u32 = 7;
/// Paid messages and gifts have no mode.
const NOTICE: u32 = 0;
const NORMAL_SIZE: u32 = 25;

/// A record, or the reason to leave it out.
type Parsed = std::result::Result<CommentRecord, String>;

/// All that a comment file holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommentFile {
    /// Every comment, paid message and gift, in the file's order, which is not that of time.
    pub records: Vec<CommentRecord>,
    /// The pictures that it embeds for the emotes that its messages use.
    pub emotes: Vec<Emote>,
    /// Records that could not be read, and those that are not supported.
    pub warnings: Vec<Problem>,
}

impl FromIterator<Self> for CommentFile {
    /// Joins several files into one, in their order.
    fn from_iter<I: IntoIterator<Item = Self>>(files: I) -> Self {
        let join = |mut all: Self, file: Self| {
            all.records.extend(file.records);
            all.emotes.extend(file.emotes);
            all.warnings.extend(file.warnings);
            all
        };
        files.into_iter().reduce(join).unwrap_or_default()
    }
}

/// Reads a comment file of any known format, which is told from its content. A bad record costs only that record.
///
/// A stream's chat is read a piece at a time, so only what is kept of it has to fit in memory.
pub fn load_comments(path: impl AsRef<Path>, files: &dyn Files) -> std::result::Result<CommentFile, Problem> {
    load::<true>(path.as_ref(), files)
}

/// As [`load_comments`], with no [`CommentFile::emotes`]. A program that calls only this holds no image decoders, which
/// matters in a web page.
pub fn load_comments_without_emotes(
    path: impl AsRef<Path>,
    files: &dyn Files,
) -> std::result::Result<CommentFile, Problem> {
    load::<false>(path.as_ref(), files)
}

fn load<const EMOTES: bool>(path: &Path, files: &dyn Files) -> Result<CommentFile> {
    let failed = |error| Problem::new(path, unreadable(&error));
    if let Some(file) = chat::read::<EMOTES>(path, files.read_stream(path).map_err(failed)?)? {
        return Ok(file);
    }
    let bytes = files.read(path).map_err(failed)?;
    let result = read_packed_or_not::<EMOTES>(path, &bytes, read_file);
    if !matches!(result, Ok(Some(_))) && FileKind::of(path, &bytes) != FileKind::Comments {
        return Err(Problem::new(path, "this is a scene or a map, not a comment file"));
    }
    result?.ok_or_else(|| {
        Problem::new(path, "this is not a scene, a map, layered art, or a comment file of a known format")
    })
}

/// Reads all that came down a pipe: a comment file, or else a comment on each line, as
/// [`CommentRecord::from_line`] takes them. Lines that have no time come 0.2 s apart. `name` is for messages.
pub fn load_comment_stream(name: impl AsRef<Path>, bytes: &[u8]) -> std::result::Result<CommentFile, Problem> {
    let name = name.as_ref();
    if let Some(file) = chat::read::<true>(name, bytes)? {
        return Ok(file);
    }
    if let Some(file) = read_packed_or_not::<true>(name, bytes, read_file_unless_lines)? {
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
fn read_packed_or_not<const EMOTES: bool>(
    path: &Path,
    bytes: &[u8],
    read: fn(&Path, &[u8]) -> Result<Option<CommentFile>>,
) -> Result<Option<CommentFile>> {
    let as_they_are = read(path, bytes);
    if matches!(as_they_are, Ok(Some(_))) {
        return as_they_are;
    }
    let download = compression::unpack_download(bytes).map_err(|cause| Problem::new(path, cause))?;
    let Some(Download { bytes: unpacked, damage }) = download else { return as_they_are };
    let chat = chat::read::<EMOTES>(path, &unpacked[..])?;
    match chat.map_or_else(|| read_file(path, &unpacked), |file| Ok(Some(file))) {
        Ok(Some(mut file)) => {
            file.warnings.extend(damage.map(|error| Problem::new(path, reading::cut_off(&error))));
            Ok(Some(file))
        }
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
