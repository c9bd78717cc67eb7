//! How a frame was trimmed and turned to pack it, and the way back.

use image::RgbaImage;

use crate::{
    json::{Node, Object},
    problem::Fault,
    texel_budget::{TexelBudget, check_fill, texels_in},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Packing {
    /// The top left of the packed part on the page.
    corner: [u32; 2],
    /// The size of that part when it is upright.
    size: [u32; 2],
    /// Whether it lies a quarter turn clockwise on the page.
    is_rotated: bool,
    /// Where that part goes in the whole frame.
    offset: [i32; 2],
    full_size: [u32; 2],
}

impl Packing {
    pub fn read(frame: &Object<'_>, page: &RgbaImage) -> Result<Self, Fault> {
        let packed = frame.required("frame")?.object()?;
        let (corner, size) = (packed.point(Node::count)?, packed.size()?);
        let is_rotated = frame.optional("rotated", Node::flag)?.unwrap_or(false);
        let mut packing = Self { corner, size, is_rotated, offset: [0; 2], full_size: size };

        let ([x, y], [width, height]) = (corner, packing.size_on_page());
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

    /// Counts the whole frame, and refuses a vast one that is nearly all margin.
    pub fn spend(&self, budget: &mut TexelBudget) -> Result<(), Fault> {
        budget.spend_on_image(self.full_size)?;
        check_fill(self.full_size, texels_in(self.size))
    }

    /// Whether some of the packed part falls outside the whole frame.
    pub fn overhangs(&self) -> bool {
        (0..2)
            .any(|axis| u32::try_from(self.offset[axis]).map_or(true, |at| at + self.size[axis] > self.full_size[axis]))
    }

    /// The whole frame, upright. The work is in proportion to `full_size`, however large the packed part is.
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

    /// Aseprite counts its inner padding as part of `frame`, which is then larger than what was kept on every side.
    fn remove_padding(&mut self, kept: [u32; 2]) {
        let padding = self.size[0].saturating_sub(kept[0]) / 2;
        if kept.map(|side| side + 2 * padding) == self.size {
            self.corner = self.corner.map(|at| at + padding);
            (self.size, self.full_size) = (kept, kept);
        }
    }
}
