//! The settings of a camera's behaviours, as serde writes them. What they do from moment to moment is left out.

mod shapes;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    camera::{
        Attractor, Attractors, Behaviors, Bounds, Focus, Fog, Follow, ForcedScroll, ForwardFocus, Group, Impulse,
        Landing, Lens, OneWay, PixelSnap, Rail, RailPoint, Scaling, Shake, Turn, Vehicle, Zoning, Zoom,
    },
    frame::Color,
    math::config::{choices, settings},
};

settings! {
    Behaviors = Self::default() => {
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
        vehicle: Option<Vehicle>,
        zoning: Option<Zoning>,
    }
    Follow = Self::default() => {
        half_life: Pair,
        spring: bool,
        offset: Pair,
        screen_offset: Pair,
        dead_zone: Pair,
        hard_zone: Pair,
        look_ahead: Pair,
        look_ahead_limit: Pair,
        look_ahead_half_life: Number,
    }
    Group = Self::new([0.25, 1.0]) => { zoom_range: Pair, zoom_half_life: Number, margin: Number, fade_time: Number }
    Landing = Self::default() => {}
    ForwardFocus = Self::new(0.0, 0.0) => { distance: Number, threshold: Number, half_life: Number }
    Attractor(position: Pair, radius: Number) = Self::new(position, radius) => { inner_radius: Number, strength: Number }
    OneWay = Self::new([0.0; 2]) => { direction: Pair }
    ForcedScroll = Self::new([0.0; 2]) => { velocity: Pair, can_hurry: bool }
    Zoom = Self::new(0.0) => { half_life: Number }
    Shake = Self::default() => {
        recovery: Number,
        amplitude: Number,
        roll: Number,
        frequency: Number,
        free: bool,
        seed: u64,
    }
    Impulse(push: Pair) = Self::new(push) => { origin: Pair, range: Number, duration: Number, frequency: Number }
    Vehicle = Self::new(1.0, 1.0) => {
        turn: Turn,
        turn_half_life: Number,
        top_speed: Number,
        top_zoom: Number,
        zoom_half_life: Number,
    }
    Zoning = Self::default() => { half_life: Number }
    RailPoint(position: Pair) = <Self as From<[f64; 2]>>::from(position) => { zoom: Number, rotation: Number }
    Lens = Self::default() => { dolly: bool, fog: Option<Fog>, focus: Option<Focus> }
    Fog(color: Color, density: Number) = Self::new(color, density) => {}
    Focus(depth: Number, blur: Number) = Self::new(depth, blur) => {}
    PixelSnap = Self::default() => { pixel: Number, smooth: bool }
}

choices!(Turn { Never, WithTarget, WithTravel });

choices!(Scaling {
    PixelsPerUnit(pixels: Number),
    FixedHeight(units: Number),
    FixedWidth(units: Number),
    Fit(size: Pair),
    Integer(size: [u32; 2]),
});

impl Serialize for Attractors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Attractors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self)
    }
}
