//! Loads a comment file: finds the format, and hands the file to that format's reader.

use std::{borrow::Cow, io::Read, path::Path};

use super::{
    CommentFile, Reading, chat,
    format::{FileStart, Format},
    json, lines, protobuf,
    reading::cut_off,
    xml,
};
use crate::{
    FileKind, Files, Problem, compression::Compression, encoding::START_LENGTH, files::unreadable, problem::Result,
};

/// The maximum decompressed size of a comment file, in bytes. A live stream's chat has a higher limit.
const UNPACKED_LIMIT: usize = 256 << 20;

/// Reads a comment file of any known format, which is detected from the content. A bad record is skipped with a
/// warning.
///
/// A live stream's chat is read in chunks, so only the messages that are kept have to fit in memory.
///
/// ```
/// let text = r#"<i><d p="1.5,1,25,16777215">hello</d></i>"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let file = multiplane_formats::load_comments("episode.xml", &files)?;
/// assert_eq!((&*file.records[0].comment.text, file.records[0].comment.time), ("hello", 1.5));
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn load_comments(path: impl AsRef<Path>, files: &dyn Files) -> Result<CommentFile> {
    load::<true>(path.as_ref(), files)
}

/// As [`load_comments`], but leaves [`CommentFile::emotes`] empty. A program that calls only this function links no
/// image decoders, which makes a web page's download smaller.
pub fn load_comments_without_emotes(path: impl AsRef<Path>, files: &dyn Files) -> Result<CommentFile> {
    load::<false>(path.as_ref(), files)
}

fn load<const EMOTES: bool>(path: &Path, files: &dyn Files) -> Result<CommentFile> {
    let failed = |error| Problem::new(path, unreadable(&error));
    let mut source = files.read_stream(path).map_err(failed)?;
    let mut stored_start = Vec::new();
    (&mut source).take(START_LENGTH as u64).read_to_end(&mut stored_start).map_err(failed)?;
    let start = FileStart::of(&stored_start);
    if let Format::Chat(format) = start.format {
        let source = start.compression.unpack(stored_start.chain(source));
        return chat::read::<EMOTES>(path, format, &start.bytes, source);
    }
    drop(source);

    let stored = files.read(path).map_err(failed)?;
    let result = read_whole(path, &stored, start.compression, |bytes, reading| {
        json::refuse_wrapped(path, &start.text)?;
        if read_document(bytes, start.format, reading)? {
            return Ok(());
        }
        Err(Problem::new(path, "this is not a scene, a map, layered art, or a comment file of a known format"))
    });
    if result.is_err() && FileKind::of(path, &stored) != FileKind::Comments {
        return Err(Problem::new(path, "this is a scene or a map, not a comment file"));
    }
    result
}

/// Reads the complete output of a pipe. The bytes are a comment file, or else have one comment on each line, as
/// [`CommentRecord::from_line`](crate::CommentRecord::from_line) accepts. Lines that have no time are spaced 0.2 s
/// apart. Warnings and errors use `name` as the file name.
pub fn load_comment_stream(name: impl AsRef<Path>, stored: &[u8]) -> Result<CommentFile> {
    let name = name.as_ref();
    let start = FileStart::of(&stored[..stored.len().min(START_LENGTH)]);
    let format = match start.format {
        Format::Chat(format) => {
            return chat::read::<true>(name, format, &start.bytes, start.compression.unpack(stored));
        }
        Format::Json if !lines::is_json_document(&start.text) => Format::Unknown,
        format => format,
    };
    read_whole(name, stored, start.compression, |bytes, reading| {
        if read_document(bytes, format, reading)? {
            return Ok(());
        }
        // The reading starts afresh, since an attempt to read the text as XML may already have warned about the
        // encoding.
        *reading = Reading::new(reading.path);
        lines::read(&reading.decode(bytes), reading)
    })
}

/// Decompresses a whole file, and passes the bytes to `read`. If the compressed data is damaged, the bytes before the
/// damage are still read.
fn read_whole(
    path: &Path,
    stored: &[u8],
    compression: Compression,
    read: impl FnOnce(&[u8], &mut Reading<'_>) -> Result<()>,
) -> Result<CommentFile> {
    let mut bytes = Cow::Borrowed(stored);
    let mut damage = None;
    if compression != Compression::None {
        let mut unpacked = Vec::new();
        damage = compression.unpack(stored).take(UNPACKED_LIMIT as u64 + 1).read_to_end(&mut unpacked).err();
        if unpacked.len() > UNPACKED_LIMIT {
            return Err(Problem::new(path, format!("it unpacks to more than {} MiB", UNPACKED_LIMIT >> 20)));
        }
        bytes = unpacked.into();
    }
    let mut reading = Reading::new(path);
    read(&bytes, &mut reading)?;
    let mut file = reading.finish();
    file.warnings.extend(damage.map(|error| Problem::new(path, cut_off(&error))));
    Ok(file)
}

/// Reads the bytes as protobuf, JSON or XML. Returns false for any other format, and for an unknown kind of XML.
fn read_document(bytes: &[u8], format: Format, reading: &mut Reading<'_>) -> Result<bool> {
    if bytes.is_empty() {
        reading.warn(None, "the file is empty");
    }
    match format {
        Format::Protobuf => protobuf::read(bytes, reading).map(|()| true),
        Format::Xml => xml::read(&reading.decode(bytes), reading),
        Format::Json => json::read(&reading.decode(bytes), reading).map(|()| true),
        Format::Chat(_) | Format::Unknown => Ok(false),
    }
}
