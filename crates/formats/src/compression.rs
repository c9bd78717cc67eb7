//! Decompression with a limit on the output size, and the compression formats of downloaded files.

use std::io::{self, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

/// Reads a decoder to its end, and returns an error as soon as the output exceeds `limit` bytes.
pub(crate) fn read_at_most(decoder: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if decoder.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it unpacks to more than {limit} bytes")));
    }
    Ok(bytes)
}

/// The compression of an HTTP body. Many downloaders save a body as it comes, without decompressing it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compression {
    None,
    Gzip,
    Zlib,
    Deflate,
}

impl Compression {
    pub fn unpack<'a>(self, source: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self {
            Self::None => Box::new(source),
            Self::Gzip => Box::new(MultiGzDecoder::new(source)),
            Self::Zlib => Box::new(ZlibDecoder::new(source)),
            Self::Deflate => Box::new(DeflateDecoder::new(source)),
        }
    }
}
