//! Decompression that cannot run away.

use std::io::{self, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

const DOWNLOAD_LIMIT: usize = 256 << 20;

/// All that a decoder gives, or an error as soon as that is more than `limit` bytes.
pub(crate) fn read_at_most(decoder: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_into(&mut bytes, decoder, limit)?;
    Ok(bytes)
}

/// After an error, `bytes` has what came before it.
fn read_into(bytes: &mut Vec<u8>, decoder: impl Read, limit: usize) -> io::Result<()> {
    if decoder.take(limit as u64 + 1).read_to_end(bytes)? > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it unpacks to more than {limit} bytes")));
    }
    Ok(())
}

/// The content of an HTTP body that was saved without being decoded.
pub(crate) struct Download {
    pub bytes: Vec<u8>,
    /// Why the rest could not be unpacked.
    pub damage: Option<io::Error>,
}

/// Gives `None` if the bytes are not packed.
pub(crate) fn unpack_download(packed: &[u8]) -> Result<Option<Download>, String> {
    let mut bytes = Vec::new();
    let (result, has_header) = match packed {
        [0x1f, 0x8b, ..] => (read_into(&mut bytes, MultiGzDecoder::new(packed), DOWNLOAD_LIMIT), true),
        [0x78, ..] => (read_into(&mut bytes, ZlibDecoder::new(packed), DOWNLOAD_LIMIT), true),
        _ if str::from_utf8(packed).is_ok() => return Ok(None),
        _ => (read_into(&mut bytes, DeflateDecoder::new(packed), DOWNLOAD_LIMIT), false),
    };
    match result.err() {
        Some(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            Err(format!("it unpacks to more than {} MiB", DOWNLOAD_LIMIT >> 20))
        }
        // With no header, only unpacking to the end shows that the bytes were packed.
        Some(_) if !has_header => Ok(None),
        damage => Ok((!bytes.is_empty()).then_some(Download { bytes, damage })),
    }
}
