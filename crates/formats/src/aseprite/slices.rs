//! Named rectangles, with the text of their user data.

use aseprite_loader::binary::{
    chunk_type::ChunkType,
    chunks::slice::{SliceChunk, parse_slice_chunk},
};

use super::chunks::{Chunk, take_text};

/// A flag of a user data chunk.
const HAS_TEXT: u8 = 1;

pub(crate) struct StoredSlice<'a> {
    pub chunk: SliceChunk<'a>,
    pub user_data: String,
}

/// User data belongs to the chunk before it, so `next` is the chunk after the slice's. `None` if either is damaged.
pub(super) fn parse<'a>(body: &'a [u8], next: Option<&Chunk<'a>>) -> Option<StoredSlice<'a>> {
    // A slice has at most one key a frame, and frames are counted in 16 bits.
    u16::try_from(u32::from_le_bytes(*body.first_chunk()?)).ok()?;
    let (_, chunk) = parse_slice_chunk(body).ok()?;
    // The parser's reader of user data also reads its properties, and can panic or overflow the stack on them.
    let user_data = match next {
        Some((Some(ChunkType::UserData), data)) if data.first()? & HAS_TEXT != 0 => take_text(&mut data.get(4..)?)?,
        _ => String::new(),
    };
    Some(StoredSlice { chunk, user_data })
}
