//! What a Photoshop file says of one layer, apart from its pixels.

use super::input::Input;
use crate::{
    art::{ArtLayer, Decoding, Mode},
    blend::BlendMode,
    fault::Fault,
};

const HIDDEN: u8 = 2;
const MASK_DISABLED: u8 = 2;
const MASK_HAS_PARAMETERS: u8 = 16;

const MODES: [(&[u8; 4], &str, Option<BlendMode>); 28] = [
    (b"pass", "pass through", Some(BlendMode::Normal)),
    (b"norm", "normal", Some(BlendMode::Normal)),
    (b"diss", "dissolve", None),
    (b"dark", "darken", Some(BlendMode::Darken)),
    (b"mul ", "multiply", Some(BlendMode::Multiply)),
    (b"idiv", "color burn", Some(BlendMode::ColorBurn)),
    (b"lbrn", "linear burn", None),
    (b"dkCl", "darker color", None),
    (b"lite", "lighten", Some(BlendMode::Lighten)),
    (b"scrn", "screen", Some(BlendMode::Screen)),
    (b"div ", "color dodge", Some(BlendMode::ColorDodge)),
    (b"lddg", "linear dodge", Some(BlendMode::Addition)),
    (b"lgCl", "lighter color", None),
    (b"over", "overlay", Some(BlendMode::Overlay)),
    (b"sLit", "soft light", Some(BlendMode::SoftLight)),
    (b"hLit", "hard light", Some(BlendMode::HardLight)),
    (b"vLit", "vivid light", None),
    (b"lLit", "linear light", None),
    (b"pLit", "pin light", None),
    (b"hMix", "hard mix", None),
    (b"diff", "difference", Some(BlendMode::Difference)),
    (b"smud", "exclusion", Some(BlendMode::Exclusion)),
    (b"fsub", "subtract", Some(BlendMode::Subtract)),
    (b"fdiv", "divide", Some(BlendMode::Divide)),
    (b"hue ", "hue", Some(BlendMode::Hue)),
    (b"sat ", "saturation", Some(BlendMode::Saturation)),
    (b"colr", "color", Some(BlendMode::Color)),
    (b"lum ", "luminosity", Some(BlendMode::Luminosity)),
];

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

/// The keys of effects in a layer's style.
const EFFECTS: [(&[u8], &str); 15] = [
    (b"DrSh", "drop shadow"),
    (b"dropShadowMulti", "drop shadow"),
    (b"IrSh", "inner shadow"),
    (b"innerShadowMulti", "inner shadow"),
    (b"OrGl", "outer glow"),
    (b"IrGl", "inner glow"),
    (b"ebbl", "bevel"),
    (b"ChFX", "satin"),
    (b"SoFi", "color overlay"),
    (b"solidFillMulti", "color overlay"),
    (b"GrFl", "gradient overlay"),
    (b"gradientFillMulti", "gradient overlay"),
    (b"patternFill", "pattern overlay"),
    (b"FrFX", "stroke"),
    (b"frameFXMulti", "stroke"),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Area {
    pub corner: [i32; 2],
    pub size: [u32; 2],
}

/// A file lists a group's start, then its layers, then the group itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Pixels,
    GroupStart,
    Group { is_isolated: bool },
}

pub(super) struct Record {
    /// It has no content or mask yet.
    pub layer: ArtLayer,
    pub role: Role,
    pub area: Area,
    /// The id of each, and the length of its data.
    pub channels: Vec<(i16, usize)>,
    /// Where it is, and its level elsewhere.
    pub mask: Option<(Area, u8)>,
}

