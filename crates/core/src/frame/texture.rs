//! The pixels of a texture, stored so that a renderer can upload only the parts that have changed.

use std::{fmt, ops::Range, sync::Arc};

use super::opacity::{Opacity, OpacityMap, TexelBits};
use crate::{
    frame::{Quad, unique_number},
    math::{Rect, prefetch},
};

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
/// A band's width is divided into this many sections, and each section remembers when it last changed.
const SECTIONS: usize = 64;
/// An image of up to this many texels gets no opacity map, because reading all its texels is quick.
const MAX_UNMAPPED_TEXELS: usize = 66 * 66;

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
    /// An opacity map for each large image on the texture.
    opacity_maps: Arc<Vec<Arc<OpacityMap>>>,
}

#[derive(Clone)]
struct Band {
    revision: u64,
    history: Arc<History>,
    texels: Arc<[[u8; 4]]>,
}

/// Where and when a band has changed.
#[derive(Clone, Debug)]
struct History {
    /// The revision at which each section last changed.
    sections: [u64; SECTIONS],
    /// The band's latest revisions, newest first. Each written row adds one.
    recent: [u64; 4 * BAND_ROWS as usize],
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
    history: &'a History,
}

impl TextureRegion<'_> {
    /// A range of the region's columns that includes every texel that has changed since the region had this revision.
    /// Uploading only these columns is enough.
    pub fn columns_changed_since(&self, revision: u64) -> Range<u32> {
        // A revision that the band does not remember may come from a clone of the stage, which can differ anywhere.
        let History { sections, recent } = self.history;
        if revision != 0 && !recent.contains(&revision) {
            return 0..self.size[0];
        }
        let is_newer = |changed: &u64| *changed > revision;
        let first = sections.iter().position(is_newer).unwrap_or(0);
        let end = sections.iter().rposition(is_newer).map_or(0, |last| last + 1);
        let edge = |section: usize| (section as u32 * section_width(self.size[0])).min(self.size[0]);
        edge(first)..edge(end)
    }
}

/// The width of a band's sections. It is even, so that a mipmap's texel never lies across two sections.
fn section_width(texture_width: u32) -> u32 {
    texture_width.div_ceil(SECTIONS as u32).next_multiple_of(2)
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
            TextureRegion { origin: [0, top], size, revision: band.revision, pixels, history: &band.history }
        })
    }

    /// Returns a row of texels, for sampling on the CPU. Returns `None` past the last row, and for an external texture.
    #[inline]
    pub fn row(&self, y: u32) -> Option<&[[u8; 4]]> {
        let band = self.bands.get((y / BAND_ROWS) as usize)?;
        (y < self.size[1]).then(|| &band.texels[self.row_range(y)])
    }

    /// Tells the CPU that some columns of a row will be read soon. Sampling a large texture mostly waits for memory,
    /// and this hint shortens the wait.
    #[inline]
    pub fn prefetch(&self, y: u32, columns: Range<usize>) {
        const TEXELS_IN_CACHE_LINE: usize = 16;
        let texels = self.row(y).and_then(|row| row.get(columns.start..columns.end.min(row.len()))).unwrap_or_default();
        texels.iter().step_by(TEXELS_IN_CACHE_LINE).for_each(|texel| prefetch(texel));
    }

    /// Creates a transparent texture. Unwritten bands share one allocation, so an almost empty atlas page takes almost
    /// no memory.
    pub(crate) fn blank(size: [u32; 2]) -> Self {
        let texels = vec![[0; 4]; (size[0] * BAND_ROWS) as usize].into();
        let band = Band { revision: 0, history: Arc::new(History { sections: [0; _], recent: [0; _] }), texels };
        Self { bands: vec![band; size[1].div_ceil(BAND_ROWS) as usize].into(), ..Self::external(size) }
    }

    pub(crate) fn external(size: [u32; 2]) -> Self {
        Self { id: TextureId(unique_number()), size, bands: Arc::default(), opacity_maps: Arc::default() }
    }

    /// Returns some columns of a row for writing, and gives the row's band a new revision. A band that a frame still
    /// shares is copied first.
    pub(crate) fn row_mut(&mut self, y: u32, columns: Range<u32>) -> &mut [[u8; 4]] {
        let row = self.row_range(y);
        let width = section_width(self.size[0]);
        let band = &mut Arc::make_mut(&mut self.bands)[(y / BAND_ROWS) as usize];
        band.revision = unique_number();
        let sections = (columns.start / width) as usize..columns.end.div_ceil(width) as usize;
        let history = Arc::make_mut(&mut band.history);
        history.sections[sections].fill(band.revision);
        history.recent.rotate_right(1);
        history.recent[0] = band.revision;
        &mut Arc::make_mut(&mut band.texels)[row][columns.start as usize..columns.end as usize]
    }

    /// Finds the clear and the opaque blocks of an image that has just been written to these columns and rows.
    pub(crate) fn map_opacity(&mut self, [columns, rows]: [Range<u32>; 2]) {
        let area = Rect::new([columns.start, rows.start].map(f64::from), [columns.end, rows.end].map(f64::from));
        if self.opacity_maps.iter().any(|map| map.area.overlaps(&area)) {
            Arc::make_mut(&mut self.opacity_maps).retain(|map| !map.area.overlaps(&area));
        }
        if columns.len() * rows.len() > MAX_UNMAPPED_TEXELS {
            let map = OpacityMap::of_texels([columns, rows], |y| self.row(y).unwrap_or_default());
            Arc::make_mut(&mut self.opacity_maps).push(Arc::new(map));
        }
    }

    /// The opacity map of the image that a quad shows, if that image is large.
    pub(super) fn opacity_map_for(&self, quad: &Quad) -> Option<&OpacityMap> {
        let Rect { min, max } = quad.sampled_texels();
        self.opacity_maps.iter().map(|map| &**map).find(|map| map.area.contains(min) && map.area.contains(max))
    }

    /// The opacity of all the texels that a quad shows.
    pub(crate) fn opacity_of(&self, quad: &Quad) -> Opacity {
        let Rect { min, max } = quad.sampled_texels();
        let [columns, rows] = [0, 1].map(|axis| min[axis] as usize..max[axis] as usize);
        if columns.len() * rows.len() > MAX_UNMAPPED_TEXELS {
            return self.opacity_map_for(quad).map_or(Opacity::Mixed, |map| map.within(min.into(), max.into()));
        }
        let mut rows = rows.map(|y| self.row(y as u32)?.get(columns.clone()));
        let add_row = |bits: TexelBits, row: Option<&[[u8; 4]]>| {
            Some(bits.with(row?)).filter(|bits| bits.opacity() != Opacity::Mixed)
        };
        rows.try_fold(TexelBits::EMPTY, add_row).map_or(Opacity::Mixed, TexelBits::opacity)
    }

    #[inline]
    fn row_range(&self, y: u32) -> Range<usize> {
        let start = (y % BAND_ROWS * self.size[0]) as usize;
        start..start + self.size[0] as usize
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("id", &self.id).field("size", &self.size).finish_non_exhaustive()
    }
}
