//! Photoshop's names for its blend modes.

use crate::{art::Mode, blend::BlendMode};

pub(super) const PASS_THROUGH: &str = "pass through";

/// Each mode's key in a layer's record, its key in a descriptor, its name and its formula.
const MODES: [(&[u8], &[u8], &str, Option<BlendMode>); 28] = [
    (b"pass", b"passThrough", PASS_THROUGH, Some(BlendMode::Normal)),
    (b"norm", b"Nrml", "normal", Some(BlendMode::Normal)),
    (b"diss", b"Dslv", "dissolve", None),
    (b"dark", b"Drkn", "darken", Some(BlendMode::Darken)),
    (b"mul ", b"Mltp", "multiply", Some(BlendMode::Multiply)),
    (b"idiv", b"CBrn", "color burn", Some(BlendMode::ColorBurn)),
    (b"lbrn", b"linearBurn", "linear burn", Some(BlendMode::LinearBurn)),
    (b"dkCl", b"darkerColor", "darker color", Some(BlendMode::DarkerColor)),
    (b"lite", b"Lghn", "lighten", Some(BlendMode::Lighten)),
    (b"scrn", b"Scrn", "screen", Some(BlendMode::Screen)),
    (b"div ", b"CDdg", "color dodge", Some(BlendMode::ColorDodge)),
    (b"lddg", b"linearDodge", "linear dodge", Some(BlendMode::Addition)),
    (b"lgCl", b"lighterColor", "lighter color", Some(BlendMode::LighterColor)),
    (b"over", b"Ovrl", "overlay", Some(BlendMode::Overlay)),
    (b"sLit", b"SftL", "soft light", Some(BlendMode::SoftLight)),
    (b"hLit", b"HrdL", "hard light", Some(BlendMode::HardLight)),
    (b"vLit", b"vividLight", "vivid light", Some(BlendMode::VividLight)),
    (b"lLit", b"linearLight", "linear light", Some(BlendMode::LinearLight)),
    (b"pLit", b"pinLight", "pin light", Some(BlendMode::PinLight)),
    (b"hMix", b"hardMix", "hard mix", Some(BlendMode::HardMix)),
    (b"diff", b"Dfrn", "difference", Some(BlendMode::Difference)),
    (b"smud", b"Xclu", "exclusion", Some(BlendMode::Exclusion)),
    (b"fsub", b"blendSubtraction", "subtract", Some(BlendMode::Subtract)),
    (b"fdiv", b"blendDivide", "divide", Some(BlendMode::Divide)),
    (b"hue ", b"H   ", "hue", Some(BlendMode::Hue)),
    (b"sat ", b"Strt", "saturation", Some(BlendMode::Saturation)),
    (b"colr", b"Clr ", "color", Some(BlendMode::Color)),
    (b"lum ", b"Lmns", "luminosity", Some(BlendMode::Luminosity)),
];

/// Newer versions of Photoshop spell a descriptor's mode as its name with no spaces.
pub(super) fn mode_of(key: &[u8]) -> Mode {
    let is_name = |name: &str| name.replace(' ', "").as_bytes().eq_ignore_ascii_case(key);
    match MODES
        .iter()
        .find(|&&(in_record, in_descriptor, name, _)| key == in_record || key == in_descriptor || is_name(name))
    {
        Some(&(_, _, name, formula)) => Mode::new(name, formula),
        None => Mode::new(&String::from_utf8_lossy(key), None),
    }
}
