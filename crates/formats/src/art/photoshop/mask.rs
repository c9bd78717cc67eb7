//! Reads the masks of a Photoshop layer.
//!
//! A layer with a vector mask stores that mask rendered to pixels, multiplied by the layer's painted mask if it has
//! both. A second channel then holds the painted mask alone.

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

/// The largest feather radius that Photoshop allows, in pixels.
const FEATHER_LIMIT: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
struct Softness {
    /// The mask's strength, from 0 to 1. At 1, black in the mask hides the layer completely.
    density: f32,
    /// The standard deviation of the mask's Gaussian blur, in pixels.
    feather: f32,
}

impl Softness {
    const NONE: Self = Self { density: 1.0, feather: 0.0 };

    /// Reads a mask's density and feather. Bit 0 of `present` is set if a density is stored, and bit 1 if a feather is.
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
    /// The mask's value outside `area`.
    outside: u8,
    softness: Softness,
}

/// The enabled masks of one layer: the painted mask, and the vector mask rendered to pixels.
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
        // Photoshop writes the second mask before the parameters, though the specification gives the opposite order.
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

    /// Returns the mask to apply, and a description of any mask setting that cannot be drawn. The vector mask is
    /// skipped if `is_outline_in_alpha` says that the layer's alpha already includes it.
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
            return Ok(Mask::blank(with_density(outside, density)));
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
            mask = mask.map(|level| with_density(level, density));
        }
        // A mask value has one byte, so four values count as one RGBA pixel.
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
        // `fast_blur` makes six passes over the image.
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

fn with_density(level: u8, density: f32) -> u8 {
    level_of(1.0 - density * (1.0 - fraction(level)))
}
