//! Reads the chat of a live stream. A chat file can be many gigabytes, of which little is kept, so the file is streamed
//! and never held in memory whole.

mod bilibili;
mod downloader;
mod log;
mod twitch;
mod twitch_emotes;
mod youtube;

use std::{
    io::{self, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use self::log::Log;
use super::{CommentFile, CommentRecord, Reading, SCROLL, reading::cut_off};
use crate::{
    Problem,
    encoding::encoding_of,
    files::{STREAM_LIMIT, unreadable},
    problem::Result,
    sniff::has_key,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ChatFormat {
    Twitch,
    YouTube,
    Downloader,
    Bilibili,
}

impl ChatFormat {
    /// Detects the format from the start of the text.
    pub fn of(start: &str) -> Option<Self> {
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

/// Reads a chat file. `source` gives the whole decompressed file, and `start` is a copy of the file's first bytes.
pub(super) fn read<const EMOTES: bool>(
    path: &Path,
    format: ChatFormat,
    start: &[u8],
    source: impl Read,
) -> Result<CommentFile> {
    let mut log = Log::new(Reading::new(path));
    let start_text = log.reading.decode(start);
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_of(start))).strip_bom(true).build(source);
    let mut text = BufReader::with_capacity(1 << 16, text.take(STREAM_LIMIT));
    let ending = match format {
        ChatFormat::Twitch => twitch::read::<EMOTES>(&mut text, &mut log),
        ChatFormat::YouTube => log.read_each(&mut text, youtube::read_line),
        ChatFormat::Downloader => log.read_each(&mut text, downloader::read_item),
        ChatFormat::Bilibili => bilibili::read(&mut text, &start_text, &mut log),
    }?;
    match ending {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            return Err(Problem::new(path, unreadable(&error)));
        }
        Err(error) => log.reading.warn(None, cut_off(&error)),
        Ok(()) if text.get_ref().limit() == 0 => {
            return Err(Problem::new(path, format!("it unpacks to more than {} GiB", STREAM_LIMIT >> 30)));
        }
        Ok(()) => {}
    }
    Ok(log.finish())
}

/// Reads one line that yt-dlp or chat-downloader has printed. A line that holds no message gives a hidden record.
pub(super) fn read_line(line: &str) -> Option<CommentRecord> {
    let read = match ChatFormat::of(line)? {
        ChatFormat::YouTube => youtube::read_line,
        ChatFormat::Downloader => downloader::read_item,
        _ => return None,
    };
    let mut log = Log::new(Reading::new(Path::new("")));
    read(line.as_bytes(), &mut log).ok()?;
    Some(log.finish().records.pop().unwrap_or(CommentRecord { hidden: true, ..CommentRecord::new(0.0, SCROLL, "") }))
}
