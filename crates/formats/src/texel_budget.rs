//! Limits on the size of the images that one load decodes.

use multiplane_core::{Image, ImageError};

use crate::problem::Fault;

/// The maximum texels in one image, in all the frames of a sheet, or in all of a chat's emotes. That is 1 GiB of RGBA.
const TEXEL_LIMIT: u64 = 1 << 28;
/// The maximum texels in all the scenery of one load: 64 full layers at 4K, or half of that in a 32-bit process.
const SCENERY_LIMIT: u64 = if usize::BITS < 64 { TEXEL_LIMIT } else { 2 * TEXEL_LIMIT };
/// The maximum texels that one load may decompress or blend, whether or not they are kept. This bounds the load time.
const WORK_LIMIT: u64 = 1 << 31;
/// The number of pixels that one byte of a file is assumed to hold before compression. A 1-bit PNG has eight. The ninth
/// allows for DEFLATE's best compression ratio, which is a little over [`MAX_SPARSITY`].
const PIXELS_PER_BYTE: u64 = 9;
/// An image of up to this many texels (4096 x 4096) is never refused for being mostly empty.
const SMALL_TEXELS: u64 = 1 << 24;
/// An image larger than [`SMALL_TEXELS`] may have at most this many texels for each texel that its file stores.
const MAX_SPARSITY: u64 = 1024;

/// A memory and time budget for images. Sizes from headers are charged first, so a huge image is refused unallocated.
#[derive(Debug)]
pub(crate) struct TexelBudget {
    pub spent: u64,
    limit: u64,
    work: u64,
}

impl Default for TexelBudget {
    fn default() -> Self {
        Self { spent: 0, limit: TEXEL_LIMIT, work: 0 }
    }
}

impl TexelBudget {
    pub fn of(limit: u64) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Raises the limit to [`SCENERY_LIMIT`], since each layer of scenery can be as large as the screen.
    pub fn for_scenery(&mut self) -> &mut Self {
        self.limit = SCENERY_LIMIT;
        self
    }

    pub fn spend_on_image(&mut self, size: [u32; 2]) -> Result<(), Fault> {
        check_sides(size)?;
        self.spend(size)
    }

    pub fn is_mostly_unspent(&self) -> bool {
        self.spent < self.limit / 2
    }

    pub fn spend(&mut self, size @ [width, height]: [u32; 2]) -> Result<(), Fault> {
        let spent = self.spend_texels(texels_in(size));
        spent.map_err(|fault| fault.reworded(|cause| format!("at {width} x {height}, {cause}")))
    }

    pub fn spend_texels(&mut self, count: u64) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(count);
        if self.spent > self.limit {
            return Err(Fault::Limit(format!("it takes the images past {} pixels in all", self.limit)));
        }
        Ok(())
    }

    /// Charges texels that take time to process, but are not kept in memory.
    pub fn spend_on_work(&mut self, count: u64) -> Result<(), Fault> {
        self.work = self.work.saturating_add(count);
        if self.work > WORK_LIMIT {
            return Err(Fault::Limit(format!("there are more than {WORK_LIMIT} pixels to unpack or blend")));
        }
        Ok(())
    }
}

pub(crate) fn texels_in([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

pub(crate) fn check_sides(size @ [width, height]: [u32; 2]) -> Result<(), Fault> {
    if width.max(height) > Image::SIDE_LIMIT {
        return Err(Fault::Limit(ImageError::Size(size).to_string()));
    }
    Ok(())
}

/// Refuses a huge image in which only `held` texels have data, since a texture takes memory for the empty texels too.
pub(crate) fn check_fill(size @ [width, height]: [u32; 2], held: u64) -> Result<(), Fault> {
    if texels_in(size) > SMALL_TEXELS.max(held.saturating_mul(MAX_SPARSITY)) {
        return Err(format!("it is {width} x {height} pixels, but holds almost none of them").into());
    }
    Ok(())
}

/// Refuses a huge image whose file is far too short to hold the pixels. Call this before allocating the image.
pub(crate) fn check_declared_size(size: [u32; 2], file_length: usize) -> Result<(), Fault> {
    check_fill(size, file_length as u64 * PIXELS_PER_BYTE)
        .map_err(|fault| fault.reworded(|cause| format!("{cause}: the file has only {file_length} bytes")))
}
