//! Finds a comment file's format from the file's first bytes, in three steps: unpack, decode and detect.

use std::io::{self, Read};

use super::{chat::ChatFormat, protobuf};
use crate::{
    compression::Compression,
    encoding::{self, START_LENGTH},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// The chat of a live stream, which is read a piece at a time.
    Chat(ChatFormat),
    Protobuf,
    Xml,
    Json,
    Unknown,
}

/// The first bytes of a file, and what they say about the file.
pub(super) struct FileStart {
    pub compression: Compression,
    /// The first bytes after unpacking.
    pub bytes: Vec<u8>,
    /// Those bytes as text.
    pub text: String,
    pub format: Format,
}

impl FileStart {
    /// `stored` is the file as it is stored, up to [`START_LENGTH`] bytes.
    pub fn of(stored: &[u8]) -> Self {
        let compression = match stored {
            [0x1f, 0x8b, ..] => Compression::Gzip,
            _ if encoding::is_utf8(stored) => Compression::None,
            [0x78, ..] => Compression::Zlib,
            _ => Compression::Deflate,
        };
        Self::unpacked(stored, compression).unwrap_or_else(|| Self::detect(Compression::None, stored.into()))
    }

    /// Returns `None` if the file turns out not to have this compression.
    fn unpacked(stored: &[u8], compression: Compression) -> Option<Self> {
        let mut bytes = Vec::new();
        let error = compression.unpack(stored).take(START_LENGTH as u64).read_to_end(&mut bytes).err();
        let start = Self::detect(compression, bytes);
        // Raw deflate has no signature, and other data can be valid deflate by chance.
        let is_plausible = compression != Compression::Deflate || {
            let has_more =
                |error: io::Error| error.kind() == io::ErrorKind::UnexpectedEof && stored.len() == START_LENGTH;
            start.format != Format::Unknown && error.is_none_or(has_more)
        };
        (is_plausible && !start.bytes.is_empty()).then_some(start)
    }

    fn detect(compression: Compression, bytes: Vec<u8>) -> Self {
        let text = encoding::decode_start(&bytes);
        let format = match text.trim_start().chars().next() {
            _ if protobuf::recognises(&bytes) => Format::Protobuf,
            Some('<') => Format::Xml,
            Some('[' | '{') => Format::Json,
            _ => Format::Unknown,
        };
        Self { compression, bytes, format: ChatFormat::of(&text).map_or(format, Format::Chat), text }
    }
}
