//! Photoshop's names for its blend modes.

use crate::{art::Mode, blend::BlendMode};

pub(super) const PASS_THROUGH: &str = "pass through";

/// For each blend mode: the key in a layer record, the key in a descriptor, the name, and the formula.
const MODES: [(&str, &str, &str, Option<BlendMode>); 28] = [
    ("pass", "passThrough", PASS_THROUGH, Some(BlendMode::Normal)),
    ("norm", "Nrml", "normal", Some(BlendMode::Normal)),
    ("diss", "Dslv", "dissolve", None),
    ("dark", "Drkn", "darken", Some(BlendMode::Darken)),
    ("mul ", "Mltp", "multiply", Some(BlendMode::Multiply)),
    ("idiv", "CBrn", "color burn", Some(BlendMode::ColorBurn)),
    ("lbrn", "linearBurn", "linear burn", Some(BlendMode::LinearBurn)),
    ("dkCl", "darkerColor", "darker color", Some(BlendMode::DarkerColor)),
    ("lite", "Lghn", "lighten", Some(BlendMode::Lighten)),
    ("scrn", "Scrn", "screen", Some(BlendMode::Screen)),
    ("div ", "CDdg", "color dodge", Some(BlendMode::ColorDodge)),
    ("lddg", "linearDodge", "linear dodge", Some(BlendMode::Addition)),
    ("lgCl", "lighterColor", "lighter color", Some(BlendMode::LighterColor)),
    ("over", "Ovrl", "overlay", Some(BlendMode::Overlay)),
    ("sLit", "SftL", "soft light", Some(BlendMode::SoftLight)),
    ("hLit", "HrdL", "hard light", Some(BlendMode::HardLight)),
    ("vLit", "vividLight", "vivid light", Some(BlendMode::VividLight)),
    ("lLit", "linearLight", "linear light", Some(BlendMode::LinearLight)),
    ("pLit", "pinLight", "pin light", Some(BlendMode::PinLight)),
    ("hMix", "hardMix", "hard mix", Some(BlendMode::HardMix)),
    ("diff", "Dfrn", "difference", Some(BlendMode::Difference)),
    ("smud", "Xclu", "exclusion", Some(BlendMode::Exclusion)),
    ("fsub", "blendSubtraction", "subtract", Some(BlendMode::Subtract)),
    ("fdiv", "blendDivide", "divide", Some(BlendMode::Divide)),
    ("hue ", "H   ", "hue", Some(BlendMode::Hue)),
    ("sat ", "Strt", "saturation", Some(BlendMode::Saturation)),
    ("colr", "Clr ", "color", Some(BlendMode::Color)),
    ("lum ", "Lmns", "luminosity", Some(BlendMode::Luminosity)),
];

/// Looks up a blend mode by either key, or by the name without spaces, which newer versions of Photoshop write.
pub(super) fn mode_of(key: &[u8]) -> Mode {
    let is_name = |name: &str| name.replace(' ', "").as_bytes().eq_ignore_ascii_case(key);
    match MODES.iter().find(|&&(in_record, in_descriptor, name, _)| {
        key == in_record.as_bytes() || key == in_descriptor.as_bytes() || is_name(name)
    }) {
        Some(&(_, _, name, formula)) => Mode::new(name, formula),
        None => Mode::new(&String::from_utf8_lossy(key), None),
    }
}
