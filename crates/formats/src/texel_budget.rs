//! A limit on the size of the images that one load decodes.

use multiplane_core::{Image, ImageError};

use crate::fault::Fault;

/// The most texels in all the images of one load: 1 GiB of them.
const TEXEL_LIMIT: u64 = 1 << 28;

/// Counts texels by the sizes in headers, so that an absurd one is refused before anything is allocated.
#[derive(Debug, Default)]
pub(crate) struct TexelBudget {
    spent: u64,
}

impl TexelBudget {
    pub fn spend_on_image(&mut self, size @ [width, height]: [u32; 2]) -> Result<(), Fault> {
        if width.max(height) > Image::SIDE_LIMIT {
            return Err(Fault::Limit(ImageError::Size(size).to_string()));
        }
        self.spend(size)
    }

    pub fn is_mostly_unspent(&self) -> bool {
        self.spent < TEXEL_LIMIT / 2
    }

    pub fn spend(&mut self, [width, height]: [u32; 2]) -> Result<(), Fault> {
        self.spent += u64::from(width) * u64::from(height);
        if self.spent > TEXEL_LIMIT {
            let cause = format!("at {width} x {height}, it takes the images past {TEXEL_LIMIT} pixels in all");
            return Err(Fault::Limit(cause));
        }
        Ok(())
    }
}
