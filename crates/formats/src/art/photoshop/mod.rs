//! Reads the layers of a Photoshop file, following Adobe's "Photoshop File Formats Specification".
//!
//! The crates for this format either lack ZIP or 16-bit layers, or panic and run out of memory on a damaged file.

mod artboard;
mod channel;
mod descriptor;
mod input;
mod mask;
mod modes;
mod record;
mod style;

use std::iter;

use self::{
    channel::Channel,
    input::Input,
    record::{Record, Role},
};
use super::{
    Area, ArtLayer, Content, Decoding, Raster,
    decoding::{DEPTH_LIMIT, in_layer},
};
use crate::{
    blend::CLEAR,
    images::ToneCurve,
    problem::Fault,
    texel_budget::{check_sides, texels_in},
};

const GRAY: i16 = 1;
const RGB: i16 = 3;
const ALPHA_CHANNEL: i16 = -1;
const PROFILE_RESOURCE: i16 = 1039;

struct Header {
    channel_count: usize,
    size: [u32; 2],
    sample_bytes: usize,
    is_gray: bool,
    /// The curve that converts stored values to sRGB, or `None` if the colour profile's gamma is close to sRGB's.
    tone: Option<ToneCurve>,
}

pub(super) fn is_photoshop(bytes: &[u8]) -> bool {
    bytes.starts_with(b"8BPS")
}

pub(super) fn read(bytes: &[u8], decoding: &mut Decoding<'_>) -> Result<Vec<ArtLayer>, Fault> {
    let mut input = Input { bytes, is_large: bytes.get(4..6) == Some(&[0, 2]) };
    let header = Header::read(&mut input)?;
    let length = input.long_length()?;
    let mut list = layer_list(input.take_up_to(length));

    // The stored layer count is negative if the flattened image has alpha.
    let count = list.i16().map_or(0, i16::unsigned_abs);
    decoding.set_canvas(header.size, count.into())?;
    if count == 0 {
        let mut layer = ArtLayer::new("Background");
        layer.content = decoding.pixels(&layer, Ok(header.flattened(input)?))?;
        return Ok(vec![layer]);
    }
    let read_record = |number: u16| {
        Record::read(&mut list, decoding).map_err(|fault| fault.reworded(|cause| format!("at layer {number}, {cause}")))
    };
    let records: Vec<Record> = (1..=count).map(read_record).collect::<Result<_, _>>()?;
    header.layers(records, list, decoding)
}

