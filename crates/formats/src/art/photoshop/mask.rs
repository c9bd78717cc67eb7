//! A layer's masks.
//!
//! A layer with a vector mask stores that mask rendered to pixels, times its painted mask if it has one too. The painted
//! mask alone then follows in a second channel.

use image::{GrayImage, imageops};

use super::{channel::Channel, input::Input};
use crate::{
    art::{Area, Decoding, Mask},
    blend::{fraction, level_of},
    problem::Fault,
    texel_budget::{TexelBudget, check_fill, check_sides, texels_in},
};

const FIRST_CHANNEL: i16 = -2;
const SECOND_CHANNEL: i16 = -3;

const DISABLED: u8 = 2;
const IS_RENDERED: u8 = 8;
const HAS_PARAMETERS: u8 = 16;

/// Photoshop's largest feather, in pixels.
const FEATHER_LIMIT: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
struct Softness {
    /// How much the mask's black hides.
    density: f32,
    /// The sigma of the mask's blur, in pixels.
    feather: f32,
}

impl Softness {
    const NONE: Self = Self { density: 1.0, feather: 0.0 };

    /// The two lowest bits of `present` say whether there is a density, and whether there is a feather.
    fn read(input: &mut Input<'_>, present: u8) -> Result<Self, Fault> {
        let density = if present & 1 != 0 { fraction(input.u8()?) } else { 1.0 };
        let feather = if present & 2 != 0 { input.f64()? as f32 } else { 0.0 };
        Ok(Self { density, feather: if feather > 0.0 { feather.min(FEATHER_LIMIT) } else { 0.0 } })
    }
}

#[derive(Clone, Copy)]
pub(super) struct MaskRecord {
    pub channel: i16,
    area: Area,
    /// The level everywhere else.
    outside: u8,
    softness: Softness,
}

/// The masks of one layer that are switched on.
#[derive(Clone, Copy, Default)]
pub(super) struct Masks {
    painted: Option<MaskRecord>,
    rendered: Option<MaskRecord>,
}

impl Masks {
    pub fn read(mut input: Input<'_>, channels: &[(i16, usize)]) -> Result<Self, Fault> {
        if input.bytes.is_empty() {
            return Ok(Self::default());
        }
        let area = input.area()?;
        let [outside, flags] = input.array()?;
        let first = MaskRecord { channel: FIRST_CHANNEL, area, outside, softness: Softness::NONE };
        let first = Some(first).filter(|_| flags & DISABLED == 0);
        let mut second = None;
        // Photoshop writes the second mask before the parameters, though its specification has them the other way round.
        if channels.iter().any(|&(id, _)| id == SECOND_CHANNEL) && input.bytes.len() >= 18 {
            let [flags, outside] = input.array()?;
            let record = MaskRecord { channel: SECOND_CHANNEL, area: input.area()?, outside, softness: Softness::NONE };
            second = Some(record).filter(|_| flags & DISABLED == 0);
        }
        let present = if flags & HAS_PARAMETERS != 0 { input.u8()? } else { 0 };
        let of_painted = Softness::read(&mut input, present)?;
        let of_outline = Softness::read(&mut input, present >> 2)?;
        let (painted, rendered) = if flags & IS_RENDERED != 0 { (second, first) } else { (first, None) };
        Ok(Self {
            painted: painted.map(|mask| MaskRecord { softness: of_painted, ..mask }),
            rendered: rendered.map(|mask| MaskRecord { softness: of_outline, ..mask }),
        })
    }

    pub fn has_rendered_outline(self) -> bool {
        self.rendered.is_some()
    }

    /// The one mask to apply, and what that leaves undrawn. An outline that is in the layer's alpha must not count twice.
    pub fn chosen(self, is_outline_in_alpha: bool) -> (Option<MaskRecord>, Option<&'static str>) {
        let is_soft = |mask: MaskRecord| mask.softness != Softness::NONE;
        match (self.painted, self.rendered) {
            (painted, Some(rendered)) if is_outline_in_alpha => {
                (painted, is_soft(rendered).then_some("its vector mask's density and feather"))
            }
            (Some(painted), Some(both)) => {
                let undrawn = (is_soft(painted) || is_soft(both)).then_some("its masks' density and feather");
                (Some(MaskRecord { softness: Softness::NONE, ..both }), undrawn)
            }
            (painted, rendered) => (painted.or(rendered), None),
        }
    }
}

impl MaskRecord {
    pub fn unpack(self, data: Input<'_>, sample_bytes: usize, decoding: &mut Decoding<'_>) -> Result<Mask, Fault> {
        let Self { area, outside, softness: Softness { density, feather }, .. } = self;
        if area.size.contains(&0) {
            return Ok(Mask::blank(thinned(outside, density)));
        }
        check_sides(area.size)?;
        decoding.budget.spend_on_work(texels_in(area.size))?;
        let mut channel = Channel::open(data, area.size[1] as usize, sample_bytes)?;
        let mut mask = Mask::from_rows(area, decoding.canvas, outside, |row| {
            row.copy_from_slice(channel.read_row(row.len(), None)?);
            Ok(())
        })?;
        if feather > 0.0 {
            mask = self.feathered(&mask, decoding)?;
        }
        if density < 1.0 {
            mask = mask.map(|level| thinned(level, density));
        }
        // A level takes a quarter of the room of a pixel.
        decoding.budget.spend_texels(mask.stored_texels() / 4)?;
        Ok(mask)
    }

    fn feathered(self, mask: &Mask, decoding: &mut Decoding<'_>) -> Result<Mask, Fault> {
        let reach = (3.0 * self.softness.feather).ceil() as i32;
        let [low, high] = [false, true].map(|is_far| {
            [0, 1].map(|axis| {
                let offset = if is_far { self.area.size[axis] as i32 + reach } else { -reach };
                self.area.corner[axis].saturating_add(offset).clamp(0, decoding.canvas[axis] as i32)
            })
        });
        let area @ Area { size: [width, height], .. } = Area::between(low, high);
        if area.size.contains(&0) || mask.is_blank() {
            return Ok(mask.clone());
        }
        TexelBudget::default().spend(area.size)?;
        check_fill(area.size, mask.tiled_texels())?;
        // The blur makes six passes.
        decoding.budget.spend_on_work(6 * texels_in(area.size))?;
        let sharp = GrayImage::from_fn(width, height, |x, y| [mask.at([x + low[0] as u32, y + low[1] as u32])].into());
        let blurred = imageops::fast_blur(&sharp, self.softness.feather);
        let mut rows = blurred.chunks(width as usize);
        Mask::from_rows(area, decoding.canvas, self.outside, |row| {
            row.copy_from_slice(rows.next().ok_or("it is damaged or cut off")?);
            Ok(())
        })
    }
}

fn thinned(level: u8, density: f32) -> u8 {
    level_of(1.0 - density * (1.0 - fraction(level)))
}
