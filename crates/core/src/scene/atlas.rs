//! Packs images into pages, cutting up those that are larger than one.

use std::fmt;

use etagere::{AllocId, AtlasAllocator, size2};

use crate::{
    frame::{Color, Texture, TextureId, unique_number},
    scene::{Image, ImageError},
};

/// The images of a stage, packed into pages.
///
/// An image larger than a page is cut into pieces, so it draws on any device. Each piece has a border of one repeated
/// texel, so whole images do not bleed even in a renderer that cannot clamp its sampling.
#[derive(Clone)]
pub struct Textures {
    page_size: u32,
    pages: Vec<Page>,
    entries: Vec<Entry>,
    /// One for each entry. Every sprite needs these, so they are packed closely, and not only behind the entry's pieces.
    placements: Vec<Placement>,
    free_entries: Vec<u32>,
}

#[derive(Clone)]
struct Page {
    texture: Texture,
    /// `None` for an external texture.
    allocator: Option<AtlasAllocator>,
}

#[derive(Clone, Default)]
struct Entry {
    serial: u32,
    pieces: Vec<Piece>,
}

/// Where an image is, if it is in one piece.
#[derive(Clone, Copy)]
struct Placement {
    /// It is wider than an image's, so that it can have a value which none has.
    serial: u64,
    texture: TextureId,
    /// Its top left on the page twice over, to add to a region's four edges.
    origin: [u16; 4],
}

impl Placement {
    const NONE: Self = Self { serial: u64::MAX, texture: TextureId::NONE, origin: [0; 4] };
}

#[derive(Clone, Copy)]
pub(crate) struct Placements<'a>(&'a [Placement]);

impl Placements<'_> {
    /// An image's page and its texels there, unless it has been removed or is in several pieces.
    #[inline(always)]
    pub fn of(self, image: &Image) -> Option<(TextureId, [u16; 4])> {
        let Placement { texture, origin, .. } =
            *self.0.get(image.index()).filter(|known| known.serial == image.serial.into())?;
        // No edge can overflow its 16 bits, so one addition does all four.
        Some((texture, bytemuck::cast(bytemuck::cast::<_, u64>(image.rect) + bytemuck::cast::<_, u64>(origin))))
    }
}

/// The part of an image that lies on one page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub texture: TextureId,
    /// Left, top, right and bottom within the image.
    pub rect: [u16; 4],
    /// Where its top left is on the page.
    pub origin: [u16; 2],
    allocation: Option<AllocId>,
}

impl Piece {
    /// Where on the page its share of `image` is, and where in the whole image. `None` if it has none.
    #[inline]
    pub fn source_of(&self, image: Image) -> Option<([u16; 4], [u16; 4])> {
        let (wanted, held) = (image.rect, self.rect);
        let part = [wanted[0].max(held[0]), wanted[1].max(held[1]), wanted[2].min(held[2]), wanted[3].min(held[3])];
        let on_page = |side: usize| part[side] - held[side % 2] + self.origin[side % 2];
        (part[0] < part[2] && part[1] < part[3]).then(|| ([on_page(0), on_page(1), on_page(2), on_page(3)], part))
    }
}

impl Textures {
    /// Pages this many texels square, held between 64 and 16,384. The default, 2048, suits every device.
    pub fn with_page_size(page_size: u32) -> Self {
        Self {
            page_size: page_size.clamp(64, 16_384),
            pages: Vec::new(),
            entries: Vec::new(),
            placements: Vec::new(),
            free_entries: Vec::new(),
        }
    }

    /// Adds an image of straight sRGB, four bytes a texel, row by row from the top.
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

    /// Adds a texture that the host owns. Bind it to the renderer under the id that is returned.
    pub fn add_external(&mut self, size: [u32; 2]) -> Result<(Image, TextureId), ImageError> {
        let (rect, texture) = (self.check_room(size)?, Texture::external(size));
        let id = texture.id();
        self.pages.push(Page { texture, allocator: None });
        Ok((self.insert(rect, vec![Piece { texture: id, rect, origin: [0; 2], allocation: None }]), id))
    }