impl Record {
    pub fn read(input: &mut Input<'_>, decoding: &mut Decoding<'_>) -> Result<Self, Fault> {
        let area = read_area(input)?;
        let channels =
            (0..input.i16()?).map(|_| Ok((input.i16()?, input.long_length()?))).collect::<Result<_, Fault>>()?;
        if input.array()? != *b"8BIM" {
            return Err("it is damaged".into());
        }
        let (mode, [opacity, clipping, flags, _]) = (input.array()?, input.array()?);
        let mut extra = input.section()?;
        let (mut mask, ranges, name_length) = (extra.section()?, extra.section()?, usize::from(extra.u8()?));
        let mut layer = ArtLayer::new(&String::from_utf8_lossy(extra.take(name_length)?.bytes));
        extra.take_up_to(3 - name_length % 4);
        (layer.is_visible, layer.is_clipped) = (flags & HIDDEN == 0, clipping != 0);
        (layer.opacity, layer.mode) = (f32::from(opacity) / 255.0, mode_of(mode));

        let mut record = Self { layer, role: Role::Pixels, area, channels, mask: None };
        let mut lacking = Vec::new();
        if !mask.bytes.is_empty() {
            let (area, [outside, flags]) = (read_area(&mut mask)?, mask.array()?);
            record.mask = (flags & MASK_DISABLED == 0).then_some((area, outside));
            lacking.extend((flags & MASK_HAS_PARAMETERS != 0).then(|| "its mask's density and feather".into()));
        }
        if ranges.bytes.chunks_exact(4).any(|range| range != [0, 0, 255, 255]) {
            lacking.push("its \"blend if\" ranges".into());
        }
        let has = |keys: &[&[u8; 4]]| extra.blocks().any(|(key, _)| keys.contains(&&key));
        let is_fill = has(&[b"SoCo", b"GdFl", b"PtFl", b"vscg"]);
        // A shape's pixels are saved with its outline applied.
        if has(&[b"vmsk", b"vsms"]) && !is_fill {
            lacking.push("its vector mask".into());
        }
        if is_fill && area.size.contains(&0) {
            lacking.push("its fill, of which the file has no pixels; rasterize the layer".into());
        }
        for (key, block) in extra.blocks() {
            lacking.extend(record.read_block(&key, block).unwrap_or_else(|_| Some("a setting that is damaged".into())));
        }
        lacking.iter().for_each(|what| decoding.cannot_draw(&record.layer, what));
        Ok(record)
    }

    /// Returns what it holds that cannot be drawn.
    fn read_block(&mut self, key: &[u8; 4], mut block: Input<'_>) -> Result<Option<String>, Fault> {
        match key {
            b"luni" => {
                let length = (block.u32()? as usize).saturating_mul(2);
                let (name, _) = encoding_rs::UTF_16BE.decode_without_bom_handling(block.take(length)?.bytes);
                self.layer.name = name.trim_end_matches('\0').into();
            }
            b"iOpa" => self.layer.opacity *= f32::from(block.u8()?) / 255.0,
            b"lsct" | b"lsdk" => {
                let kind = block.u32()?;
                if let Ok([_, _, _, _, mode @ ..]) = block.array::<8>() {
                    self.layer.mode = mode_of(mode);
                }
                self.role = match kind {
                    1 | 2 => Role::Group { is_isolated: self.layer.mode.name != MODES[0].1 },
                    3 => Role::GroupStart,
                    _ => Role::Pixels,
                };
            }
            b"lfx2" | b"lmfx" => return Ok(effects_in(block.bytes)),
            _ => {}
        }
        Ok(ADJUSTMENTS.iter().find(|(known, _)| *known == key).map(|(_, name)| format!("its adjustment ({name})")))
    }
}

fn read_area(input: &mut Input<'_>) -> Result<Area, Fault> {
    let [top, left, bottom, right] = [input.u32()?, input.u32()?, input.u32()?, input.u32()?].map(u32::cast_signed);
    Ok(Area { corner: [left, top], size: [right.max(left).abs_diff(left), bottom.max(top).abs_diff(top)] })
}

fn mode_of(key: [u8; 4]) -> Mode {
    match MODES.iter().find(|(known, ..)| **known == key) {
        Some(&(_, name, formula)) => Mode::new(name, formula),
        None => Mode::new(&String::from_utf8_lossy(&key), None),
    }
}

/// A style lists every effect, on or off. Each starts with its switch, so finding those spares parsing all the rest.
fn effects_in(style: &[u8]) -> Option<String> {
    let (mut last, mut names) = (None, Vec::new());
    for rest in (0..style.len()).map(|start| &style[start..]) {
        if rest.starts_with(b"masterFXSwitchbool\0") {
            return None;
        }
        last = EFFECTS.iter().find(|(key, _)| rest.starts_with(key)).map(|&(_, name)| name).or(last);
        if let Some(name) = last.filter(|name| rest.starts_with(b"enabbool\x01") && !names.contains(name)) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| format!("its effects ({}); rasterize the layer style", names.join(", ")))
}
