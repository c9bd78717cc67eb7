//! Splits an Aseprite file into frames, and a frame into chunks.

use std::iter;

use aseprite_loader::binary::chunk_type::ChunkType;

/// A chunk's type, which is `None` if unknown, and the chunk's data.
pub(super) type Chunk<'a> = (Option<ChunkType>, &'a [u8]);

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    chunks: &'a [u8],
    count: u32,
}

/// Iterates over the frames of a whole file. A frame whose header is damaged gives `None`.
pub(super) fn frames(file: &[u8]) -> impl Iterator<Item = Option<Frame<'_>>> {
    const HEADER_LENGTH: usize = 128;
    let mut bytes = file.get(HEADER_LENGTH..).unwrap_or_default();
    iter::from_fn(move || take_sized(&mut bytes)).map(Frame::parse)
}

impl<'a> Frame<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (head, chunks) = bytes.split_first_chunk()?;
        let &[0xfa, 0xf1, old_low, old_high, low, high, _, _, count @ ..]: &[u8; 12] = head else { return None };
        // Older files have only the 16-bit chunk count, and leave the 32-bit count at 0.
        let count = match u32::from_le_bytes(count) {
            0 => u16::from_le_bytes([old_low, old_high]).into(),
            count => count,
        };
        Some(Self { milliseconds: u16::from_le_bytes([low, high]), chunks, count })
    }

    /// Iterates over the frame's chunks. A truncated chunk gives `None` and ends the iteration.
    pub fn chunks(mut self) -> impl Iterator<Item = Option<Chunk<'a>>> {
        iter::from_fn(move || {
            self.count = self.count.checked_sub(1)?;
            let chunk = take_sized(&mut self.chunks).and_then(<[u8]>::split_first_chunk);
            if chunk.is_none() {
                self.count = 0;
            }
            Some(chunk.map(|(&kind, body)| (ChunkType::from_repr(u16::from_le_bytes(kind).into()), body)))
        })
    }
}

/// Takes a size-prefixed frame or chunk off the front of `bytes`, and returns the data after the size field.
fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_off(..size as usize)?.get(4..)
}

/// Takes a length-prefixed UTF-8 string off the front of `bytes`.
pub(super) fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let (&length, mut rest) = bytes.split_first_chunk()?;
    let text = rest.split_off(..usize::from(u16::from_le_bytes(length)))?;
    *bytes = rest;
    Some(String::from_utf8_lossy(text).into())
}
