//! Limits on the size of the images that one load decodes.

use multiplane_core::{Image, ImageError};

use crate::problem::Fault;

/// The most texels in one image, and in all the frames of a sheet or of a chat's emotes: 1 GiB of them.
const TEXEL_LIMIT: u64 = 1 << 28;
/// The most texels in all the scenery of one load, which is 64 full layers at 4K. A 32-bit process has no room for more.
const SCENERY_LIMIT: u64 = if usize::BITS < 64 { TEXEL_LIMIT } else { 2 * TEXEL_LIMIT };
/// The most texels that are unpacked or blended, whether they are kept or not. This limit bounds the time of a load.
const WORK_LIMIT: u64 = 1 << 31;
/// A PNG of one bit a pixel has eight pixels in a byte before it is compressed. The ninth allows for DEFLATE's best ratio,
/// which is a little over the one that [`check_fill`] accepts.
const PIXELS_A_BYTE: u64 = 9;
/// An image of up to this many texels, 4096 x 4096, may be as empty as it likes.
const MODEST_TEXELS: u64 = 1 << 24;
/// A larger image may have at most this many texels for each one that its file holds.
const SPARSEST: u64 = 1024;

/// Counts texels by the sizes in headers, so that an absurd one is refused before anything is allocated.
#[derive(Debug)]
pub(crate) struct TexelBudget {
    spent: u64,
    limit: u64,
    work: u64,
}

impl Default for TexelBudget {
    fn default() -> Self {
        Self { spent: 0, limit: TEXEL_LIMIT, work: 0 }
    }
}

impl TexelBudget {
    /// Raises the total to that for scenery, whose layers are each as large as the screen.
    pub fn for_scenery(&mut self) -> &mut Self {
        self.limit = SCENERY_LIMIT;
        self
    }

    pub fn spend_on_image(&mut self, size: [u32; 2]) -> Result<(), Fault> {
        check_sides(size)?;
        self.spend(size)
    }

    pub fn spent(&self) -> u64 {
        self.spent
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

    /// Counts texels that take time but no lasting memory.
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

/// Refuses a vast image of which only `held` texels exist, since a texture pays for the empty ones too.
pub(crate) fn check_fill(size @ [width, height]: [u32; 2], held: u64) -> Result<(), Fault> {
    if texels_in(size) > MODEST_TEXELS.max(held.saturating_mul(SPARSEST)) {
        return Err(format!("it is {width} x {height} pixels, but holds almost none of them").into());
    }
    Ok(())
}

/// Refuses a vast image whose file is far too short to hold it. Call this before memory is set aside for the pixels.
pub(crate) fn check_declared_size(size: [u32; 2], file_length: usize) -> Result<(), Fault> {
    check_fill(size, file_length as u64 * PIXELS_A_BYTE)
        .map_err(|fault| fault.reworded(|cause| format!("{cause}: the file has only {file_length} bytes")))
}
