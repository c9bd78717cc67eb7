//! Direction's part of a saved camera. Read the rules in `camera/save/mod.rs` before you change it.

use std::sync::Arc;

use super::{nudge::Sprung, sequence::Action};
use crate::{
    camera::{
        Cue, Nudge, RailPoint, Sequence, Turn, Vehicle, Zoning,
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
    Sequence { time: f64, free: bool, cues: Arc<[(Cue, f64)]>, reported: u8, replays: u32 };
    Cue { action: Action, seconds: f64, curve: Curve, is_together: bool };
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

impl Stored for Action {
    fn write(&self, output: &mut Vec<u8>) {
        match *self {
            Self::GoTo(point) => (0u8, point).write(output),
            Self::Zoom(level) => (1u8, level).write(output),
            Self::Focus(nearness) => (2u8, nearness).write(output),
            Self::Shake(trauma) => (3u8, trauma).write(output),
            Self::Hold => 4u8.write(output),
            Self::Back => 5u8.write(output),
        }
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        match u8::read(input)? {
            0 => Stored::read(input).map(Self::GoTo),
            1 => Stored::read(input).map(Self::Zoom),
            2 => Stored::read(input).map(Self::Focus),
            3 => Stored::read(input).map(Self::Shake),
            4 => Ok(Self::Hold),
            5 => Ok(Self::Back),
            _ => Err("a cue of its sequence is unknown"),
        }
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
