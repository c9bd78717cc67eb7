//! The font of last resort: Unifont's bitmaps, which cover Unicode's Basic Multilingual Plane.

use std::{fmt, sync::Arc};

/// The bytes per character in a packed bitmap font: one byte for the width, then 16 rows of two bytes.
const PACKED_GLYPH: usize = 33;
pub(crate) const PACKED_LENGTH: usize = PACKED_GLYPH << 16;
/// An empty box, for a character that no font has.
const MISSING: BitmapGlyph = BitmapGlyph {
    width: 8,
    rows: [0, 0, 0, 0x7e00, 0x4200, 0x4200, 0x4200, 0x4200, 0x4200, 0x4200, 0x4200, 0x4200, 0x4200, 0x7e00, 0, 0],
};

#[derive(Clone, Copy)]
pub(crate) struct BitmapGlyph {
    /// The glyph's width in dots: 8 or 16.
    pub width: u8,
    /// The glyph's rows from the top, one bit per dot. The leftmost dot is the highest bit.
    rows: [u16; 16],
}

impl BitmapGlyph {
    pub fn has_dot(&self, column: usize, row: usize) -> bool {
        column < 16 && self.rows[row] & (0x8000 >> column) != 0
    }
}

#[derive(Clone)]
pub(crate) enum BitmapFont {
    None,
    /// Looks glyphs up in the compiled-in font. Only [`embedded`](Self::embedded) refers to the font, so the linker
    /// drops its data from a program that never calls that function.
    Embedded(fn(char) -> Option<BitmapGlyph>),
    /// A font that was loaded at run time. The first [`PACKED_LENGTH`] bytes are the output of
    /// [`packed`](Self::packed).
    Packed(Arc<[u8]>),
}

impl BitmapFont {
    pub fn embedded() -> Self {
        Self::Embedded(|letter| {
            Some(match unifont::get_glyph(letter)? {
                unifont::Glyph::Halfwidth(rows) => BitmapGlyph { width: 8, rows: rows.map(|row| u16::from(row) << 8) },
                unifont::Glyph::Fullwidth(rows) => BitmapGlyph { width: 16, rows: *rows },
            })
        })
    }

    /// Only the narrow glyphs for Latin, Greek and Cyrillic, which `build.rs` takes from Unifont.
    pub fn alphabets() -> Self {
        Self::Embedded(|letter| {
            let glyphs = include_bytes!(concat!(env!("OUT_DIR"), "/pixel_font")).as_chunks::<16>().0;
            let rows = glyphs.get(letter as usize).filter(|rows| letter.is_whitespace() || **rows != [0; 16])?;
            Some(BitmapGlyph { width: 8, rows: rows.map(|row| u16::from(row) << 8) })
        })
    }

    /// Returns a character's glyph. A missing character gets the replacement character's glyph, or else an empty box.
    pub fn glyph(&self, letter: char) -> BitmapGlyph {
        self.find(letter).or_else(|| self.find(char::REPLACEMENT_CHARACTER)).unwrap_or(MISSING)
    }

    pub fn has(&self, letter: char) -> bool {
        self.find(letter).is_some()
    }

    pub fn packed(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(PACKED_LENGTH);
        for code in 0..1 << 16 {
            let glyph = char::from_u32(code).and_then(|letter| self.find(letter));
            let BitmapGlyph { width, rows } = glyph.unwrap_or(BitmapGlyph { width: 0, rows: [0; 16] });
            bytes.push(width);
            bytes.extend(rows.into_iter().flat_map(u16::to_be_bytes));
        }
        bytes
    }

    fn find(&self, letter: char) -> Option<BitmapGlyph> {
        match self {
            Self::None => None,
            Self::Embedded(find) => find(letter),
            Self::Packed(bytes) => {
                let [width, rows @ ..] = bytes[..PACKED_LENGTH].as_chunks::<PACKED_GLYPH>().0.get(letter as usize)?;
                let rows = std::array::from_fn(|row| u16::from_be_bytes([rows[2 * row], rows[2 * row + 1]]));
                matches!(width, 8 | 16).then_some(BitmapGlyph { width: *width, rows })
            }
        }
    }
}

impl fmt::Debug for BitmapFont {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BitmapFont").finish_non_exhaustive()
    }
}
