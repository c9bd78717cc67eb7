//! A Photoshop layer record, which holds all of a layer's settings but not the layer's pixels.

use super::{
    artboard::Artboard,
    descriptor::Descriptor,
    input::Input,
    mask::{MaskRecord, Masks},
    modes::{PASS_THROUGH, mode_of},
    style::Style,
};
use crate::{
    art::{Area, ArtLayer, Clipping, Decoding, Knockout},
    blend::{Pixel, fraction},
    problem::Fault,
};

const HIDDEN: u8 = 2;
/// The flag that is set on a disabled vector mask.
const OUTLINE_DISABLED: u32 = 4;

const ADJUSTMENTS: [(&[u8; 4], &str); 17] = [
    (b"brit", "brightness and contrast"),
    (b"levl", "levels"),
    (b"curv", "curves"),
    (b"expA", "exposure"),
    (b"vibA", "vibrance"),
    (b"hue ", "hue and saturation"),
    (b"hue2", "hue and saturation"),
    (b"blnc", "color balance"),
    (b"blwh", "black and white"),
    (b"phfl", "photo filter"),
    (b"mixr", "channel mixer"),
    (b"clrL", "color lookup"),
    (b"nvrt", "invert"),
    (b"post", "posterize"),
    (b"thrs", "threshold"),
    (b"grdm", "gradient map"),
    (b"selc", "selective color"),
];

/// The kind of a layer record. A file lists a group's start marker, then the group's layers, then the group itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Pixels,
    /// A solid-colour fill layer, for which the file stores no pixels.
    Fill(Pixel),
    GroupStart,
    Group {
        is_isolated: bool,
    },
}

pub(super) struct Record {
    /// The layer's settings. The layer's content and mask are added later.
    pub layer: ArtLayer,
    pub role: Role,
    pub area: Area,
    /// The id of each channel, and the length in bytes of that channel's data.
    pub channels: Vec<(i16, usize)>,
    pub mask: Option<MaskRecord>,
    pub artboard: Option<Artboard>,
    /// Descriptions of the layer's unsupported features, for warnings.
    undrawn: Vec<String>,
}

impl Record {
    pub fn read(input: &mut Input<'_>, decoding: &mut Decoding<'_>) -> Result<Self, Fault> {
        let area = input.area()?;
        let channels: Vec<_> =
            (0..input.i16()?).map(|_| Ok((input.i16()?, input.long_length()?))).collect::<Result<_, Fault>>()?;
        if input.array()? != *b"8BIM" {
            return Err("it is damaged".into());
        }
        let mode = input.array::<4>()?;
        let [opacity, clipping, flags, _] = input.array()?;
        let mut extra = input.section()?;
        let masks = Masks::read(extra.section()?, &channels)?;
        let ranges = extra.section()?;
        let name_length = usize::from(extra.u8()?);
        let mut layer = ArtLayer::new(&String::from_utf8_lossy(extra.take(name_length)?.bytes));
        extra.take_up_to(3 - name_length % 4);
        layer.is_visible = flags & HIDDEN == 0;
        layer.clipping = if clipping == 0 { Clipping::None } else { Clipping::ToBase };
        layer.opacity = fraction(opacity);
        layer.mode = mode_of(&mode);

        let mut record =
            Self { layer, role: Role::Pixels, area, channels, mask: None, artboard: None, undrawn: Vec::new() };
        if ranges.bytes.chunks_exact(4).any(|range| range != [0, 0, 255, 255]) {
            record.undrawn.push("its \"blend if\" ranges".into());
        }
        record.read_shape(extra, masks);
        // A style with several effects of one kind is stored as `lmfx`, beside a simpler `lfx2` copy for old readers.
        let has_long_style = extra.block(&[b"lmfx"]).is_some();
        for (key, block) in extra.blocks().filter(|(key, _)| !(has_long_style && key == b"lfx2")) {
            if record.read_block(&key, block).is_err() {
                record.undrawn.push("a setting that is damaged".into());
            }
        }
        record.undrawn.iter().for_each(|what| decoding.cannot_draw(&record.layer, what));
        Ok(record)
    }

    /// Detects a fill layer, and chooses between the layer's vector mask and painted mask.
    fn read_shape(&mut self, blocks: Input<'_>, masks: Masks) {
        let is_fill = blocks.block(&[b"SoCo", b"GdFl", b"PtFl", b"vscg"]).is_some();
        let outline_flags = blocks.block(&[b"vmsk", b"vsms"]).and_then(|mut block| block.u32().and(block.u32()).ok());
        let has_outline = outline_flags.is_some_and(|flags| flags & OUTLINE_DISABLED == 0);
        let lacks_pixels = is_fill && self.area.size.contains(&0);
        if lacks_pixels {
            let color = blocks.block(&[b"SoCo"]).and_then(|block| Descriptor::read(block).ok()?.color());
            match color.filter(|_| !has_outline || masks.has_rendered_outline()) {
                Some(color) => self.role = Role::Fill(color),
                None => self.undrawn.push("its fill, of which the file has no pixels; rasterize the layer".into()),
            }
        }
        if has_outline && !is_fill && !masks.has_rendered_outline() {
            self.undrawn.push("its vector mask".into());
        }
        // A shape layer's pixels are saved with the vector mask already applied.
        let (mask, undrawn) = masks.chosen(is_fill && !lacks_pixels);
        self.mask = mask;
        self.undrawn.extend(undrawn.map(String::from));
    }

    fn read_block(&mut self, key: &[u8; 4], mut block: Input<'_>) -> Result<(), Fault> {
        let layer = &mut self.layer;
        match key {
            b"luni" => layer.name = block.utf16()?.trim_end_matches('\0').into(),
            b"iOpa" => layer.fill = fraction(block.u8()?),
            b"tsly" => layer.alpha_is_fill = block.u8()? == 0,
            b"clbl" => layer.blends_clipped_layers = block.u8()? != 0,
            b"infx" => layer.blends_overlays = block.u8()? != 0,
            b"knko" => {
                layer.knockout = match block.u8()? {
                    0 => None,
                    1 => Some(Knockout::Shallow),
                    _ => Some(Knockout::Deep),
                }
            }
            b"brst" if !block.bytes.is_empty() => self.undrawn.push("its choice of channels".into()),
            b"lsct" | b"lsdk" => {
                let kind = block.u32()?;
                if let Ok([_, _, _, _, mode @ ..]) = block.array::<8>() {
                    layer.mode = mode_of(&mode);
                }
                match kind {
                    1 | 2 => self.role = Role::Group { is_isolated: layer.mode.name != PASS_THROUGH },
                    3 => self.role = Role::GroupStart,
                    _ => {}
                }
            }
            b"artb" | b"artd" | b"abdd" => self.artboard = Some(Artboard::read(&Descriptor::read(block)?)?),
            b"lfx2" | b"lmfx" | b"lfxs" => {
                let _version = block.u32()?;
                let Style { overlays, undrawn } = Style::read(&Descriptor::read(block)?);
                layer.overlays = overlays;
                if !undrawn.is_empty() {
                    self.undrawn.push(format!("its effects ({}); rasterize the layer style", undrawn.join(", ")));
                }
            }
            _ => {
                let adjustment = ADJUSTMENTS.iter().find(|(known, _)| *known == key);
                self.undrawn.extend(adjustment.map(|(_, name)| format!("its adjustment ({name})")));
            }
        }
        Ok(())
    }
}
