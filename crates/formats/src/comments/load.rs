//! Loads a comment file: finds the format, and hands the file to that format's reader.

use std::{borrow::Cow, io::Read, path::Path};

use super::{
    CommentFile, Reading, chat,
    format::{FileStart, Format},
    json, lines, protobuf,
    reading::{UNKNOWN_FORMAT, cut_off},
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
///
/// # Showing the comments
///
/// A [`CommentIntake`](crate::CommentIntake) filters the records and turns them into comments, which a
/// [`CommentDisplay`](multiplane_core::CommentDisplay) schedules. Core has no fonts, so the display drops a comment
/// that has not been measured. Give the file's `emotes` to the typesetter's `add_emote`, and give the settings their
/// chat box if they are to have one, before measuring. For a chat box, the intake's `comment_for` adds the names.
///
/// For a pipe that has been read to its end, call [`load_comment_stream`]. For one line of a live stream, call
/// [`CommentRecord::from_line`](crate::CommentRecord::from_line), after [`LineDecoder`](crate::LineDecoder) if the line
/// may not be UTF-8.
///
/// # Details of the formats
///
/// | Source | Details |
/// |---|---|
/// | Twitch | TwitchDownloader's old and new JSON. Times count from a clip's own start. |
/// | YouTube | A live capture by yt-dlp counts from when the download began. |
/// | chat-downloader | A list, or one message a line. A live capture counts from its first message. |
/// | Bilibili | XML of both versions, and protobuf segments. A `p` attribute of up to four fields may be dandanplay's, with the colour third. Script comments (modes 8 and 9) count as unsupported, and medals are not shown. |
/// | niconico | XML, legacy JSON and v1 JSON |
/// | ArtPlayer | Recognised by a `mode` of 0 or 2, a `border` or a `style`. A file with none of those is read as Multiplane's JSON, in which mode 1 scrolls, with a warning. |
///
/// In a live stream's chat, messages that share a whole second are spread across that second.
///
/// A positioned comment (Bilibili's mode 7) is placed on a player of 672 x 438, which is scaled to fit and centred. The
/// comment moves, fades, rotates and follows its path, under the other comments. Its font is ignored, and a rotation
/// about the vertical axis has no perspective. While most other comments are being dropped, positioned comments are
/// dropped too, because they would bury the rest. A display that keeps every comment makes them faint instead.
///
/// | niconico command | Meaning |
/// |---|---|
/// | `ue`, `naka`, `shita` | The place. Of each kind of command, the first one counts. |
/// | `big`, `medium`, `small` | The size |
/// | A colour's name, premium ones included, or `#rrggbb` | The colour |
/// | `@12` | The comment shows for 12 seconds. |
/// | `invisible`; text that starts with `/`; the owner's text that starts with `@` | The comment counts as filtered. Scripts are not run. |
///
/// # Encodings
///
/// The same rules decode comment files, scenes and maps.
///
/// | The text | Is read as |
/// |---|---|
/// | Has a byte-order mark | UTF-8 or UTF-16, as marked |
/// | Is XML that declares an encoding other than UTF-8 | That encoding, unless an editor has converted the text to UTF-8 |
/// | Starts as valid UTF-8, apart from one damaged character | UTF-8 |
/// | Anything else | The legacy encoding that fits best, such as GBK or Shift JIS, with a warning |
///
/// UTF-16 needs a byte-order mark or an XML declaration. Without the feature `all-formats`, all text is read as UTF-8.
/// Invalid bytes become U+FFFD, with a warning. In a live stream's chat, only the first 64 KiB can give that warning.
///
/// # Errors
///
/// JSON of an unknown shape is refused, and the error lists its keys. So is a list whose records have a `text` and an
/// unknown number, but no `time`. JSON that follows a comment line or a Markdown fence is refused too.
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
        Err(Problem::new(path, UNKNOWN_FORMAT))
    });
    if result.is_err() && FileKind::of(path, &stored) != FileKind::Comments {
        return Err(Problem::new(path, "this is not a comment file"));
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
