//! The pixels of a texture, stored so that a renderer can upload only the parts that have changed.

use std::{fmt, sync::Arc};

use crate::frame::unique_number;

/// The id of a [`Texture`]. Ids are unique in the process, so one renderer can serve any number of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(u64);

impl TextureId {
    /// A placeholder id that no texture has.
    pub(crate) const NONE: Self = Self(0);
}

/// A texture is stored in bands of this many whole rows. Whole rows are quick to sample on the CPU, and a thin band is
/// cheap to upload after a small change.
const BAND_ROWS: u32 = 16;

/// An image in premultiplied sRGB, or only the size of an external texture, which the host binds. Clones of a texture
/// share their pixels.
///
/// A renderer remembers the revision of each [region](Self::regions), and uploads the regions whose revision has
/// changed. There is no queue of changes, so a skipped frame, a lost device or a second renderer misses nothing.
#[derive(Clone)]
pub struct Texture {
    id: TextureId,
    size: [u32; 2],
    /// The texels, in horizontal bands from the top. An external texture has no bands.
    bands: Arc<[Band]>,
}

#[derive(Clone)]
struct Band {
    revision: u64,
    texels: Arc<[[u8; 4]]>,
}

/// A rectangle of a [`Texture`] that has its own revision, and is uploaded as a whole.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextureRegion<'a> {
    /// The position of the region's top left texel in the texture.
    pub origin: [u32; 2],
    /// The region's width and height in texels.
    pub size: [u32; 2],
    /// A number that grows whenever the region's texels change. At 0 the region has never been written, and is
    /// transparent.
    pub revision: u64,
    /// The region's texels as RGBA bytes, row by row with no padding.
    pub pixels: &'a [u8],
}

impl Texture {
    /// The id by which draws refer to the texture.
    #[inline]
    pub fn id(&self) -> TextureId {
        self.id
    }

    /// The texture's width and height in texels.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether the texture is external: the host holds its pixels, and binds them to the renderer.
    pub fn is_external(&self) -> bool {
        self.bands.is_empty()
    }

    /// The regions that cover the texture, always with the same positions and in the same order. An external texture
    /// has no regions.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = TextureRegion<'_>> {
        self.bands.iter().enumerate().map(|(index, band)| {
            let top = index as u32 * BAND_ROWS;
            let size = [self.size[0], BAND_ROWS.min(self.size[1] - top)];
            let pixels = band.texels[..(size[0] * size[1]) as usize].as_flattened();
            TextureRegion { origin: [0, top], size, revision: band.revision, pixels }
        })
    }

    /// Returns a row of texels, for sampling on the CPU. Returns `None` past the last row, and for an external texture.
    #[inline]
    pub fn row(&self, y: u32) -> Option<&[[u8; 4]]> {
        let band = self.bands.get((y / BAND_ROWS) as usize)?;
        (y < self.size[1]).then(|| &band.texels[self.row_range(y)])
    }

    /// Creates a transparent texture. Unwritten bands share one allocation, so an almost empty atlas page takes almost
    /// no memory.
    pub(crate) fn blank(size: [u32; 2]) -> Self {
        let band = Band { revision: 0, texels: vec![[0; 4]; (size[0] * BAND_ROWS) as usize].into() };
        Self { bands: vec![band; size[1].div_ceil(BAND_ROWS) as usize].into(), ..Self::external(size) }
    }

    pub(crate) fn external(size: [u32; 2]) -> Self {
        Self { id: TextureId(unique_number()), size, bands: Arc::default() }
    }

    /// Returns a row of texels for writing, and gives the row's band a new revision. A band that a frame still shares
    /// is copied first.
    pub(crate) fn row_mut(&mut self, y: u32) -> &mut [[u8; 4]] {
        let range = self.row_range(y);
        let band = &mut Arc::make_mut(&mut self.bands)[(y / BAND_ROWS) as usize];
        band.revision = unique_number();
        &mut Arc::make_mut(&mut band.texels)[range]
    }

    #[inline]
    fn row_range(&self, y: u32) -> std::ops::Range<usize> {
        let start = (y % BAND_ROWS * self.size[0]) as usize;
        start..start + self.size[0] as usize
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("id", &self.id).field("size", &self.size).finish_non_exhaustive()
    }
}
