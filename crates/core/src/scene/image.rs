use std::{error::Error, fmt};

/// An image in a [`Textures`](crate::Textures), or a region of one. It is a small handle: copy it freely.
///
/// It never comes to name another picture. Once removed, or in a stage that never had it, it shows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Image {
    /// The low 16 bits of its index, and the next eight.
    index_low: u16,
    index_high: u8,
    /// Always false. `Appearance` keeps its kind in this byte's unused values, so that a sprite fits in a cache line.
    spare: bool,
    /// Tells it from other images that have had this index.
    pub(super) serial: u32,
    /// Left, top, right and bottom within the whole image.
    pub(crate) rect: [u16; 4],
}

impl Image {
    /// The longest side that an image can have.
    pub const SIDE_LIMIT: u32 = u16::MAX as u32;

    /// The most that one stage can hold at a time.
    pub(super) const COUNT_LIMIT: usize = 1 << 24;

    pub(super) fn new(index: u32, serial: u32, rect: [u16; 4]) -> Self {
        Self { index_low: index as u16, index_high: (index >> 16) as u8, spare: false, serial, rect }
    }

    #[inline(always)]
    pub(super) fn index(&self) -> usize {
        usize::from(self.index_low) | usize::from(self.index_high) << 16
    }

    /// What all the regions of one image share.
    pub(crate) fn handle(&self) -> u64 {
        self.index() as u64 | u64::from(self.serial) << 32
    }

    /// Its width and height in texels.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        let [left, top, right, bottom] = self.rect.map(u32::from);
        [right - left, bottom - top]
    }

    /// A part of it, such as one picture of a sheet, or `None` if that is empty or reaches outside.
    pub fn region(&self, origin: [u32; 2], size: [u32; 2]) -> Option<Self> {
        let mut rect = [0; 4];
        for axis in 0..2 {
            origin[axis].checked_add(size[axis]).filter(|&end| size[axis] > 0 && end <= self.size()[axis])?;
            rect[axis] = self.rect[axis] + origin[axis] as u16;
            rect[axis + 2] = rect[axis] + size[axis] as u16;
        }
        Some(Self { rect, ..*self })
    }

    /// The cells of a sheet of this many columns and rows, row by row.
    pub fn cells(self, [columns, rows]: [u32; 2]) -> impl Iterator<Item = Self> {
        let size = [0, 1].map(|axis| self.size()[axis].checked_div([columns, rows][axis]).unwrap_or(0));
        let count = if size.contains(&0) { 0 } else { columns * rows };
        (0..count).filter_map(move |cell| self.region([cell % columns * size[0], cell / columns * size[1]], size))
    }
}

/// Why an image could not be added or updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is 0 or more than [`Image::SIDE_LIMIT`].
    Size([u32; 2]),
    /// There are not four bytes for each texel.
    #[non_exhaustive]
    Length {
        /// The bytes that the size calls for.
        expected: u64,
        /// The bytes given.
        found: u64,
    },
    /// The image has been removed, or its pixels are the host's.
    NotStored,
    /// The stage holds 16,777,216 images already.
    TooMany,
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size([width, height]) => {
                write!(f, "the image is {width} x {height}, but each side must be from 1 to {}", Image::SIDE_LIMIT)
            }
            Self::Length { expected, found } => write!(f, "the image needs {expected} bytes of RGBA, but has {found}"),
            Self::NotStored => f.write_str("the image is external or has been removed"),
            Self::TooMany => write!(f, "a stage can hold at most {} images", Image::COUNT_LIMIT),
        }
    }
}

impl Error for ImageError {}
