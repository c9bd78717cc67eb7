//! Direction's part of a saved camera. Read the rules in `camera/save/mod.rs` before you change it.

use super::nudge::Sprung;
use crate::{
    camera::{
        Nudge, RailPoint, Turn, Vehicle, Zoning,
        save::{Damage, Stored, layout},
    },
    math::{Curve, Rect},
};

layout! {
    Nudge { offset: [f64; 2], zoom: f64, rotation: f64, fence: Rect };
    Sprung { value: f64, speed: f64 };
    Vehicle {
        turn: Turn,
        heading: f64,
        turn_half_life: f64,
        top_speed: f64,
        top_zoom: f64,
        zoom_half_life: f64,
        seen: f64,
        rotation: Sprung,
        log_zoom: Sprung,
    };
    // Zones are made afresh in each run, so a restored camera enters its zones again.
    Zoning { half_life: f64, log_zoom: Sprung, offset: [Sprung; 2], fence: [[Option<Sprung>; 2]; 2] } except { inside };
    RailPoint { position: [f64; 2], zoom: f64, rotation: f64 };
}

const TURNS: [Turn; 3] = [Turn::Never, Turn::WithTarget, Turn::WithTravel];
const PLAIN_CURVES: [Curve; 4] = [Curve::Smooth, Curve::Linear, Curve::EaseIn, Curve::EaseOut];

impl Stored for Turn {
    fn write(&self, output: &mut Vec<u8>) {
        (TURNS.iter().take_while(|other| *other != self).count() as u8).write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        TURNS.get(usize::from(u8::read(input)?)).copied().ok_or("its way of turning is unknown")
    }
}

impl Stored for Curve {
    fn write(&self, output: &mut Vec<u8>) {
        (PLAIN_CURVES.iter().take_while(|other| *other != self).count() as u8).write(output);
        if let Self::Bezier(points) = self {
            points.write(output);
        }
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        match usize::from(u8::read(input)?) {
            4 => Stored::read(input).map(Self::Bezier),
            plain => PLAIN_CURVES.get(plain).copied().ok_or("its curve is unknown"),
        }
    }
}
