//! A cursor that reads big-endian values from a Photoshop file.

use crate::{art::Area, problem::Fault};

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub bytes: &'a [u8],
    /// Whether the file is in the large .psb format, in which some length fields are twice as wide.
    pub is_large: bool,
}

impl<'a> Input<'a> {
    pub fn take(&mut self, length: usize) -> Result<Self, Fault> {
        let bytes = self.bytes.split_off(..length).ok_or("it is damaged or cut off")?;
        Ok(Self { bytes, ..*self })
    }

    /// As [`take`](Self::take), but returns the remaining bytes in place of an error if there are too few.
    pub fn take_up_to(&mut self, length: usize) -> Self {
        let (bytes, rest) = self.bytes.split_at(length.min(self.bytes.len()));
        self.bytes = rest;
        Self { bytes, ..*self }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let bytes = self.take(N)?.bytes;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Fault> {
        self.array().map(i16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn f64(&mut self) -> Result<f64, Fault> {
        self.array().map(f64::from_be_bytes)
    }

    /// Reads a UTF-16 string, which is prefixed with its length in code units.
    pub fn utf16(&mut self) -> Result<String, Fault> {
        let length = (self.u32()? as usize).saturating_mul(2);
        let units: Vec<u16> = self.take(length)?.bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
        Ok(String::from_utf16_lossy(&units))
    }

    pub fn area(&mut self) -> Result<Area, Fault> {
        let [top, left, bottom, right] = [self.u32()?, self.u32()?, self.u32()?, self.u32()?].map(u32::cast_signed);
        Ok(Area::between([left, top], [right, bottom]))
    }

    /// Reads a length field that has eight bytes in a .psb file and four bytes otherwise.
    pub fn long_length(&mut self) -> Result<usize, Fault> {
        let length = if self.is_large { u64::from_be_bytes(self.array()?) } else { self.u32()?.into() };
        Ok(length.try_into().unwrap_or(usize::MAX))
    }

    /// Reads a four-byte length, and takes that many bytes.
    pub fn section(&mut self) -> Result<Self, Fault> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    /// Finds the first tagged block that has one of these keys.
    pub fn block(self, keys: &[&[u8; 4]]) -> Option<Self> {
        self.blocks().find(|(key, _)| keys.contains(&key)).map(|(_, block)| block)
    }

    /// Iterates over the remaining tagged blocks and their keys, and stops at the first damaged block.
    pub fn blocks(mut self) -> impl Iterator<Item = ([u8; 4], Self)> {
        const LONG: [&[u8; 4]; 13] = [
            b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"FEid", b"FXid",
            b"PxSD",
        ];
        std::iter::from_fn(move || {
            // Programs disagree on whether a block's length includes its padding, so the next signature is searched
            // for.
            let padding =
                self.bytes.windows(4).take(4).position(|signature| signature == b"8BIM" || signature == b"8B64")?;
            self.take(padding + 4).ok()?;
            let key = self.array().ok()?;
            let length = if LONG.contains(&&key) { self.long_length().ok()? } else { self.u32().ok()? as usize };
            Some((key, self.take_up_to(length)))
        })
    }
}
