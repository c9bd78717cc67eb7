//! The layers of a Photoshop file, after Adobe's "Photoshop File Formats Specification".
//!
//! The crates for this format either lack ZIP or 16-bit layers, or panic and run out of memory on a damaged file.

mod channel;
mod input;
mod record;

use image::{GrayImage, RgbaImage};

use self::{
    input::Input,
    record::{Area, Record, Role},
};
use super::{ArtLayer, Content, Decoding, Mask, Picture, document::DEPTH_LIMIT};
use crate::{fault::Fault, problem::quoted};

const GRAY: i16 = 1;
const RGB: i16 = 3;
const ALPHA_CHANNEL: i16 = -1;
const MASK_CHANNEL: i16 = -2;

#[derive(Clone, Copy)]
struct Header {
    channel_count: usize,
    size: [u32; 2],
    sample_bytes: usize,
    is_gray: bool,
}

pub(super) fn is_photoshop(bytes: &[u8]) -> bool {
    bytes.starts_with(b"8BPS")
}

/// Returns the size and the layers.
pub(super) fn read(bytes: &[u8], decoding: &mut Decoding<'_>) -> Result<([u32; 2], Vec<ArtLayer>), Fault> {
    let mut input = Input { bytes, is_large: bytes.get(4..6) == Some(&[0, 2]) };
    let header = Header::read(&mut input)?;
    decoding.check_size(header.size, 0)?;
    let (_palette, _resources) = (input.section()?, input.section()?);
    let length = input.long_length()?;
    let mut list = layer_list(input.take_up_to(length));

    // The count is negative if the flattened picture has alpha.
    let count = list.i16().map_or(0, i16::unsigned_abs);
    decoding.check_size(header.size, count.into())?;
    if count == 0 {
        let mut layer = ArtLayer::new("Background");
        decoding.budget.spend(header.size)?;
        layer.content = Content::Pixels(header.flattened(input)?);
        return Ok((header.size, vec![layer]));
    }
    let read_record = |number: u16| {
        Record::read(&mut list, decoding).map_err(|fault| fault.reworded(|cause| format!("at layer {number}, {cause}")))
    };
    let records: Vec<Record> = (1..=count).map(read_record).collect::<Result<_, _>>()?;
    for Record { layer, area, mask, .. } in &records {
        let spent = [*area, mask.unwrap_or_default().0]
            .into_iter()
            .try_for_each(|area| decoding.budget.spend_on_image(area.size));
        spent.map_err(|fault| fault.reworded(|cause| format!("in the layer {}, {cause}", quoted(&layer.name))))?;
    }
    Ok((header.size, header.layers(records, list, decoding)?))
}

/// A file of 16 bits a channel leaves the usual list empty, and has one in a tagged block.
fn layer_list(mut section: Input<'_>) -> Input<'_> {
    let length = section.long_length().unwrap_or(0);
    let usual = section.take_up_to(length);
    let _global_mask = section.section();
    let tagged = section.blocks().find(|(key, _)| key == b"Lr16" || key == b"Layr");
    tagged.filter(|_| length == 0).map_or(usual, |(_, list)| list)
}

impl Header {
    fn read(input: &mut Input<'_>) -> Result<Self, Fault> {
        input.take(12)?;
        let (channel_count, height, width, bits, mode) =
            (input.i16()?, input.u32()?, input.u32()?, input.i16()?, input.i16()?);
        if !matches!((bits, mode), (8 | 16, GRAY | RGB)) {
            return Err(
                "only RGB and grayscale files of 8 or 16 bits a channel can be read; change it under Image > Mode"
                    .into(),
            );
        }
        Ok(Self {
            channel_count: channel_count.max(0) as usize,
            size: [width, height],
            sample_bytes: bits as usize / 8,
            is_gray: mode == GRAY,
        })
    }

    /// `data` has the channels of each record in turn.
    fn layers(
        self,
        records: Vec<Record>,
        mut data: Input<'_>,
        decoding: &mut Decoding<'_>,
    ) -> Result<Vec<ArtLayer>, Fault> {
        let (mut layers, mut outer) = (Vec::new(), Vec::new());
        for Record { mut layer, role, area, channels, mask } in records {
            let channels: Vec<_> = channels.into_iter().map(|(id, length)| (id, data.take_up_to(length))).collect();
            let channel = |wanted: i16| channels.iter().find(|(id, _)| *id == wanted).map(|&(_, data)| data);
            layer.content = match role {
                Role::GroupStart if outer.len() == DEPTH_LIMIT => {
                    return Err(Fault::Limit(format!("groups can be nested at most {DEPTH_LIMIT} deep")));
                }
                Role::GroupStart => {
                    outer.push(std::mem::take(&mut layers));
                    continue;
                }
                // A group with no start is empty, so that damage cannot nest groups past the limit.
                Role::Group { is_isolated } => {
                    let members = outer.pop().map(|behind| std::mem::replace(&mut layers, behind));
                    Content::Group { layers: members.unwrap_or_default(), is_isolated }
                }
                Role::Pixels => decoding.pixels(&layer, self.picture(area, channel))?,
            };
            if let Some(((Area { corner, size }, outside), data)) = mask.zip(channel(MASK_CHANNEL)) {
                let levels = channel::unpack(data, size, self.sample_bytes).ok();
                match levels.and_then(|levels| GrayImage::from_raw(size[0], size[1], levels)) {
                    Some(levels) => layer.mask = Some(Mask { corner, levels, outside }),
                    None => decoding.cannot_draw(&layer, "its mask, which is damaged"),
                }
            }
            layers.push(layer);
        }
        Ok(outer.into_iter().flatten().chain(layers).collect())
    }

    fn picture<'a>(
        self,
        Area { corner, size }: Area,
        channel: impl Fn(i16) -> Option<Input<'a>>,
    ) -> Result<Picture, Fault> {
        let unpack = |id: i16| channel(id).map(|data| channel::unpack(data, size, self.sample_bytes)).transpose();
        let mut planes = (0..self.color_count()).map(|id| unpack(id as i16)).collect::<Result<Vec<_>, _>>()?;
        planes.push(unpack(ALPHA_CHANNEL)?);
        Ok(Picture { corner, pixels: self.interleaved(size, |index| planes[index].as_deref()) })
    }

    /// The picture at the end of the file, which is all that a file with no layers has.
    fn flattened(self, data: Input<'_>) -> Result<Picture, Fault> {
        // Its channels are stored as one tall one. Those past the colours are saved selections, and need not be read.
        let ([width, height], colors) = (self.size, self.color_count());
        let levels = channel::unpack_first(
            data,
            [width, height * colors as u32],
            height as usize * self.channel_count.max(colors),
            self.sample_bytes,
        )?;
        let plane = |index: usize| levels.chunks(levels.len() / colors).nth(index);
        Ok(Picture { corner: [0; 2], pixels: self.interleaved(self.size, plane) })
    }

    fn color_count(self) -> usize {
        if self.is_gray { 1 } else { 3 }
    }

    /// The planes are the colours, then alpha. One that is missing is at its highest level.
    fn interleaved<'a>(self, [width, height]: [u32; 2], plane: impl Fn(usize) -> Option<&'a [u8]>) -> RgbaImage {
        let mut pixels = RgbaImage::from_pixel(width, height, [u8::MAX; 4].into());
        for (channel, index) in if self.is_gray { [0, 0, 0, 1] } else { [0, 1, 2, 3] }.into_iter().enumerate() {
            pixels
                .pixels_mut()
                .zip(plane(index).unwrap_or_default())
                .for_each(|(pixel, &level)| pixel[channel] = level);
        }
        pixels
    }
}
