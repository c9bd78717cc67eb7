//! Undoes the trimming and rotation with which a frame was packed into an atlas page.

use image::RgbaImage;

use crate::{
    json::{Node, Object},
    problem::Fault,
    texel_budget::{TexelBudget, check_fill, texels_in},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Packing {
    /// The top left corner of the packed region on the atlas page.
    corner: [u32; 2],
    /// The size of the packed region before any rotation.
    size: [u32; 2],
    /// Whether the region is stored rotated a quarter turn clockwise.
    is_rotated: bool,
    /// The position of the packed region within the untrimmed frame.
    offset: [i32; 2],
    full_size: [u32; 2],
}

impl Packing {
    pub fn read(frame: &Object<'_>, page: &RgbaImage) -> Result<Self, Fault> {
        let packed = frame.required("frame")?.object()?;
        let corner = packed.point(Node::count)?;
        let size = packed.size()?;
        let is_rotated = frame.optional("rotated", Node::flag)?.unwrap_or(false);
        let mut packing = Self { corner, size, is_rotated, offset: [0; 2], full_size: size };

        let [x, y] = corner;
        let [width, height] = packing.size_on_page();
        if x + width > page.width() || y + height > page.height() {
            let page = format!("{} x {}", page.width(), page.height());
            return Err(format!("its {width} x {height} pixels at {x}, {y} reach outside the image of {page}").into());
        }
        let kept = frame.optional("spriteSourceSize", Node::object)?;
        if let Some(kept) = kept.as_ref().filter(|kept| kept.get("w").is_some()) {
            packing.remove_padding(kept.size()?);
        }
        if frame.optional("trimmed", Node::flag)? != Some(false) {
            packing.offset = kept.map(|kept| kept.point(Node::integer)).transpose()?.unwrap_or_default();
            let full_size = frame.optional("sourceSize", |size| size.object()?.size())?;
            packing.full_size = full_size.unwrap_or(packing.size);
        }
        if let [width @ 0, height] | [width, height @ 0] = packing.full_size {
            return Err(format!("it is {width} x {height}, and holds no pixels").into());
        }
        Ok(packing)
    }

    /// Charges the untrimmed frame to the texel budget, and rejects a huge frame that is nearly all transparent margin.
    pub fn spend(&self, budget: &mut TexelBudget) -> Result<(), Fault> {
        budget.spend_on_image(self.full_size)?;
        check_fill(self.full_size, texels_in(self.size))
    }

    /// Whether part of the packed region falls outside the untrimmed frame.
    pub fn overhangs(&self) -> bool {
        (0..2)
            .any(|axis| u32::try_from(self.offset[axis]).map_or(true, |at| at + self.size[axis] > self.full_size[axis]))
    }

    /// Returns the frame with its rotation and trimming undone. The cost is proportional to `full_size`, however large
    /// the packed region is.
    pub fn unpack(&self, page: &RgbaImage) -> RgbaImage {
        let [left, top] = self.corner;
        RgbaImage::from_fn(self.full_size[0], self.full_size[1], |x, y| {
            let within = |axis: usize, at: u32| {
                u32::try_from(i64::from(at) - i64::from(self.offset[axis])).ok().filter(|&at| at < self.size[axis])
            };
            match within(0, x).zip(within(1, y)) {
                Some((x, y)) if self.is_rotated => page[(left + self.size[1] - 1 - y, top + x)],
                Some((x, y)) => page[(left + x, top + y)],
                None => [0; 4].into(),
            }
        })
    }

    fn size_on_page(&self) -> [u32; 2] {
        let [width, height] = self.size;
        if self.is_rotated { [height, width] } else { [width, height] }
    }

    /// Removes Aseprite's inner padding, which makes `frame` larger than the trimmed size `kept` by the same amount on
    /// every side.
    fn remove_padding(&mut self, kept: [u32; 2]) {
        let padding = self.size[0].saturating_sub(kept[0]) / 2;
        if kept.map(|side| side + 2 * padding) == self.size {
            self.corner = self.corner.map(|at| at + padding);
            self.size = kept;
            self.full_size = kept;
        }
    }
}
