//! The bytes of a saved camera. Read the rules in `mod.rs` before you change them.

use glam::DVec2;

use super::{Damage, SavedCamera, Stored, layout};
use crate::{
    camera::{
        Adjustment, Attractors, Behaviors, Bounds, Camera, Director, Focus, Fog, Follow, ForcedScroll, ForwardFocus,
        Group, Impulse, Landing, Lens, OneWay, PixelGrids, PixelSnap, Rail, RigState, Scaling, Shake, Shot, Zoom,
        director::{ActiveShot, Framing},
        lens::Pull,
        pixel::Snapped,
        pose::Pose,
    },
    frame::{Color, Key},
    math::Rect,
};

layout! {
    SavedCamera {
        camera: Camera,
        hidden_layers: Vec<String>,
        behaviors: Behaviors,
        director: Option<Director>,
        shot: Option<Shot>,
    } except { sequence };

    Camera {
        position: [f64; 2],
        zoom: f64,
        rotation: f64,
        scaling: Scaling,
        viewport: Rect,
        order: i32,
        enabled: bool,
        background: Option<Color>,
        settled: Pose,
        continuous: bool,
        jumps: u32,
        jumps_when_moved: u32,
        state: RigState,
        adjustment: Adjustment,
    } except { hidden_layers, lens, events };
    Pose { unwrapped: [f64; 2], zoom: f64, rotation: f64 }
        where DVec2::from(unwrapped).is_finite() && is_positive(zoom) && rotation.is_finite(),
        else "its pose is not valid";
    Adjustment { offset: DVec2, roll: f64, zoom: f64, grids: Option<PixelGrids> } except { focus, half, is_joined };
    Rect { min: [f64; 2], max: [f64; 2] };
    Color { r: u8, g: u8, b: u8, a: u8 };

    Lens { dolly: bool, fog: Option<Fog>, focus: Option<Focus> };
    Fog { color: Color, density: f64 };
    Focus { depth: f64, blur: f64, pull: Option<Pull> };
    Pull { from: f64, to: f64, seconds: f64, elapsed: f64 };

    Behaviors {
        follow: Option<Follow>,
        group: Option<Group>,
        landing: Option<Landing>,
        focus: Option<ForwardFocus>,
        attractors: Option<Attractors>,
        rail: Option<Rail>,
        one_way: Option<OneWay>,
        scroll: Option<ForcedScroll>,
        bounds: Option<Bounds>,
        zoom: Option<Zoom>,
        shake: Option<Shake>,
        snap: Option<PixelSnap>,
    } except { vehicle, zoning };

    Zoom { half_life: f64, goal: Option<f64>, anchor: Option<[f64; 2]> };

    Shake {
        trauma: f64,
        recovery: f64,
        amplitude: f64,
        roll: f64,
        frequency: f64,
        free: bool,
        seed: u64,
        time: f64,
        impulses: [Option<(Impulse, f64)>; 16],
    };
    Impulse { push: [f64; 2], origin: [f64; 2], range: f64, duration: f64, frequency: f64 };

    PixelSnap { pixel: f64, smooth: bool, last: Option<Snapped> };
    Snapped { exact: DVec2, shown: DVec2, to_target: Option<DVec2> };
    PixelGrids { art: f64, scroll: f64 } where is_positive(art) && is_positive(scroll), else "its pixels have no size";

    Director { stack: [ActiveShot; 8], count: usize } except { overruled }
        where count <= stack.len(), else "it has too many blends";
    ActiveShot { shot: Option<Key>, framing: Framing, jumps: u32, progress: f64, blend_time: f64 } except { curve, interrupts };
    Framing { center: DVec2, log_zoom: f64, rotation: f64 };
    Shot { director: Key, priority: i32, blend_time: f64 };
}

fn is_positive(number: f64) -> bool {
    number > 0.0 && number.is_finite()
}

impl Stored for Key {
    fn write(&self, output: &mut Vec<u8>) {
        u64::write(&self.0, output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        u64::read(input).map(Self)
    }
}

impl Stored for Scaling {
    fn write(&self, output: &mut Vec<u8>) {
        match *self {
            Self::PixelsPerUnit(pixels) => (0u8, pixels).write(output),
            Self::FixedHeight(units) => (1u8, units).write(output),
            Self::FixedWidth(units) => (2u8, units).write(output),
            Self::Fit(size) => (3u8, size).write(output),
            Self::Integer(size) => (4u8, size).write(output),
        }
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        match u8::read(input)? {
            0 => f64::read(input).map(Self::PixelsPerUnit),
            1 => f64::read(input).map(Self::FixedHeight),
            2 => f64::read(input).map(Self::FixedWidth),
            3 => <[f64; 2]>::read(input).map(Self::Fit),
            4 => <[u32; 2]>::read(input).map(Self::Integer),
            _ => Err("its scaling is unknown"),
        }
    }
}
