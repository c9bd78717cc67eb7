//! The texture atlas: packs images into pages, and cuts up images that are larger than a page.

use std::fmt;

use etagere::{AllocId, AtlasAllocator, size2};

use crate::{
    frame::{Color, Texture, TextureId, unique_number},
    scene::{Image, ImageError},
};

/// A texture atlas: the images of a stage, packed into square textures called pages.
///
/// An image larger than a page is cut into pieces, so it draws on any device. Each piece has a border of one repeated
/// texel, so neighbouring images do not bleed into each other, even in a renderer that cannot clamp its sampling.
#[derive(Clone)]
pub struct Textures {
    page_size: u32,
    pages: Vec<Page>,
    entries: Vec<Entry>,
    /// The atlas position of each entry, by the same index. Every sprite looks one up, so they are copied into this
    /// dense array for speed.
    placements: Vec<Placement>,
    free_entries: Vec<u32>,
}

#[derive(Clone)]
struct Page {
    texture: Texture,
    /// Tracks the page's free space. `None` for an external texture, which the host owns.
    allocator: Option<AtlasAllocator>,
}

#[derive(Clone, Default)]
struct Entry {
    serial: u32,
    /// A number that changes whenever the image's pixels do.
    revision: u64,
    pieces: Vec<Piece>,
}

/// The position in the atlas of an image that lies whole on one page.
#[derive(Clone, Copy)]
struct Placement {
    /// The image's serial number, widened to 64 bits so that `NONE` can hold a value that matches no image.
    serial: u64,
    texture: TextureId,
    /// The image's top left on the page as `[x, y, x, y]`, ready to add to a region's four edges.
    origin: [u16; 4],
}

impl Placement {
    const NONE: Self = Self { serial: u64::MAX, texture: TextureId::NONE, origin: [0; 4] };
}

#[derive(Clone, Copy)]
pub(crate) struct Placements<'a>(&'a [Placement]);

impl Placements<'_> {
    /// Returns an image's page and its texel rectangle on that page. `None` if the image has been removed or is split
    /// over several pieces.
    #[inline(always)]
    pub fn of(self, image: &Image) -> Option<(TextureId, [u16; 4])> {
        let Placement { texture, origin, .. } =
            *self.0.get(image.index()).filter(|known| known.serial == image.serial.into())?;
        // No edge can overflow its 16 bits, so one 64-bit addition offsets all four edges.
        Some((texture, bytemuck::cast(bytemuck::cast::<_, u64>(image.rect) + bytemuck::cast::<_, u64>(origin))))
    }
}

/// The part of an image that lies on one atlas page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub texture: TextureId,
    /// The piece's left, top, right and bottom edges within the whole image, in texels.
    pub rect: [u16; 4],
    /// The position of the piece's top left corner on the page, in texels.
    pub origin: [u16; 2],
    allocation: Option<AllocId>,
}

impl Piece {
    /// Intersects this piece with the region `image`. Returns the overlap in page coordinates and in whole-image
    /// coordinates, or `None` if there is no overlap.
    #[inline]
    pub fn source_of(&self, image: Image) -> Option<([u16; 4], [u16; 4])> {
        let wanted = image.rect;
        let held = self.rect;
        let part = [wanted[0].max(held[0]), wanted[1].max(held[1]), wanted[2].min(held[2]), wanted[3].min(held[3])];
        let on_page = |side: usize| part[side] - held[side % 2] + self.origin[side % 2];
        (part[0] < part[2] && part[1] < part[3]).then(|| ([on_page(0), on_page(1), on_page(2), on_page(3)], part))
    }
}

impl Textures {
    /// Creates an empty atlas whose pages are `page_size` texels square, clamped between 64 and 16,384. The default,
    /// 2048, suits every device.
    pub fn with_page_size(page_size: u32) -> Self {
        Self {
            page_size: page_size.clamp(64, 16_384),
            pages: Vec::new(),
            entries: Vec::new(),
            placements: Vec::new(),
            free_entries: Vec::new(),
        }
    }

    /// Adds an image from sRGB pixels with straight (not premultiplied) alpha: four bytes per texel, row by row from
    /// the top.
    pub fn add(&mut self, size: [u32; 2], rgba: &[u8]) -> Result<Image, ImageError> {
        let rect = self.check_room(size)?;
        let texels = texels(size, rgba)?;
        let mut pieces = Vec::new();
        for [top, bottom] in self.cuts(size[1]) {
            for [left, right] in self.cuts(size[0]) {
                let piece = self.allocate([left, top, right, bottom]);
                self.write(&piece, size, texels);
                pieces.push(piece);
            }
        }
        Ok(self.insert(rect, pieces))
    }

