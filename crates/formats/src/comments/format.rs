//! Detects a comment file's compression and format from the file's first bytes.

use std::io::{self, Read};

use super::{chat::ChatFormat, protobuf};
use crate::{
    compression::Compression,
    encoding::{self, START_LENGTH},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// The chat of a live stream, which is streamed and never held in memory whole.
    Chat(ChatFormat),
    Protobuf,
    Xml,
    Json,
    Unknown,
}

/// The first bytes of a file, and the compression and format that were detected from them.
pub(super) struct FileStart {
    pub compression: Compression,
    /// The file's first bytes, after decompression.
    pub bytes: Vec<u8>,
    /// The decompressed bytes, decoded as text.
    pub text: String,
    pub format: Format,
}

impl FileStart {
    /// Examines `stored`, which holds up to [`START_LENGTH`] bytes from the start of the file, before decompression.
    pub fn of(stored: &[u8]) -> Self {
        let compression = match stored {
            [0x1f, 0x8b, ..] => Compression::Gzip,
            _ if encoding::is_utf8(stored) => Compression::None,
            [0x78, ..] => Compression::Zlib,
            _ => Compression::Deflate,
        };
        Self::unpacked(stored, compression).unwrap_or_else(|| Self::detect(Compression::None, stored.into()))
    }

    /// Decompresses and examines the bytes. Returns `None` if the file turns out not to use this compression.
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
