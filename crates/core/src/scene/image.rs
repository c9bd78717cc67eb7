use std::{error::Error, fmt};

/// A small, copyable handle to an image in a [`Textures`](crate::Textures), or to a region of an image.
///
/// A handle never comes to refer to another image. After the image is removed, or in a stage that never had the image,
/// the handle shows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Image {
    /// The low 16 bits of the image's 24-bit index in the atlas. `index_high` has the other eight.
    index_low: u16,
    index_high: u8,
    /// Always false. The byte gives `Appearance` a niche for its discriminant, so that a sprite fits in a cache line.
    spare: bool,
    /// A unique number that distinguishes the image from removed images that had the same index.
    pub(super) serial: u32,
    /// The region's left, top, right and bottom edges within the whole image, in texels.
    pub(crate) rect: [u16; 4],
}

impl Image {
    /// The largest width or height that an image can have, in texels.
    pub const SIDE_LIMIT: u32 = u16::MAX as u32;

    /// The most images that one stage can hold at a time.
    pub(super) const COUNT_LIMIT: usize = 1 << 24;

    pub(super) fn new(index: u32, serial: u32, rect: [u16; 4]) -> Self {
        Self { index_low: index as u16, index_high: (index >> 16) as u8, spare: false, serial, rect }
    }

    #[inline(always)]
    pub(super) fn index(&self) -> usize {
        usize::from(self.index_low) | usize::from(self.index_high) << 16
    }

    /// Returns a number that identifies the whole image, and so is the same for all of its regions.
    pub(crate) fn handle(&self) -> u64 {
        self.index() as u64 | u64::from(self.serial) << 32
    }

    /// Returns the width and height of the image or region, in texels.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        let [left, top, right, bottom] = self.rect.map(u32::from);
        [right - left, bottom - top]
    }

    /// Returns a rectangular part of the image, such as one frame of a sprite sheet. `None` if the rectangle is empty
    /// or reaches outside the image.
    pub fn region(&self, origin: [u32; 2], size: [u32; 2]) -> Option<Self> {
        let mut rect = [0; 4];
        for axis in 0..2 {
            origin[axis].checked_add(size[axis]).filter(|&end| size[axis] > 0 && end <= self.size()[axis])?;
            rect[axis] = self.rect[axis] + origin[axis] as u16;
            rect[axis + 2] = rect[axis] + size[axis] as u16;
        }
        Some(Self { rect, ..*self })
    }

    /// Cuts a sprite sheet into this many equal columns and rows, and returns the cells row by row.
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
    /// The image's width or height is 0 or more than [`Image::SIDE_LIMIT`].
    Size([u32; 2]),
    /// An image for a camera to draw into has a side of more than 8,192 pixels.
    TargetSize([u32; 2]),
    /// The pixel data does not have exactly four bytes for each texel.
    #[non_exhaustive]
    Length {
        /// The number of bytes that the image's size requires.
        expected: u64,
        /// The number of bytes that were given.
        found: u64,
    },
    /// The image has been removed, or is an external texture whose pixels the host owns.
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
            Self::TargetSize([width, height]) => {
                write!(f, "a camera cannot draw into {width} x {height}; a side can be 8192")
            }
            Self::Length { expected, found } => write!(f, "the image needs {expected} bytes of RGBA, but has {found}"),
            Self::NotStored => f.write_str("the image is external or has been removed"),
            Self::TooMany => write!(f, "a stage can hold at most {} images", Image::COUNT_LIMIT),
        }
    }
}

impl Error for ImageError {}
