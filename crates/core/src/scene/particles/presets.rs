//! Ready-made weather and emitters. Their sizes and speeds suit a view that is about 720 units high.

use std::f64::consts::TAU;

use crate::{
    frame::{Blend, Color},
    scene::{Emitter, ParticleShape, Weather},
};

/// A colour from its hexadecimal digits `0xrrggbbaa`.
fn hex(digits: u32) -> Color {
    digits.to_be_bytes().into()
}

impl Weather {
    fn preset(shape: ParticleShape, count: f64, depth: [f64; 2], size: f64, velocity: [f64; 2]) -> Self {
        let weather = Self::default().with_shape(shape).with_count(count).with_depth(depth).with_size(size);
        weather.with_velocity(velocity).with_size_variation(0.35).with_speed_variation(0.25)
    }

    /// Soft flakes that sway as they fall.
    pub fn snow() -> Self {
        Self::preset(ParticleShape::Dot, 1100.0, [0.55, 5.0], 7.0, [-22.0, 75.0])
            .with_color([0xffffffff, 0xe4edffb0].map(hex))
            .with_sway([13.0, 3.0])
            .with_sway_rate(0.3)
    }

    /// Fast, slanting streaks.
    pub fn rain() -> Self {
        Self::preset(ParticleShape::Streak, 1100.0, [0.6, 4.0], 2.6, [-170.0, 1150.0])
            .with_color([0xdce8ffc0, 0xb4c8ec70].map(hex))
            .with_stretch(0.05)
    }

    /// Autumn leaves that spin and tumble.
    pub fn leaves() -> Self {
        Self::preset(ParticleShape::Leaf, 95.0, [0.6, 3.0], 27.0, [-70.0, 65.0])
            .with_color([0xb8401fff, 0xe2762aff, 0xf0b53cff, 0x9a6a2aff].map(hex))
            .with_sway([36.0, 9.0])
            .with_sway_rate(0.3)
            .with_spin(1.3)
            .with_tumble(0.4)
    }

    /// Cherry petals on a breeze.
    pub fn petals() -> Self {
        Self::preset(ParticleShape::Petal, 230.0, [0.55, 3.5], 15.0, [-85.0, 50.0])
            .with_color([0xffffffff, 0xffd3e2ff, 0xffa8c6ff].map(hex))
            .with_sway([24.0, 10.0])
            .with_sway_rate(0.35)
            .with_spin(1.8)
            .with_tumble(0.6)
    }

    /// Motes that hang in the air and catch the light. Zones leave the dust alone.
    pub fn dust() -> Self {
        Self::preset(ParticleShape::Dot, 480.0, [0.45, 3.0], 4.2, [7.0, 3.0])
            .with_color([0xfff6dcd0, 0xffe6ac80].map(hex))
            .with_blend(Blend::Screen)
            .with_size_variation(0.5)
            .with_sway([16.0, 12.0])
            .with_sway_rate(0.08)
            .with_twinkle(0.8)
            .with_twinkle_rate(0.22)
            .with_obeys_zones(false)
    }

    /// Green and gold lights that wander and blink.
    pub fn fireflies() -> Self {
        Self::preset(ParticleShape::Glow, 130.0, [0.6, 2.6], 34.0, [6.0, -3.0])
            .with_color([0xffe680ff, 0xc8ff78ff].map(hex))
            .with_blend(Blend::Add)
            .with_sway([48.0, 30.0])
            .with_sway_rate(0.11)
            .with_twinkle(0.92)
            .with_twinkle_rate(0.35)
    }

    /// Sparks that rise and flicker.
    pub fn embers() -> Self {
        Self::preset(ParticleShape::Glow, 380.0, [0.55, 3.5], 17.0, [34.0, -95.0])
            .with_color([0xff4a14ff, 0xff8a24ff, 0xffd070ff].map(hex))
            .with_blend(Blend::Add)
            .with_size_variation(0.5)
            .with_speed_variation(0.45)
            .with_sway([22.0, 6.0])
            .with_twinkle(0.7)
            .with_twinkle_rate(1.7)
    }

    /// Twinkling stars at depths from 40 to 200. Neither fog nor zones change the stars.
    pub fn stars() -> Self {
        Self::preset(ParticleShape::Star, 560.0, [40.0, 200.0], 760.0, [0.0; 2])
            .with_color([0xbfd2ffff, 0xffffffff, 0xffeccbff].map(hex))
            .with_size_variation(0.45)
            .with_twinkle(0.6)
            .with_twinkle_rate(0.3)
            .with_fog(false)
            .with_obeys_zones(false)
    }
}

impl Emitter {
    /// A burst of hot sparks that fly apart, slow down and fall.
    pub fn sparks() -> Self {
        Self::default()
            .with_burst(40)
            .with_shape(ParticleShape::Streak)
            .with_size(4.0)
            .with_stretch(0.05)
            .with_blend(Blend::Add)
            .with_life(0.8)
            .with_life_variation(0.5)
            .with_velocity([0.0, -330.0])
            .with_spread(TAU)
            .with_speed_variation(0.7)
            .with_gravity([0.0, 380.0])
            .with_drag(3.0)
            .with_color_over_life([0xfffbe0ff, 0xffd060ff, 0xff7828ff, 0xc0301000].map(hex))
    }

    /// A steady plume of smoke that rises, widens and fades.
    pub fn smoke() -> Self {
        Self::default()
            .with_rate(14.0)
            .with_shape(ParticleShape::Dot)
            .with_size(16.0)
            .with_size_variation(0.3)
            .with_life(4.0)
            .with_velocity([0.0, -42.0])
            .with_spread(0.4)
            .with_speed_variation(0.2)
            .with_gravity([-7.0, 0.0])
            .with_sway([3.0, 0.0])
            .with_size_over_life([0.6, 2.0, 3.2, 4.2])
            .with_color_over_life([0xd8d8e058, 0xd8d8e028, 0xd8d8e010, 0xd8d8e000].map(hex))
    }
}
