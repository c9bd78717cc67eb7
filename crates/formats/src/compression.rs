//! Decompression that cannot run away.

use std::io::{self, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

const DOWNLOAD_LIMIT: usize = 256 << 20;

/// All that a decoder gives, or an error as soon as that is more than `limit` bytes.
pub(crate) fn read_at_most(decoder: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoder.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it unpacks to more than {limit} bytes")))
    } else {
        Ok(bytes)
    }
}

/// The content of an HTTP body that was saved without being decoded, or `None` if it is not one.
pub(crate) fn unpack_download(bytes: &[u8]) -> Result<Option<Vec<u8>>, String> {
    let unpacked = match bytes {
        [0x1f, 0x8b, ..] => read_at_most(UpToCut(MultiGzDecoder::new(bytes)), DOWNLOAD_LIMIT),
        [0x78, ..] => read_at_most(ZlibDecoder::new(bytes), DOWNLOAD_LIMIT),
        _ if str::from_utf8(bytes).is_ok() => return Ok(None),
        _ => read_at_most(DeflateDecoder::new(bytes), DOWNLOAD_LIMIT),
    };
    match unpacked {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            Err(format!("it unpacks to more than {} MiB", DOWNLOAD_LIMIT >> 20))
        }
        _ => Ok(unpacked.ok().filter(|bytes| !bytes.is_empty())),
    }
}

/// Ends where the packed bytes were cut off. The reader of the content then reports that.
struct UpToCut<R>(R);

impl<R: Read> Read for UpToCut<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(0) } else { Err(error) })
    }
}
