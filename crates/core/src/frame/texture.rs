//! A texture as renderers see it.

use std::{fmt, sync::Arc};

use crate::frame::unique_number;

/// Names a [`Texture`]. No two textures in a process share one, so a renderer can serve any number of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(u64);

impl TextureId {
    /// No texture has it.
    pub(crate) const NONE: Self = Self(0);
}

/// A texture is stored in bands of this many whole rows. Whole rows are quick to sample on the CPU, and a thin band is
/// cheap to upload after a small change.
const BAND_ROWS: u32 = 16;

/// Premultiplied sRGB texels, or the size alone of a texture that the host binds. Clones share their pixels.
///
/// A renderer remembers the revision of each [region](Self::regions), and uploads those that differ. Nothing is
/// drained, so a skipped frame, a lost device or a second renderer misses nothing.
#[derive(Clone)]
pub struct Texture {
    id: TextureId,
    size: [u32; 2],
    /// Empty for an external texture.
    bands: Arc<[Band]>,
}

#[derive(Clone)]
struct Band {
    revision: u64,
    texels: Arc<[[u8; 4]]>,
}

/// A part of a [`Texture`] that changes as one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextureRegion<'a> {
    /// Its top left texel.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    /// It grows with each change. At 0 the region has never been written, and is transparent.
    pub revision: u64,
    /// RGBA, row by row with no padding.
    pub pixels: &'a [u8],
}

impl Texture {
    /// Its name in draws.
    #[inline]
    pub fn id(&self) -> TextureId {
        self.id
    }

    /// Its width and height in texels.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether the host holds its pixels and binds them to the renderer.
    pub fn is_external(&self) -> bool {
        self.bands.is_empty()
    }

    /// The regions that cover it, always the same ones in the same order. An external texture has none.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = TextureRegion<'_>> {
        self.bands.iter().enumerate().map(|(index, band)| {
            let top = index as u32 * BAND_ROWS;
            let size = [self.size[0], BAND_ROWS.min(self.size[1] - top)];
            let pixels = band.texels[..(size[0] * size[1]) as usize].as_flattened();
            TextureRegion { origin: [0, top], size, revision: band.revision, pixels }
        })
    }

    /// One row of texels, for sampling on the CPU. `None` past the last row, and for an external texture.
    #[inline]
    pub fn row(&self, y: u32) -> Option<&[[u8; 4]]> {
        let band = self.bands.get((y / BAND_ROWS) as usize)?;
        (y < self.size[1]).then(|| &band.texels[self.row_range(y)])
    }

    /// Unwritten bands share one allocation, so an almost empty page takes almost no memory.
    pub(crate) fn blank(size: [u32; 2]) -> Self {
        let band = Band { revision: 0, texels: vec![[0; 4]; (size[0] * BAND_ROWS) as usize].into() };
        Self { bands: vec![band; size[1].div_ceil(BAND_ROWS) as usize].into(), ..Self::external(size) }
    }

    pub(crate) fn external(size: [u32; 2]) -> Self {
        Self { id: TextureId(unique_number()), size, bands: Arc::default() }
    }

    /// Copies the band first if a frame still shares it.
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