    /// Replaces all the pixels of the image that `image` is, or is a region of. Its size stays the same.
    pub fn update(&mut self, image: Image, rgba: &[u8]) -> Result<(), ImageError> {
        let pieces = self.pieces(image).to_vec();
        let last = pieces.last().filter(|piece| piece.allocation.is_some()).ok_or(ImageError::NotStored)?;
        let size = [last.rect[2].into(), last.rect[3].into()];
        let texels = texels(size, rgba)?;
        for piece in &pieces {
            self.write(piece, size, texels);
        }
        Ok(())
    }

    /// Frees the image that `image` is, or is a region of. Sprites that still name it are not drawn.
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

    /// Whether it holds the image that `image` is, or is a region of.
    pub fn contains(&self, image: Image) -> bool {
        !self.pieces(image).is_empty()
    }

    /// The pages and the external textures.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Texture> {
        self.pages.iter().map(|page| &page.texture)
    }

    #[inline]
    pub(crate) fn pieces(&self, image: Image) -> &[Piece] {
        let entry = self.entries.get(image.index()).filter(|entry| entry.serial == image.serial);
        entry.map_or(&[], |entry| &entry.pieces)
    }

    #[inline(always)]
    pub(crate) fn placements(&self) -> Placements<'_> {
        Placements(&self.placements)
    }

    /// The rectangle of a new image of this size, if there can be one.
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
        let entry = &mut self.entries[index as usize];
        (entry.pieces, entry.serial) = (pieces, unique_number() as u32);
        if let [Piece { texture, origin: [x, y], .. }] = entry.pieces[..] {
            self.placements[index as usize] = Placement { serial: entry.serial.into(), texture, origin: [x, y, x, y] };
        }
        Image::new(index, entry.serial, rect)
    }

    /// A side that spans a page exactly needs no border, so a sheet of the page's size stays in one piece.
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
        // Newest first: images that are added together tend to be drawn together.
        self.pages.iter_mut().rev().find_map(try_page).unwrap_or_else(|| {
            let allocator = Some(AtlasAllocator::new(size2(page_size, page_size)));
            let mut page = Page { texture: Texture::blank([self.page_size; 2]), allocator };
            let piece = try_page(&mut page).expect("a piece is no larger than an empty page");
            self.pages.push(page);
            piece
        })
    }

    /// The border takes the image's own next texel where there is one, which joins the pieces smoothly.
    fn write(&mut self, piece: &Piece, [width, height]: [u32; 2], texels: &[[u8; 4]]) {
        let Some(page) = self.pages.iter_mut().find(|page| page.texture.id() == piece.texture) else { return };
        let [columns, rows] = [0, 1].map(|axis| {
            let (start, side) = (u32::from(piece.origin[axis]), u32::from(piece.rect[axis + 2] - piece.rect[axis]));
            start.saturating_sub(1)..(start + side + 1).min(self.page_size)
        });
        let in_image = |axis: usize, on_page: u32, side: u32| {
            (on_page + u32::from(piece.rect[axis])).saturating_sub(piece.origin[axis].into()).min(side - 1) as usize
        };
        for y in rows {
            let source = &texels[in_image(1, y, height) * width as usize..][..width as usize];
            let row = &mut page.texture.row_mut(y)[columns.start as usize..columns.end as usize];
            let premultiplied = |x: u32| Color::from(source[in_image(0, x, width)]).premultiplied();
            let left = u32::from(piece.origin[0]);
            let inside = row[(left - columns.start) as usize..].iter_mut().zip(&source[piece.rect[0].into()..]);
            for (texel, &straight) in inside {
                *texel = Color::from(straight).premultiplied();
            }
            row[0] = premultiplied(columns.start);
            row[row.len() - 1] = premultiplied(columns.end - 1);
        }
    }
}

/// An image starts at a multiple of this, so that the texels of a mipmap fall between the cells of a regular sheet, and
/// not across them. A small image is not worth the room.
fn alignment(side: i32) -> i32 {
    1 << side.trailing_zeros().min((side / 8).max(1).ilog2()).min(5)
}

fn texels([width, height]: [u32; 2], rgba: &[u8]) -> Result<&[[u8; 4]], ImageError> {
    let (expected, found) = (u64::from(width) * u64::from(height) * 4, rgba.len() as u64);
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
