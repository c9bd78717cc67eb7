//! The chat of a live stream. Such a file can be many gigabytes, of which little is kept, so it is read a piece at a time.

mod bilibili;
mod downloader;
mod log;
mod objects;
mod twitch;
mod twitch_emotes;
mod youtube;

use std::{
    io::{self, BufReader, Cursor, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use self::{log::Log, objects::Objects};
use super::{CommentFile, CommentRecord, Reading, SCROLL, reading::cut_off};
use crate::{
    Problem,
    encoding::{self, START_LENGTH},
    files::{STREAM_LIMIT, unreadable},
    problem::Result,
    sniff::has_key,
};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Twitch,
    YouTube,
    Downloader,
    Bilibili,
}

impl Format {
    fn of(start: &str) -> Option<Self> {
        let has = |keys: &[&str]| has_key(start, keys);
        match start.trim_start().chars().next()? {
            '<' if bilibili::recognises(start) => Some(Self::Bilibili),
            '{' | '[' if has(&["replayChatItemAction", "addChatItemAction"]) => Some(Self::YouTube),
            '{' | '[' if has(&["content_offset_seconds"]) || has(&["streamer"]) && has(&["video"]) => {
                Some(Self::Twitch)
            }
            '{' | '[' if has(&["message"]) && has(&["time_in_seconds", "message_type", "message_id"]) => {
                Some(Self::Downloader)
            }
            _ => None,
        }
    }
}

/// Gives `None`, having read only the start, if this is no stream's chat.
pub(super) fn read<const EMOTES: bool>(path: &Path, source: impl Read) -> Result<Option<CommentFile>> {
    let failed = |error: io::Error| Problem::new(path, unreadable(&error));
    let (start, source) = peek(source);
    let (start, source): (_, Box<dyn Read>) = if start.starts_with(&[0x1f, 0x8b]) {
        let (start, source) = peek(MultiGzDecoder::new(source));
        (start, Box::new(source))
    } else {
        (start, Box::new(source))
    };
    let mut reading = Reading::new(path);
    let start_text = reading.decode(&start);
    let Some(format) = Format::of(&start_text) else { return Ok(None) };

    let mut text = DecodeReaderBytesBuilder::new();
    text.encoding(Some(encoding::guess_encoding(&start))).bom_override(true).strip_bom(true);
    let mut text = BufReader::with_capacity(1 << 16, text.build(source).take(STREAM_LIMIT));
    let mut log = Log::new(reading);
    let ending = match format {
        Format::Twitch => twitch::read::<EMOTES>(Objects::new(&mut text), &mut log),
        Format::YouTube => log.read_each(Objects::new(&mut text), youtube::read_line),
        Format::Downloader => log.read_each(Objects::new(&mut text), downloader::read_item),
        Format::Bilibili => bilibili::read(&mut text, &start_text, &mut log),
    }?;
    match ending {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => return Err(failed(error)),
        Err(error) => log.reading.warn(None, cut_off(&error)),
        Ok(()) if text.get_ref().limit() == 0 => {
            return Err(Problem::new(path, format!("it unpacks to more than {} GiB", STREAM_LIMIT >> 30)));
        }
        Ok(()) => {}
    }
    Ok(Some(log.finish()))
}

/// The first bytes, and all of them. An error comes again when they are read.
fn peek<R: Read>(mut source: R) -> (Vec<u8>, impl Read) {
    let mut start = Vec::new();
    let _ = (&mut source).take(START_LENGTH as u64).read_to_end(&mut start);
    (start.clone(), Cursor::new(start).chain(source))
}

/// One line that yt-dlp or chat-downloader has printed. One that holds no message gives a hidden record.
pub(super) fn read_line(line: &str) -> Option<CommentRecord> {
    let read = match Format::of(line)? {
        Format::YouTube => youtube::read_line,
        Format::Downloader => downloader::read_item,
        _ => return None,
    };
    let mut log = Log::new(Reading::new(Path::new("")));
    read(line.as_bytes(), &mut log).ok()?;
    Some(log.finish().records.pop().unwrap_or(CommentRecord { hidden: true, ..CommentRecord::new(0.0, SCROLL, "") }))
}
