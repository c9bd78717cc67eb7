//! A layer's style: the colour overlays, which are drawn, and the other effects, which are only named.

use std::slice;

use super::{descriptor::Descriptor, modes::mode_of};
use crate::art::Overlay;

const COLOR_OVERLAY: &str = "color overlay";

/// The keys of effects in a layer's style.
const EFFECTS: [(&str, &str); 15] = [
    ("DrSh", "drop shadow"),
    ("dropShadowMulti", "drop shadow"),
    ("IrSh", "inner shadow"),
    ("innerShadowMulti", "inner shadow"),
    ("OrGl", "outer glow"),
    ("IrGl", "inner glow"),
    ("ebbl", "bevel"),
    ("ChFX", "satin"),
    ("SoFi", COLOR_OVERLAY),
    ("solidFillMulti", COLOR_OVERLAY),
    ("GrFl", "gradient overlay"),
    ("gradientFillMulti", "gradient overlay"),
    ("patternFill", "pattern overlay"),
    ("FrFX", "stroke"),
    ("frameFXMulti", "stroke"),
];

#[derive(Default)]
pub(super) struct Style {
    /// Back to front.
    pub overlays: Vec<Overlay>,
    /// The names of the effects that are switched on and cannot be drawn.
    pub undrawn: Vec<&'static str>,
}

impl Style {
    pub fn read(descriptor: &Descriptor<'_>) -> Self {
        let mut style = Self::default();
        if descriptor.switch("masterFXSwitch") == Some(false) {
            return style;
        }
        for (key, name) in EFFECTS {
            let effects = match descriptor.get(key) {
                Some(Descriptor::List(effects)) => effects,
                Some(effect) => slice::from_ref(effect),
                None => continue,
            };
            // A list of effects starts at the front.
            for effect in effects.iter().rev().filter(|effect| effect.switch("enab") == Some(true)) {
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
