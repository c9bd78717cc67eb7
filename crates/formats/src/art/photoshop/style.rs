//! Reads a Photoshop layer style. Colour overlays are drawn, and the other effects only give warnings.

use std::slice;

use super::{descriptor::Descriptor, modes::mode_of};
use crate::art::Overlay;

const COLOR_OVERLAY: &str = "color overlay";

/// The descriptor keys and the name of each effect. A key that ends in `Multi` holds a list of effects.
const EFFECTS: [(&[&str], &str); 10] = [
    (&["DrSh", "dropShadowMulti"], "drop shadow"),
    (&["IrSh", "innerShadowMulti"], "inner shadow"),
    (&["OrGl"], "outer glow"),
    (&["IrGl"], "inner glow"),
    (&["ebbl"], "bevel"),
    (&["ChFX"], "satin"),
    (&["SoFi", "solidFillMulti"], COLOR_OVERLAY),
    (&["GrFl", "gradientFillMulti"], "gradient overlay"),
    (&["patternFill"], "pattern overlay"),
    (&["FrFX", "frameFXMulti"], "stroke"),
];

#[derive(Default)]
pub(super) struct Style {
    /// The style's colour overlays, back to front.
    pub overlays: Vec<Overlay>,
    /// The names of the effects that are enabled but unsupported.
    pub undrawn: Vec<&'static str>,
}

impl Style {
    pub fn read(descriptor: &Descriptor<'_>) -> Self {
        let mut style = Self::default();
        if descriptor.switch("masterFXSwitch") == Some(false) {
            return style;
        }
        for (keys, name) in EFFECTS {
            let effects = keys.iter().filter_map(|key| descriptor.get(key)).flat_map(|value| match value {
                // The file lists effects front to back.
                Descriptor::List(effects) => effects.iter().rev(),
                effect => slice::from_ref(effect).iter().rev(),
            });
            for effect in effects.filter(|effect| effect.switch("enab") == Some(true)) {
                match overlay_of(effect).filter(|_| name == COLOR_OVERLAY) {
                    Some(overlay) => style.overlays.push(overlay),
                    None => style.undrawn.push(name),
                }
            }
        }
        style.undrawn.dedup();
        style
    }
}

fn overlay_of(effect: &Descriptor<'_>) -> Option<Overlay> {
    Some(Overlay {
        color: effect.color()?,
        mode: mode_of(effect.choice("Md  ").unwrap_or(b"Nrml")).formula?,
        opacity: (effect.number("Opct").unwrap_or(100.0) / 100.0).clamp(0.0, 1.0) as f32,
    })
}