/// Finds the list of layers. A file with 16 bits a channel leaves the usual list empty, and uses a tagged block.
fn layer_list(mut section: Input<'_>) -> Input<'_> {
    let length = section.long_length().unwrap_or(0);
    let usual = section.take_up_to(length);
    let _global_mask = section.section();
    section.block(&[b"Lr16", b"Layr"]).filter(|_| length == 0).unwrap_or(usual)
}

/// Finds the ICC colour profile among the file's image resources.
fn profile_in(mut resources: Input<'_>) -> Option<&[u8]> {
    let mut next = || {
        let _signature = resources.u32()?;
        let id = resources.i16()?;
        // The name with its length byte is padded to an even number of bytes, and so is the data.
        let name_length = usize::from(resources.u8()?);
        resources.take(name_length | 1)?;
        let data = resources.section()?.bytes;
        resources.take_up_to(data.len() % 2);
        Ok::<_, Fault>((id, data))
    };
    iter::from_fn(|| next().ok()).find(|&(id, _)| id == PROFILE_RESOURCE).map(|(_, data)| data)
}

impl Header {
    /// Reads the file header, the palette and the image resources, which all come before the layers.
    fn read(input: &mut Input<'_>) -> Result<Self, Fault> {
        input.take(12)?;
        let channel_count = input.i16()?.max(0) as usize;
        let height = input.u32()?;
        let width = input.u32()?;
        let bits = input.i16()?;
        let mode = input.i16()?;
        if !matches!((bits, mode), (8 | 16, GRAY | RGB)) {
            return Err(
                "only RGB and grayscale files of 8 or 16 bits a channel can be read; change it under Image > Mode"
                    .into(),
            );
        }
        let _palette = input.section()?;
        let tone = profile_in(input.section()?).and_then(ToneCurve::of_profile);
        Ok(Self { channel_count, size: [width, height], sample_bytes: bits as usize / 8, is_gray: mode == GRAY, tone })
    }

    /// Builds the layer tree from the layer records. `data` holds the channels of each record, in the records' order.
    fn layers(
        &self,
        records: Vec<Record>,
        mut data: Input<'_>,
        decoding: &mut Decoding<'_>,
    ) -> Result<Vec<ArtLayer>, Fault> {
        let mut layers = Vec::new();
        let mut outer = Vec::new();
        for (index, Record { mut layer, role, area, channels, mask, artboard, .. }) in records.into_iter().enumerate() {
            let channels: Vec<_> = channels.into_iter().map(|(id, length)| (id, data.take_up_to(length))).collect();
            let channel = |wanted: i16| channels.iter().find(|(id, _)| *id == wanted).map(|&(_, data)| data);
            layer.is_background = index == 0 && role == Role::Pixels && channel(ALPHA_CHANNEL).is_none();
            layer.content = match role {
                Role::GroupStart if outer.len() == DEPTH_LIMIT => {
                    return Err(Fault::Limit(format!("groups can be nested at most {DEPTH_LIMIT} deep")));
                }
                Role::GroupStart => {
                    outer.push(std::mem::take(&mut layers));
                    continue;
                }
                // A group with no start marker is left empty, so that a damaged file cannot exceed the depth limit.
                Role::Group { is_isolated } => {
                    let members = outer.pop().map(|behind| std::mem::replace(&mut layers, behind));
                    Content::Group { layers: members.unwrap_or_default(), is_isolated }
                }
                Role::Fill(color) => {
                    let work = decoding.budget.spend_on_work(texels_in(self.size));
                    let fill = work.map(|()| Raster::filled(Area::of_canvas(self.size), self.size, color, CLEAR));
                    decoding.pixels(&layer, fill)?
                }
                Role::Pixels => {
                    let work = check_sides(area.size).and(decoding.budget.spend_on_work(texels_in(area.size)));
                    decoding.pixels(&layer, work.and_then(|()| self.layer_pixels(area, channel)))?
                }
            };
            if let Some((mask, data)) = mask.and_then(|mask| Some((mask, channel(mask.channel)?))) {
                match mask.unpack(data, self.sample_bytes, decoding) {
                    Ok(mask) => layer.mask = Some(mask),
                    Err(Fault::Damage(_)) => decoding.cannot_draw(&layer, "its mask, which is damaged"),
                    Err(limit) => return Err(in_layer(&layer, limit)),
                }
            }
            if let Some(artboard) = artboard {
                artboard.apply(&mut layer, decoding)?;
            }
            layers.push(layer);
        }
        Ok(outer.into_iter().flatten().chain(layers).collect())
    }

    fn layer_pixels<'a>(&self, area: Area, channel: impl Fn(i16) -> Option<Input<'a>>) -> Result<Raster, Fault> {
        if area.size.contains(&0) {
            return Ok(Raster::default());
        }
        if channel(0).is_none() {
            return Err("it has no colours".into());
        }
        let open = |id: i16| channel(id).map(|data| Channel::open(data, area.size[1] as usize, self.sample_bytes));
        let colors = (0..self.color_count()).map_while(|id| open(id as i16)).collect::<Result<_, _>>()?;
        self.interleaved(area, colors, open(ALPHA_CHANNEL).transpose()?)
    }

    /// Reads the flattened image at the end of the file, which is the only picture in a file with no layers.
    fn flattened(&self, data: Input<'_>) -> Result<Raster, Fault> {
        // The channels are stored one below another, as one tall channel. Any after the colours are saved selections.
        let [width, height] = self.size.map(|side| side as usize);
        let open = |index: usize| {
            let mut channel =
                Channel::open(data, height * self.channel_count.max(self.color_count()), self.sample_bytes)?;
            (0..index * height).try_for_each(|_| channel.read_row(width, None).map(drop))?;
            Ok(channel)
        };
        let colors = (0..self.color_count()).map(open).collect::<Result<_, Fault>>()?;
        self.interleaved(Area::of_canvas(self.size), colors, None)
    }

    fn color_count(&self) -> usize {
        if self.is_gray { 1 } else { 3 }
    }

    /// Interleaves separate channels into RGBA pixels. A missing channel is filled with 255.
    fn interleaved<'a>(
        &self,
        area: Area,
        mut colors: Vec<Channel<'a>>,
        mut alpha: Option<Channel<'a>>,
    ) -> Result<Raster, Fault> {
        Raster::from_pixel_rows(area, self.size, |row| {
            row.fill([u8::MAX; 4]);
            let colors = colors.iter_mut().enumerate().map(|(index, channel)| (index, channel, self.tone.as_ref()));
            for (index, channel, tone) in colors.chain(alpha.as_mut().map(|channel| (3, channel, None))) {
                let levels = channel.read_row(row.len(), tone)?;
                row.iter_mut().zip(levels).for_each(|(pixel, &level)| pixel[index] = level);
            }
            if self.is_gray {
                row.iter_mut().for_each(|pixel| *pixel = [pixel[0], pixel[0], pixel[0], pixel[3]]);
            }
            Ok(())
        })
    }
}