    /// Adds a texture that the host owns, such as a video frame. Bind the texture in the renderer under the returned
    /// id.
    pub fn add_external(&mut self, size: [u32; 2]) -> Result<(Image, TextureId), ImageError> {
        let rect = self.check_room(size)?;
        let texture = Texture::external(size);
        let id = texture.id();
        self.pages.push(Page { texture, allocator: None });
        Ok((self.insert(rect, vec![Piece { texture: id, rect, origin: [0; 2], allocation: None }]), id))
    }

    /// Adds an image for a camera to [draw into](crate::Camera::target), and for sprites to show.
    pub fn add_target(&mut self, size: [u32; 2]) -> Result<Image, ImageError> {
        const SIDE_LIMIT: u32 = 8192;
        if size[0].max(size[1]) > SIDE_LIMIT {
            return Err(ImageError::TargetSize(size));
        }
        self.add_external(size).map(|(image, _)| image)
    }

    /// Replaces all the pixels of an image, keeping its size. If `image` is a region, its whole image is replaced.
    pub fn update(&mut self, image: Image, rgba: &[u8]) -> Result<(), ImageError> {
        let pieces = self.pieces(image).to_vec();
        let last = pieces.last().filter(|piece| piece.allocation.is_some()).ok_or(ImageError::NotStored)?;
        let size = [last.rect[2].into(), last.rect[3].into()];
        let texels = texels(size, rgba)?;
        for piece in &pieces {
            self.write(piece, size, texels);
        }
        self.entries[image.index()].revision = unique_number();
        Ok(())
    }

    /// Frees an image. If `image` is a region, its whole image is freed. Sprites that still use the image are not
    /// drawn.
    pub fn remove(&mut self, image: Image) {
        if !self.contains(image) {
            return;
        }
        let entry = &mut self.entries[image.index()];
        self.placements[image.index()] = Placement::NONE;
        self.free_entries.push(image.index() as u32);
        for piece in std::mem::take(&mut entry.pieces) {
            self.pages.retain_mut(|page| match (&mut page.allocator, piece.allocation) {
                _ if page.texture.id() != piece.texture => true,
                (Some(allocator), Some(allocation)) => {
                    allocator.deallocate(allocation);
                    !allocator.is_empty()
                }
                _ => false,
            });
        }
    }

    /// Returns whether the atlas holds this image, or the image that this region is part of.
    pub fn contains(&self, image: Image) -> bool {
        !self.pieces(image).is_empty()
    }

