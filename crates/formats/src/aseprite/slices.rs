//! Aseprite's slices: named rectangles, each with optional user text.

use aseprite_loader::binary::{
    chunk_type::ChunkType,
    chunks::slice::{SliceChunk, parse_slice_chunk},
};

use super::chunks::{Chunk, take_text};

/// The flag that is set when a user data chunk contains text.
const HAS_TEXT: u8 = 1;

pub(crate) struct StoredSlice<'a> {
    pub chunk: SliceChunk<'a>,
    pub user_data: String,
}

/// Parses a slice chunk. `next` is the following chunk, which may hold the slice's user data. Returns `None` if either
/// chunk is damaged.
pub(super) fn parse<'a>(body: &'a [u8], next: Option<&Chunk<'a>>) -> Option<StoredSlice<'a>> {
    // A slice has at most one key for each frame, so a key count that does not fit in 16 bits is damage.
    u16::try_from(u32::from_le_bytes(*body.first_chunk()?)).ok()?;
    let (_, chunk) = parse_slice_chunk(body).ok()?;
    // `aseprite_loader`'s user data parser also reads properties, on which it can panic or overflow the stack.
    let user_data = match next {
        Some((Some(ChunkType::UserData), data)) if data.first()? & HAS_TEXT != 0 => take_text(&mut data.get(4..)?)?,
        _ => String::new(),
    };
    Some(StoredSlice { chunk, user_data })
}
