//! Helpers that need no ECS.

use multiplane_core::*;
use proptest::test_runner::{Config, RngSeed};

/// The half-life of a rate of 2.5 a second.
pub const CLASSIC: f64 = std::f64::consts::LN_2 / 2.5;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn near(got: f64, want: f64, within: f64) {
    assert!((got - want).abs() <= within, "got {got}, want {want}");
}

#[track_caller]
pub fn near_point(got: [f64; 2], want: [f64; 2]) {
    assert!((0..2).all(|axis| (got[axis] - want[axis]).abs() < 1e-3), "got {got:?}, want {want:?}");
}

/// A solid sprite whose red channel names it in a frame's quads.
pub fn tagged(tag: u8, side: f64) -> Sprite {
    Sprite::solid(Color::rgb(tag, 0, 0), [side; 2])
}

pub const HORSESHOE: [[f64; 2]; 8] =
    [[0., 0.], [900., 0.], [900., 1200.], [1000., 1200.], [1000., 0.], [2000., 0.], [2000., 2000.], [0., 2000.]];

pub trait Quads {
    /// The quads in view, from back to front.
    fn quads(&self) -> Vec<Quad>;
}

impl Quads for Frame {
    fn quads(&self) -> Vec<Quad> {
        self.flatten_all().map(|flat| flat.quad).collect()
    }
}