    /// Iterates over the atlas pages and the external textures.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Texture> {
        self.pages.iter().map(|page| &page.texture)
    }

    #[inline]
    pub(crate) fn pieces(&self, image: Image) -> &[Piece] {
        let entry = self.entries.get(image.index()).filter(|entry| entry.serial == image.serial);
        entry.map_or(&[], |entry| &entry.pieces)
    }

    /// Copies an image's premultiplied texels, row by row. Returns `None` if the image is removed or external.
    pub(crate) fn texels_of(&self, image: Image) -> Option<Vec<[u8; 4]>> {
        let [width, height] = image.size().map(|side| side as usize);
        let mut texels = self.contains(image).then(|| vec![[0; 4]; width * height])?;
        for piece in self.pieces(image) {
            let Some((source, part)) = piece.source_of(image) else { continue };
            let page = self.iter().find(|texture| texture.id() == piece.texture)?;
            let [left, top] = [0, 1].map(|axis| usize::from(part[axis] - image.rect[axis]));
            for (row, y) in texels.chunks_mut(width).skip(top).zip(source[1]..source[3]) {
                let stored = &page.row(y.into())?[source[0].into()..source[2].into()];
                row[left..][..stored.len()].copy_from_slice(stored);
            }
        }
        Some(texels)
    }

    /// A number that changes whenever the image's pixels do, or `None` if the atlas does not hold the image.
    pub(crate) fn revision(&self, image: Image) -> Option<u64> {
        self.contains(image).then(|| self.entries[image.index()].revision)
    }

    #[inline(always)]
    pub(crate) fn placements(&self) -> Placements<'_> {
        Placements(&self.placements)
    }

    /// Checks that an image of this size can be added, and returns the image's left, top, right and bottom edges.
    fn check_room(&self, size: [u32; 2]) -> Result<[u16; 4], ImageError> {
        if self.entries.len() - self.free_entries.len() == Image::COUNT_LIMIT {
            return Err(ImageError::TooMany);
        }
        let [width, height] = size.map(|side| u16::try_from(side).ok().filter(|&side| side > 0));
        width.zip(height).map(|(width, height)| [0, 0, width, height]).ok_or(ImageError::Size(size))
    }

    fn insert(&mut self, rect: [u16; 4], pieces: Vec<Piece>) -> Image {
        let index = self.free_entries.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.placements.push(Placement::NONE);
            self.entries.len() as u32 - 1
        });
        let serial = unique_number() as u32;
        if let [Piece { texture, origin: [x, y], .. }] = pieces[..] {
            self.placements[index as usize] = Placement { serial: serial.into(), texture, origin: [x, y, x, y] };
        }
        self.entries[index as usize] = Entry { serial, revision: unique_number(), pieces };
        Image::new(index, serial, rect)
    }

    /// Splits one side of an image into ranges that each fit on a page. A side that spans a page exactly needs no
    /// border, so a sprite sheet of the page's size stays in one piece.
    fn cuts(&self, side: u32) -> impl Iterator<Item = [u16; 2]> + use<> {
        let step = if side <= self.page_size { side } else { self.page_size - 2 };
        (0..side).step_by(step as usize).map(move |start| [start as u16, (start + step).min(side) as u16])
    }

    fn allocate(&mut self, rect: [u16; 4]) -> Piece {
        let page_size = self.page_size as i32;
        let sides = [0, 1].map(|axis| i32::from(rect[axis + 2] - rect[axis]));
        let steps = sides.map(|side| Some(alignment(side)).filter(|step| side + step < page_size).unwrap_or(1));
        let room = [0, 1].map(|axis| (sides[axis] + steps[axis] + 1).min(page_size));
        let try_page = |page: &mut Page| {
            let allocation = page.allocator.as_mut()?.allocate(size2(room[0], room[1]))?;
            let corner = allocation.rectangle.min.to_array();
            let border = |axis: usize| i32::from(room[axis] - sides[axis] >= 2);
            let origin = [0, 1].map(|axis| ((corner[axis] + border(axis)) as u16).next_multiple_of(steps[axis] as u16));
            Some(Piece { texture: page.texture.id(), rect, origin, allocation: Some(allocation.id) })
        };
        // The newest page is tried first, because images that are added together tend to be drawn together.
        self.pages.iter_mut().rev().find_map(try_page).unwrap_or_else(|| {
            let allocator = Some(AtlasAllocator::new(size2(page_size, page_size)));
            let mut page = Page { texture: Texture::blank([self.page_size; 2]), allocator };
            let piece = try_page(&mut page).expect("a piece is no larger than an empty page");
            self.pages.push(page);
            piece
        })
    }

    /// Copies a piece's texels to its page, premultiplied, with a one-texel border. Where the image continues beyond
    /// the piece, the border holds the image's next texel, so that pieces join with no seam.
    fn write(&mut self, piece: &Piece, [width, height]: [u32; 2], texels: &[[u8; 4]]) {
        let Some(page) = self.pages.iter_mut().find(|page| page.texture.id() == piece.texture) else { return };
        let [columns, rows] = [0, 1].map(|axis| {
            let start = u32::from(piece.origin[axis]);
            let end = start + u32::from(piece.rect[axis + 2] - piece.rect[axis]);
            start.saturating_sub(1)..(end + 1).min(self.page_size)
        });
        let in_image = |axis: usize, on_page: u32, side: u32| {
            (on_page + u32::from(piece.rect[axis])).saturating_sub(piece.origin[axis].into()).min(side - 1) as usize
        };
        for y in rows.clone() {
            let source = &texels[in_image(1, y, height) * width as usize..][..width as usize];
            let row = page.texture.row_mut(y, columns.clone());
            let premultiplied = |x: u32| Color::from(source[in_image(0, x, width)]).premultiplied();
            let left = u32::from(piece.origin[0]);
            let inside = row[(left - columns.start) as usize..].iter_mut().zip(&source[piece.rect[0].into()..]);
            for (texel, &straight) in inside {
                *texel = Color::from(straight).premultiplied();
            }
            row[0] = premultiplied(columns.start);
            row[row.len() - 1] = premultiplied(columns.end - 1);
        }
        page.texture.map_opacity([columns, rows]);
    }
}

/// Returns the power of two to which an image's position on a page is aligned, so that mipmap texels do not straddle
/// two cells of a sprite sheet. To save room, a small image is aligned only for mipmaps that are at least four texels
/// wide.
fn alignment(side: i32) -> i32 {
    1 << side.trailing_zeros().min((side / 4).max(1).ilog2()).min(5)
}

fn texels([width, height]: [u32; 2], rgba: &[u8]) -> Result<&[[u8; 4]], ImageError> {
    let expected = u64::from(width) * u64::from(height) * 4;
    let found = rgba.len() as u64;
    if expected == found { Ok(rgba.as_chunks().0) } else { Err(ImageError::Length { expected, found }) }
}

impl Default for Textures {
    fn default() -> Self {
        Self::with_page_size(2048)
    }
}

impl fmt::Debug for Textures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
